import type { z } from 'zod';
import type { ConfigFile } from '../config/file.ts';
import type { ConfigSection } from '../config/section.ts';
import type { Environment } from '../environment.ts';
import type { FlagTable } from '../flags.ts';
import type { Redactor } from '../redaction/redactor.ts';
import type { Impersonation } from '../callers.ts';
import type { Tool } from '../tools/define-tool.ts';
import type { CheckedPlace, ClusterPlace, PlaceLevel, PlaceList, WantedPlace } from '../tools/places.ts';
import type { Check } from '../tools/protocol.ts';
import type { Confirm } from './transport.ts';

export interface Runtime {
  env: Environment;
  /** Already knows the section's secret variables. */
  redactor: Redactor;
  confirm: Confirm;
  /** Whether Bowline's app started this server, and is its only client. */
  isStartedByApp?: boolean;
  /** The file that the section came from, for a server that must hide it and what it names. */
  configFile?: ConfigFile;
}

/** How a client chooses where its calls go that name no context or namespace. */
export interface Places<Context> {
  /** What a call gets that comes with this choice. */
  at(context: Context, place: ClusterPlace): Context;
  list(context: Context, level: PlaceLevel, signal: AbortSignal): Promise<PlaceList>;
  /** Throws if calls cannot go there. */
  check(context: Context, wanted: WantedPlace, signal: AbortSignal): Promise<CheckedPlace>;
}

/** A server with its config read. */
export interface Backend<Context> {
  /** Only those that the config switches on. */
  tools: readonly Tool<Context>[];
  /**
   * A few short lines for the host's model, sent at the handshake. A line that names a tool which the client may not
   * use is left out. A function must be quick and reach no backend; if it fails, the handshake goes on without it.
   */
  instructions?: string | (() => Promise<string>);
  /**
   * What one client's calls get or, where the app serves a team, one caller's. What it sets up there belongs to it
   * alone. With `impersonate`, its requests to a cluster must run as that identity. `caller` is the caller's name.
   */
  connect(impersonate?: Impersonation, caller?: string): Context;
  disconnect?(context: Context): void | Promise<void>;
  doctor(context: Context, signal: AbortSignal): Check[] | Promise<Check[]>;
  places?: Places<Context>;
  /** HTTP path → the read tool that also answers there, with JSON as its result. */
  routes?: Readonly<Record<string, string>>;
  close?(): void | Promise<void>;
}

export interface Command<Config> {
  /** Its arguments, for the help. */
  usage: string;
  help: string;
  /** Returns what to print. */
  run(args: string[], config: Config, runtime: Runtime): Promise<string>;
}

export interface ServerDefinition<Schema extends z.ZodType = z.ZodType, Context = unknown> {
  /** The program's name, such as bowline-k8s. */
  name: string;
  version: string;
  summary: string;
  section: ConfigSection<Schema>;
  /** Each sets the section's key of the same name, with `_` for `-`. A path starts from the working directory. */
  flags?: FlagTable;
  commands?: Readonly<Record<string, Command<z.output<Schema>>>>;
  /** Must be quick, and reach no backend: the handshake waits for it. */
  open(config: z.output<Schema>, runtime: Runtime): Backend<Context> | Promise<Backend<Context>>;
}

/** Declares a server, so that its functions get their types from its config section. */
export function defineServer<Schema extends z.ZodType, Context>(
  definition: ServerDefinition<Schema, Context>,
): ServerDefinition<Schema, Context> {
  return definition;
}

import type { ParseArgsConfig } from 'node:util';
import type { App } from '../app.ts';
import type { Look } from '../terminal/style.ts';

export type FlagOptions = NonNullable<ParseArgsConfig['options']>;
export type Flags = Record<string, string | boolean | (string | boolean)[] | undefined>;

export interface Invocation {
  app: App;
  args: string[];
  flags: Flags;
  /** Fires on Ctrl-C. */
  signal: AbortSignal;
  /** Writes lines to stdout with control characters made visible. In the chat, the model is told of them too. */
  print: (text: string, ...looks: Look[]) => void;
}

export interface Command {
  flags?: FlagOptions;
  /** The fewest and the most arguments. None by default. */
  arity?: readonly [fewest: number, most: number];
  /** Gives the exit status, or nothing for 0. Throws a `UsageError`, `ConfigError` or `RefusedError` where one fits. */
  run(invocation: Invocation): Promise<number | void>;
}

export interface Listing {
  usage: string;
  help: string;
  /** Whether the chat has it as `/NAME`. */
  inChat?: boolean;
  load(): Promise<{ command: Command }>;
}

export const textFlag = (flags: Flags, name: string): string | undefined =>
  typeof flags[name] === 'string' ? flags[name] : undefined;

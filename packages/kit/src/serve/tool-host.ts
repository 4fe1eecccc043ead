import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Caller } from '../callers.ts';
import type { FoundChange } from '../tools/changes.ts';
import type { CheckedPlace, PlaceLevel, PlaceList, WantedPlace } from '../tools/places.ts';
import type { Check, ListedTool, Preview, ToolResult } from '../tools/protocol.ts';

export interface HostRequest {
  signal: AbortSignal;
  meta: Readonly<Record<string, unknown>>;
  progress: (message: string) => void;
  /** Puts a question to the person at the client. Absent if the client cannot ask. */
  ask?: ((message: string, about: Pick<Preview, 'id' | 'action'>) => Promise<boolean>) | undefined;
}

/** The tools as one client has them. It knows nothing of MCP. What it throws becomes a failed result, unredacted. */
export interface ToolHost {
  /** What the client's model is told at the handshake, which waits for it. */
  instructions?(): Promise<string>;
  list(): ListedTool[] | Promise<ListedTool[]>;
  call(name: string, args: unknown, request: HostRequest): Promise<ToolResult>;
  /** A failed result, if the call could not run. */
  preview(name: string, args: unknown, request: HostRequest): Promise<Preview | ToolResult>;
  /** The change that this call of an undo tool is about, if the tool's server has it. */
  findChange?(name: string, args: unknown, request: HostRequest): Promise<FoundChange | undefined>;
  /** See `LIST_PLACES_METHOD`. */
  listPlaces?(level: PlaceLevel, request: HostRequest): Promise<PlaceList>;
  /** See `CHECK_PLACE_METHOD`. */
  checkPlace?(wanted: WantedPlace, request: HostRequest): Promise<CheckedPlace>;
  doctor(signal: AbortSignal, meta?: HostRequest['meta']): Promise<Check[]>;
  /** See `FORGET_CALLER_METHOD`. */
  forgetCaller?(key: string): Promise<void>;
  close(): void | Promise<void>;
}

export interface Client {
  /** Only reads may be listed or run: the server is stateless, or is on HTTP without a token. */
  readsOnly: boolean;
  /** Who it is, if the service has a `gate`. */
  caller?: Caller | undefined;
  toolsChanged: () => void;
}

/** Plain JSON over POST, beside MCP and behind the same token. A `UsageError` is a 400, a `RefusedError` a 403. */
export type JsonRoute = (body: unknown, signal: AbortSignal) => Promise<unknown>;

/** One HTTP request, with its parsed URL and its response. */
export interface Exchange {
  url: URL;
  request: IncomingMessage;
  response: ServerResponse;
}

/** Answers a request if the path is its own, and says whether it did. It checks who sends it. It throws `HttpError`. */
export type Endpoint = (exchange: Exchange) => Promise<boolean>;

/** Takes the place of the one shared token, for a service whose callers have names. Host and Origin are checked first. */
export interface Gate {
  /** Whether anybody can have a credential for MCP. If not, only reads are served, to this account on loopback. */
  hasCredentials: boolean;
  /** Who sends this MCP request. It throws an `HttpError` if they may not. */
  identify(exchange: Exchange): Promise<Caller>;
  /** What is served beside MCP. They are tried in order. */
  endpoints: readonly Endpoint[];
  /** Where people reach the server, if not where it listens. Its host is allowed in Host and Origin. */
  publicUrl?: string | undefined;
  /** What whoever started the server should know, for the line that says where it listens. */
  notice?(): string | undefined;
  /** Given every request first, also one for /healthz or with a wrong Host, to set the headers of its response. */
  setHeaders?(exchange: Exchange): void;
  /** Told where the server listens, before its first request. */
  onListening?(url: string): void;
  /** Told that the server is about to stop, so that it can end its long-lived responses. */
  onDraining?(): void;
}

export interface Service {
  name: string;
  version: string;
  connect(client: Client): ToolHost;
  routes?: Readonly<Record<string, JsonRoute>> | undefined;
  gate?: Gate | undefined;
  /** Why it cannot work, if it cannot. `/healthz` then fails. */
  fault?: string | undefined;
}

export const HAS_NO_PLACES = 'This server keeps its own context and namespace. Name another in each call.';

export const CANNOT_ASK =
  'This call needs a person’s approval, and this host cannot ask for it (it has no MCP elicitation). ' +
  'If the host asks before each call itself, start the server with --confirm host.';

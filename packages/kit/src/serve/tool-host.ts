import type { FoundChange } from '../tools/changes.ts';
import type { Check, ListedTool, Preview, ToolResult } from '../tools/protocol.ts';

export interface HostRequest {
  signal: AbortSignal;
  meta: Readonly<Record<string, unknown>>;
  progress: (message: string) => void;
  /** Puts a question to the person at the client. Absent if the client cannot ask. */
  ask?: ((message: string) => Promise<boolean>) | undefined;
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
  doctor(signal: AbortSignal): Promise<Check[]>;
  close(): void | Promise<void>;
}

export interface Client {
  /** Only reads may be listed or run: the server is stateless, or is on HTTP without a token. */
  readsOnly: boolean;
  toolsChanged: () => void;
}

/** Plain JSON over POST, beside MCP and behind the same token. A `UsageError` is a 400, a `RefusedError` a 403. */
export type JsonRoute = (body: unknown, signal: AbortSignal) => Promise<unknown>;

export interface Service {
  name: string;
  version: string;
  connect(client: Client): ToolHost;
  routes?: Readonly<Record<string, JsonRoute>> | undefined;
  /** Why it cannot work, if it cannot. `/healthz` then fails. */
  fault?: string | undefined;
}

export const CANNOT_ASK =
  'This call needs a person’s approval, and this host cannot ask for it (it has no MCP elicitation). ' +
  'If the host asks before each call itself, start the server with --confirm host.';

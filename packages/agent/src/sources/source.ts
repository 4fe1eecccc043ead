import type { Check, CredentialUse, Effect, JsonObject, Preview, ToolResult } from '@bowline/kit';

export { isJsonObject, type JsonObject } from '@bowline/kit';

/** What a server asks of the user in mid-call, by MCP elicitation. */
export interface Form {
  source: string;
  message: string;
  /** A JSON Schema for each field. */
  fields: Record<string, JsonObject>;
  required: string[];
  signal: AbortSignal;
}

export type FormValues = Record<string, string | number | boolean | string[]>;

/** What a source gets with each call. */
export interface SourceCall {
  signal: AbortSignal;
  /** For the call's `_meta`. */
  meta: JsonObject;
  progress: (message: string) => void;
  /** Gives `undefined` if the user declines. */
  elicit: (form: Form) => Promise<FormValues | undefined>;
}

export interface SourceTool {
  name: string;
  description: string;
  inputSchema: JsonObject;
  effect: Effect;
  /** Where a pasted credential may be filled in. */
  credential?: CredentialUse | undefined;
  /** Arguments that are sent to a third party. */
  outbound?: readonly string[] | undefined;
  /** A shell whose commands run in a working sandbox. */
  sandboxed?: boolean;
  openWorld?: boolean;
  /** A failed result if the call could not run. Without a preview, the person is shown the arguments. */
  preview?: ((args: JsonObject, call: SourceCall) => Promise<Preview | ToolResult>) | undefined;
  run: (args: JsonObject, call: SourceCall) => Promise<ToolResult>;
}

export interface SourceListener {
  changed(tools: SourceTool[]): void;
  warn(message: string): void;
}

/** Somewhere that tools come from. One agent starts it, and closes it. */
export interface ToolSource {
  name: string;
  /** Keeps its tools out of the prompt until the model searches for them. */
  deferred?: boolean | undefined;
  /** Values that it was given and that no result may show. */
  secrets?: readonly string[];
  /** Called again later if it fails. */
  start(listener: SourceListener): Promise<SourceTool[]>;
  /** How it is reached, such as "stdio". */
  transport?(): string | undefined;
  /** For the system prompt. */
  instructions?(): string | undefined;
  doctor?(): Promise<Check[]>;
  close?(): Promise<void>;
}

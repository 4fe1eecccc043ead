import type {
  CallerMeta,
  Check,
  CheckedPlace,
  CredentialUse,
  Effect,
  FoundChange,
  JsonObject,
  ClusterPlace,
  PlaceLevel,
  PlaceList,
  Preview,
  ToolResult,
  UndoUse,
  WantedPlace,
} from '@bowline/kit';

export { isJsonObject, type JsonObject } from '@bowline/kit';

/** What a server asks of the user in mid-call, by MCP elicitation. */
export interface Form {
  source: string;
  message: string;
  /** A JSON Schema for each field. */
  fields: Record<string, JsonObject>;
  required: string[];
  /** For a question of Bowline's own servers: the ID of the preview that it shows. */
  previewId?: string | undefined;
  signal: AbortSignal;
}

/** Whether this is the form in which Bowline's servers ask for a yes. */
export function isApprovalForm({ fields }: Pick<Form, 'fields'>): boolean {
  return Object.keys(fields).length === 1 && fields.approve?.type === 'boolean';
}

export type FormValues = Record<string, string | number | boolean | string[]>;

/** What a source gets with each call. */
export interface SourceCall {
  signal: AbortSignal;
  /** For the call's `_meta`. */
  meta: JsonObject;
  /** Set if several callers share the source. */
  caller?: CallerMeta | undefined;
  progress: (message: string) => void;
  /** Gives `undefined` if the user declines. */
  elicit: (form: Form) => Promise<FormValues | undefined>;
}

/** A tool's name, and the arguments to call it with. */
export interface ToolCall {
  tool: string;
  args: unknown;
}

/** A tool as its source describes it. */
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
  /** It only waits for the answer to a question. No `ask` rule applies, since each call would then need another. */
  awaitsAnswer?: boolean | undefined;
  /** It reaches beyond what the config names, as a web search does. */
  openWorld?: boolean;
  /** Whether its `command` runs on another machine. The guard then takes every context for production. */
  remote?: boolean | undefined;
  /** After a cancellation it still answers, with what it got done. */
  stoppable?: boolean | undefined;
  /** For a tool that takes changes back: how to call it. It needs `findChange` too. */
  undo?: UndoUse | undefined;
  /** The change that an undo with these arguments is about, or undefined if the source has none. It only reads. */
  findChange?: ((args: JsonObject, call: SourceCall) => Promise<FoundChange | undefined>) | undefined;
  /** Reads the arguments as a model means them. What it gives is judged, shown, recorded and run. */
  normalize?: ((args: JsonObject) => JsonObject) | undefined;
  /** For an envelope: the call that it carries, which is judged and run in its place. */
  unwrap?: (args: JsonObject) => ToolCall;
  /** A failed result if the call could not run. Without a preview, the person is shown the arguments. */
  preview?: ((args: JsonObject, call: SourceCall) => Promise<Preview | ToolResult>) | undefined;
  run: (args: JsonObject, call: SourceCall) => Promise<ToolResult>;
}

/** How a source tells the agent of a new list of tools, or of a problem. */
export interface SourceListener {
  changed(tools: SourceTool[]): void;
  warn(message: string): void;
}

/** Where a source's calls go that name no context or namespace. */
export interface SourcePlaces {
  list(level: PlaceLevel, call: SourceCall): Promise<PlaceList>;
  /** Throws if calls cannot go there. */
  check(wanted: WantedPlace, call: SourceCall): Promise<CheckedPlace>;
  /** Sent with every request. Undefined while the server's own defaults hold. */
  chosen: ClusterPlace | undefined;
}

/** Somewhere that tools come from. One agent starts it, and closes it. */
export interface ToolSource {
  name: string;
  /** Keeps its tools out of the prompt until the model searches for them. */
  deferred?: boolean | undefined;
  /** Values that it was given and that no result may show. */
  secrets?: readonly string[];
  /** Starts it, and gives its tools. If that fails, it is called again later. */
  start(listener: SourceListener): Promise<SourceTool[]>;
  /** How it is reached, such as "stdio". */
  transport?(): string | undefined;
  /** Text to add to the system prompt. */
  instructions?(): string | undefined;
  /** For a source that costs no process: a second one like it. Each caller of a team then gets their own. */
  copy?: (() => ToolSource) | undefined;
  /** Ends the logins and connections of a caller who has gone. */
  forgetCaller?(key: string): void;
  places?: SourcePlaces | undefined;
  doctor?(): Promise<Check[]>;
  close?(): Promise<void>;
}

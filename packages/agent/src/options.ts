import type { Caller, Effect, UndoUse } from '@bowline/kit';
import type { Approver, Elicitor } from './call/types.ts';
import type { ModelSettings } from './model/providers.ts';
import type { GuardOptions, Permissions } from './policy/policy.ts';
import type { Answerer } from './questions/in-place.ts';
import type { FunctionTool } from './sources/functions.ts';
import type { JsonObject, ToolSource } from './sources/source.ts';

/** What `createAgent` takes. */
export interface AgentOptions {
  /** By default, the first provider whose usual API key is set. Only `run` needs one. */
  model?: ModelSettings | undefined;
  /** Added to the system prompt, with its secrets masked. */
  instructions?: string | undefined;
  tools?: readonly FunctionTool[];
  sources?: readonly ToolSource[];
  permissions?: Permissions;
  guard?: GuardOptions;
  /** Asks a person. Without one, every question is answered no. */
  approve?: Approver | undefined;
  /** Who answers through `approve`, for the record. By default an unknown person, by the route `program`. */
  answerer?: Answerer | undefined;
  /** Whose calls these are. By default the account that runs this process. */
  caller?: Caller | undefined;
  /** Globs of the contexts and hosts where a caller cannot approve their own call. */
  secondApprover?: readonly string[] | undefined;
  /** Has a person fill in an MCP server's form. Without one, forms are declined. */
  elicit?: Elicitor | undefined;
  /** Values to remove, plain or encoded, from every result and from the record. */
  secrets?: Iterable<string | undefined>;
  /** Where records are kept. By default `$XDG_STATE_HOME/bowline`. */
  stateDirectory?: string;
  /** The ID of a conversation to carry on. */
  resume?: string | undefined;
  /** What opened the conversation, such as `chat`, for the record. By default `sdk`. */
  origin?: string;
  /** `false` leaves out `todo`, `tool_search` and `x_exec_invoke`, for a host that has a model loop of its own. */
  loopTools?: boolean;
  /** Told once of each source that fails, tool that is left out and rule that matches nothing. */
  onWarning?: (message: string) => void;
  /** Called when a source's tools change after the start. */
  onToolsChanged?: () => void;
}

/** A tool as `Agent.tools` lists it. */
export interface ToolInfo {
  name: string;
  description: string;
  inputSchema: JsonObject;
  effect: Effect;
  source: string;
  /** The model must search for it. */
  deferred: boolean;
  /** A rule refuses every call of it, and the model is not shown it. */
  denied: boolean;
  /** It reaches beyond what the config names, as a web search does. */
  openWorld: boolean;
  /** Arguments that are sent to a third party. */
  outbound: readonly string[];
  /** Its commands run on another machine. Undefined if the tool does not say. */
  remote?: boolean | undefined;
  /** After a cancellation it still answers, with what it got done. */
  stoppable?: boolean | undefined;
  /** How to call it to take a change back, if it can. */
  undo?: UndoUse | undefined;
  /** It only carries a call of another tool, and the policy judges that one. */
  isEnvelope: boolean;
}

// What Bowline's servers and its agent say to each other on top of MCP.
import type { FailureKind } from '../errors.ts';
import type { ResultData } from './result-data.ts';

/** From mildest to strictest. */
export const EFFECTS = ['read', 'edit', 'write', 'always-ask'] as const;
export type Effect = (typeof EFFECTS)[number];

/** Params as for `tools/call`; the result is a `Preview`, or a failed tool result if the call could not run. */
export const PREVIEW_METHOD = 'bowline/preview';
/** Params as for `tools/call` of an undo. The result is `{ change?: FoundChange }`: what that call would take back. */
export const FIND_CHANGE_METHOD = 'bowline/find-change';
/**
 * Params `{ id }`, the `META.callId` of a running call. It ends that call as a cancellation does, but the call is still
 * answered, with what it got done. The result is `{ isStopping }`, which is false if there is no such call.
 */
export const STOP_METHOD = 'bowline/stop';
/** A notification with params `{ key }`, as in `META.caller`. That caller has gone, so its logins and connections end. */
export const FORGET_CALLER_METHOD = 'bowline/forget-caller';
/** No params; the result is `{ checks: Check[] }`. */
export const DOCTOR_METHOD = 'bowline/doctor';

/** Keys of `_meta`. */
export const META = {
  /** On a listed tool: its `Effect`. */
  effect: 'bowline/effect',
  /** On a listed tool: its `CredentialUse`. */
  credential: 'bowline/credential',
  /** On a listed tool: the arguments that leave the machine, and so must hold no secret. */
  outbound: 'bowline/outbound',
  /** On a listed tool: `true` if its commands run on another machine. */
  remote: 'bowline/remote',
  /** On a listed tool that takes changes back: its `UndoUse`. */
  undo: 'bowline/undo',
  /** On a listed tool: `true` if a call that is stopped has something to report, such as its output so far. */
  stoppable: 'bowline/stoppable',
  /** On a call: its ID, by which `STOP_METHOD` can stop it. On a server's question: the call that it is about. */
  callId: 'bowline/call-id',
  /** On a call or preview: its `CallerMeta`. A server heeds it only from the app that started it. */
  caller: 'bowline/caller',
  /** On any request: the `ClusterPlace` for what names no context or namespace. Only a server that has places heeds it. */
  place: 'bowline/place',
  /** On a call: the ID of the preview that was approved. On a server's question: the ID of the preview that it shows. */
  previewId: 'bowline/preview-id',
  /** On a call or preview: its question has waited and is planned again, so a plan's ID among the arguments is void. */
  replanned: 'bowline/replanned',
  /** On a call or preview: the credential came with no target, so only one that the server already knows will do. */
  knownTargetOnly: 'bowline/known-target-only',
  /** On a call: the policy let it through, and no person was asked. */
  unasked: 'bowline/unasked',
  /** On a call: the result is for a program or a person, and may be this large. */
  maxBytes: 'bowline/max-bytes',
  /** On a call: the caller wants `META.data`, of at most this many bytes. */
  dataBytes: 'bowline/data-bytes',
  /** On a result, if the call asked for it: its `ResultData`. */
  data: 'bowline/data',
  /** On a result: the ID of the change that the call made. A call that failed halfway has one too. */
  change: 'bowline/change',
  /** On a result: the ID of the change that the call took back, if it took back all of it. */
  undoes: 'bowline/undoes',
  /** On a result: the call has not run, and waits for an answer to the question with this ID. */
  question: 'bowline/question',
  /** On a failed result: its `FailureKind`. */
  failure: 'bowline/failure',
} as const;

/** The most that `META.maxBytes` or `META.dataBytes` can ask for. */
export const MAX_WHOLE_RESULT_BYTES = 32 * 1024 * 1024;
/** One MCP message on any transport: a 5 MB manifest fits, escaped. */
export const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;

/** The room that a caller gives a result's data: none, unless it asked for some. */
export function roomForData(asked: unknown): number {
  return typeof asked === 'number' && asked > 0 ? Math.min(asked, MAX_WHOLE_RESULT_BYTES) : 0;
}

/** The one argument in which a pasted credential may be filled in, and the argument that says where it goes. */
export interface CredentialUse {
  argument: string;
  target: string;
}

/** Leaves out the argument that holds a pasted credential, so that a question may show the rest. */
export function withoutCredential(args: Readonly<Record<string, unknown>>, credential: CredentialUse | undefined) {
  return Object.fromEntries(Object.entries(args).filter(([name]) => name !== credential?.argument));
}

export interface Preview {
  /** What the call would do, whole however long. It is masked for the record. */
  text: string;
  /**
   * The same for the person who is asked, with the caller's own words unmasked. A tool gives it if it masks `text`
   * itself, as for a diff: see `Redactor.forApprover`. A server leaves it out of its reply if it equals `text`.
   */
  question?: string;
  /**
   * What the call would do, in one line that a question mark can follow: "Scale web from 2 to 3 in staging". It is
   * shown as Bowline's own words, so names go through `nameInAction`. It is masked as `text` is.
   */
  action?: string | undefined;
  /** Stands for what was shown. The call gets it back, and runs only if that still holds. */
  id?: string;
  /** Whether the first line says where the call goes, such as to which cluster. A terminal shows that as a banner. */
  startsWithTarget?: boolean;
  /**
   * The contexts and hosts that the call acts on, for `team.second_approver`. Empty if it acts on none. Absent if the
   * server cannot vouch for them, as for a host that the caller named itself.
   */
  targets?: string[] | undefined;
  /** It shows what takes a yes to read, such as a remote file's lines. In a team, only approvers are shown it. */
  isForApprovers?: boolean | undefined;
}

export interface ToolResult {
  text: string;
  /**
   * A tool sets it if it masked every part of the text before laying it out. The server then looks only for known
   * secrets and tokens, instead of reading the whole text again. It is not sent to the client.
   */
  isMasked?: boolean;
  failure?: FailureKind | undefined;
  /** The ID of the change that the call made. */
  change?: string | undefined;
  /** The ID of the change that the call took back, if it took back all of it. */
  undoes?: string | undefined;
  /** Set if the call has not run, and waits for an answer to the question with this ID. */
  question?: string | undefined;
  /** For a program. It is sent only to a caller that asked for it. */
  data?: ResultData | undefined;
}

/** One line of `doctor`. */
export interface Check {
  status: 'ok' | 'warn' | 'fail';
  text: string;
}

/** A check as `doctor` prints it: the status, then the text. */
export function formatCheck({ status, text }: Check): string {
  return `${status.padEnd(4)}  ${text.replaceAll('\n', '\n      ')}`;
}

/** A tool as `tools/list` gives it. */
export interface ListedTool {
  name: string;
  description: string;
  inputSchema: { type: 'object'; properties: Record<string, object>; required?: string[]; [keyword: string]: unknown };
  annotations: { readOnlyHint: boolean; destructiveHint: boolean; idempotentHint: boolean; openWorldHint: boolean };
  _meta: Record<string, unknown>;
}

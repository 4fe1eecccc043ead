import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { Effect, FailureKind, JsonObject, ClusterPlace } from '@bowline/kit';
import type { AnswerRoute } from '../questions/question.ts';

export const RECORD_VERSION = 3;

export interface ModelCall {
  id: string;
  tool: string;
  arguments: unknown;
}

/** What an OpenAI-compatible server added to its reply and wants back, such as reasoning and its signatures. */
export interface ExtraFields {
  message: JsonObject;
  /** One for each call, in order. */
  calls: JsonObject[];
}

export interface CallFields extends ModelCall {
  type: 'call';
  /** Since format 3: a name, or "unknown". */
  caller?: string;
  /** Set if this is the second half of a call, which goes on now that this question has stopped waiting. */
  question?: string | undefined;
}

export interface DecisionFields {
  type: 'decision';
  id: string;
  tool: string;
  effect: Effect;
  /**
   * `outdated` is a yes that did not count, since by then the call would have done something else, or could not run.
   * A call is `repeated` if its question was waiting already. How that ended is recorded with the call that asked it.
   */
  outcome:
    | 'allowed'
    | 'approved'
    | 'left to the host'
    | 'refused'
    | 'waiting'
    | 'repeated'
    | 'withdrawn'
    | 'expired'
    | 'lapsed'
    | 'outdated';
  by: 'policy' | 'user' | 'host' | 'nobody';
  /** With `user`, since format 3: who answered, or "unknown", and how the answer arrived. */
  approver?: string;
  route?: AnswerRoute;
  /** The question's ID, since format 3. */
  question?: string;
  rule: string;
  reason: string;
  preview?: string;
}

export interface ResultFields {
  type: 'result';
  id: string;
  tool: string;
  text: string;
  failure?: FailureKind | undefined;
  /** What the user gave as the reason for a no. */
  userReason?: string | undefined;
  /** These three are as in the call's result, since format 3. */
  change?: string | undefined;
  undoes?: string | undefined;
  question?: string | undefined;
  /** Since format 3, it leaves out the wait for a person. */
  ms: number;
}

/** The first entry that a process writes: `start` in a new record, `resume` in an old one. */
export interface OpeningFields {
  type: 'start' | 'resume';
  /** What opened it, such as `chat` or `serve`. */
  origin: string;
  /** The account that ran the process. It need not be the caller's, nor the approver's. */
  user: string;
  /** Since format 3: whose conversation it is, or "unknown". */
  caller?: string;
  cwd: string;
  mode: string;
  /** `off` under `--no-guard`. */
  guard: 'on' | 'off';
  model?: string | undefined;
  /** Since format 3: set if the user had chosen where calls go that name no context or namespace. */
  place?: ClusterPlace | undefined;
  /** The salt of the `ctx#` names that stand for contexts. */
  salt: string;
}

export interface ReplyFields {
  type: 'message';
  role: 'assistant';
  text: string;
  calls: ModelCall[];
  /** Since format 3: who wrote it, as `provider/name`. Before that, it was the model of the last opening entry. */
  model?: string | undefined;
  extra?: ExtraFields | undefined;
}

export interface SummaryFields {
  type: 'summary';
  /** Stands for all of the conversation but its last `kept` messages. */
  text: string;
  kept: number;
  /** Since format 3: the user asked for it between turns, so it stands for their latest request too. */
  requested?: boolean | undefined;
}

export type EntryFields =
  | OpeningFields
  | { type: 'message'; role: 'user'; text: string; situation?: string | undefined }
  | { type: 'message'; role: 'note' | 'reminder'; text: string }
  | ReplyFields
  | CallFields
  | DecisionFields
  | ResultFields
  | { type: 'mode'; mode: string }
  | ({ type: 'place' } & ClusterPlace)
  | SummaryFields;

export type RecordEntry = EntryFields & { v: number; seq: number; time: string; hash: string };

/** Hashes an entry together with the previous entry's hash. `body` is its line without the `hash` member. */
export const chainHash = (previous: string, body: string): string =>
  createHash('sha256').update(previous).update(body).digest('hex');

/** The folder of all records, within the state folder. */
export const recordsFolder = (stateFolder: string): string => join(stateFolder, 'conversations');
/** The file of one conversation's record. */
export const recordPath = (stateFolder: string, id: string): string => join(recordsFolder(stateFolder), `${id}.jsonl`);

/** The file that holds the last entry's number and hash. A chain alone cannot show that its end was cut off. */
export const headPath = (stateFolder: string, id: string): string => join(stateFolder, 'heads', id);

import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { Effect } from '@bowline/kit';
import type { CallResult } from '../call/types.ts';

export const RECORD_VERSION = 1;

export interface ModelCall {
  id: string;
  tool: string;
  arguments: unknown;
}

export interface DecisionFields {
  type: 'decision';
  id: string;
  tool: string;
  effect: Effect;
  outcome: 'allowed' | 'approved' | 'left to the host' | 'refused';
  by: 'policy' | 'user' | 'host' | 'nobody';
  rule: string;
  reason: string;
  preview?: string;
}

/** The first entry that a process writes: `start` in a new record, `resume` in an old one. */
export interface OpeningFields {
  type: 'start' | 'resume';
  /** What opened it, such as `chat` or `serve`. */
  origin: string;
  /** The account that ran it, and so the `user` of its decisions. */
  user: string;
  cwd: string;
  mode: string;
  /** `off` under `--no-guard`. */
  guard: 'on' | 'off';
  model?: string | undefined;
  /** Of the `ctx#` names. */
  salt: string;
}

export type EntryFields =
  | OpeningFields
  | { type: 'message'; role: 'user' | 'note'; text: string }
  | { type: 'message'; role: 'assistant'; text: string; calls: ModelCall[] }
  | ({ type: 'call' } & ModelCall)
  | DecisionFields
  | ({ type: 'result'; id: string; tool: string; ms: number } & CallResult)
  | { type: 'mode'; mode: string }
  /** Stands for all of the conversation but its last `kept` messages. */
  | { type: 'summary'; text: string; kept: number };

export type RecordEntry = EntryFields & { v: number; seq: number; time: string; hash: string };

/** `body` is the line without its `hash` member. */
export const chainHash = (previous: string, body: string): string =>
  createHash('sha256').update(previous).update(body).digest('hex');

export const recordsFolder = (state: string): string => join(state, 'conversations');
export const recordPath = (state: string, id: string): string => join(recordsFolder(state), `${id}.jsonl`);

/** Holds the last entry's number and hash, since a chain alone cannot show that its end was cut off. */
export const headPath = (state: string, id: string): string => join(state, 'heads', id);

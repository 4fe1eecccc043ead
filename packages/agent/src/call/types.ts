import type { Effect, ToolResult } from '@bowline/kit';
import type { Decision } from '../policy/policy.ts';
import type { Answerer } from '../questions/in-place.ts';
import type { Form, FormValues, JsonObject } from '../sources/source.ts';

/** What a person is asked before a call runs. */
export interface Question {
  tool: string;
  /** Redacted. */
  arguments: JsonObject;
  effect: Effect;
  /** What the call would do, in one masked line: "Scale web from 2 to 3 in staging". Only Bowline's servers give it. */
  action?: string | undefined;
  /**
   * What the call would do, whole, with the caller's own words unmasked: show it to the person, and keep it out of logs.
   * It may hold control characters: make them visible before printing it.
   */
  preview: string;
  /** Whether the preview's first line says where the call goes, and so should stand out. */
  startsWithTarget: boolean;
  /** Why the person is asked. These three are as in the policy's `Decision`. */
  decidedBy: Decision['decidedBy'];
  rule: string;
  reason: string;
  /** Whether `always` would be heeded. */
  canRemember: boolean;
  /** Fires when the answer is no longer wanted. */
  signal: AbortSignal;
}

export interface Answer {
  approved: boolean;
  /** With a yes: do not ask this again in this conversation. */
  always?: boolean;
  /** With a no: why not. The model is told. */
  reason?: string;
  /** Who answered, for the record. */
  approver?: string;
}

/** Puts a question to a person. Only `true` or `{ approved: true }` is a yes. */
export type Approver = (question: Question) => boolean | Answer | Promise<boolean | Answer>;

/** Has a person fill in a server's form. It gives `undefined` to decline. */
export type Elicitor = (form: Form) => FormValues | undefined | Promise<FormValues | undefined>;

/** How a call ended. All of it is redacted and bounded. */
export interface CallResult extends ToolResult {
  /** What the user gave as the reason for a no. */
  userReason?: string;
}

export type CallEvent =
  | { type: 'call'; id: string; tool: string; arguments: unknown }
  /** The first line says how the call is going. Any others are the last lines of a command's output so far. */
  | { type: 'progress'; id: string; tool: string; message: string }
  | ({ type: 'result'; id: string; tool: string } & CallResult);

export interface CallOptions {
  signal?: AbortSignal;
  /** Raises the limit on the result's text from 8 KB, for a program or a person. At most 32 MB. */
  maxBytes?: number;
  /** Asks for the result's `data` too, of at most this many bytes. At most 32 MB. */
  dataBytes?: number;
  /** Lowers the 8 KB of the result's text that the record keeps, for a read that is repeated all day. */
  recordBytes?: number;
  onEvent?: (event: CallEvent) => void;
  /** Who answers this call's question, in place of the agent's approver. */
  approve?: Approver;
  /** Who that is, for the record. */
  answerer?: Answerer;
  /**
   * Set if the caller is a host that asks its user itself. Nobody is asked here, the record says "left to the host",
   * and the server gets the ID of the preview that the host showed.
   */
  leftToHost?: { previewId?: string | undefined };
  /** What the refusal says when there is nobody to ask. */
  cannotAsk?: string;
}

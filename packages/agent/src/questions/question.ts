// A question as a thing: what is asked, of whom, and what became of it. The API shows it, and the store keeps it, as is.
import { callerSchema, EFFECTS, EXIT_STATUS, type FailureKind, type JsonObject } from '@bowline/kit';
import { z } from 'zod';

/** How an answer arrived. `program` is the `approve` function of a program that uses the SDK. */
export const ANSWER_ROUTES = ['terminal', 'elicitation', 'api', 'console', 'program'] as const;
export type AnswerRoute = (typeof ANSWER_ROUTES)[number];

const QUESTION_STATES = [
  'waiting',
  /** Approved, and under way. */
  'running',
  /** Approved, and over. Its `result` says whether it worked. */
  'done',
  'refused',
  'expired',
  /** Its caller, or an approver, took it back. */
  'withdrawn',
  /** It did not outlast a restart. */
  'lapsed',
  /** Approved, but the call would now do something else. `replaced_by` asks about that. */
  'replaced',
  /** Approved, and Bowline stopped while it ran. It may have made its change, and is never run again. */
  'interrupted',
] as const;

/** What changes about a question when it stops waiting. */
export const questionEnd = z.object({
  state: z.enum(QUESTION_STATES),
  ended_at: z.string().optional(),
  answer: z
    .object({
      approved: z.boolean(),
      /** Absent if it is not known who answered. */
      approver: z.string().optional(),
      route: z.enum(ANSWER_ROUTES),
      reason: z.string().optional(),
    })
    .optional(),
  /** Why it ended without an answer. */
  why: z.string().optional(),
  /** Set if somebody took it back: their name, or "unknown". */
  withdrawn_by: z.string().optional(),
  result: z
    .object({
      text: z.string(),
      failure: z.enum(Object.keys(EXIT_STATUS) as FailureKind[]).optional(),
      change: z.string().optional(),
      undoes: z.string().optional(),
    })
    .optional(),
  replaced_by: z.string().optional(),
});

export const askedQuestion = questionEnd.extend({
  id: z.string(),
  asked_at: z.string(),
  expires_at: z.string(),
  caller: callerSchema,
  /** The record in which it was asked, and the call's ID there. */
  conversation: z.string(),
  call: z.string(),
  tool: z.string(),
  /** Masked. */
  arguments: z.record(z.string(), z.unknown()),
  effect: z.enum(EFFECTS),
  /** What the call would do, in one masked line. Only Bowline's own servers give it. */
  action: z.string().optional(),
  /** What the call would do. It is masked, except where an approver is shown a question that waits. */
  preview: z.string(),
  /** The preview shows what takes a yes to read, so all but the approvers get the arguments in its place. */
  is_for_approvers: z.boolean().optional(),
  starts_with_target: z.boolean(),
  /** Why a yes is needed. */
  rule: z.string(),
  reason: z.string(),
  /** Only a yes from another person than the caller counts. */
  needs_second_approver: z.boolean(),
  replaces: z.string().optional(),
});

export type QuestionEnd = z.output<typeof questionEnd>;
export type AskedQuestion = z.output<typeof askedQuestion>;
export type GivenAnswer = NonNullable<AskedQuestion['answer']>;

/** What a question is bound to. It may hold secrets, and is kept only while the question waits. */
export interface HeldCall {
  args: JsonObject;
  /** The preview as the approver sees it. */
  shown: string;
  previewId: string | undefined;
  holdsSecret: boolean;
}

/** Whether nothing more will happen to a question. */
export function isOver({ state }: QuestionEnd): boolean {
  return state !== 'waiting' && state !== 'running';
}

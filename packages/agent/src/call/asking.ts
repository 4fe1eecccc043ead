// From a judged call to a question, and from a question that has ended to what the caller is told.
import { isDeepStrictEqual } from 'node:util';
import { REDACTED, textsIn } from '@bowline/kit';
import type { AskedQuestion, HeldCall } from '../questions/question.ts';
import type { NewQuestion } from '../questions/questions.ts';
import { needsSecondApprover } from '../questions/rights.ts';
import type { JsonObject } from '../sources/source.ts';
import type { CallServices, JudgedCall, ReadyPreview } from './judge.ts';
import type { Answer, CallResult } from './types.ts';

/** Such as a kind or a name, which a preview may spell in a way of its own. */
const PLAIN_WORD = /^[\w./:~*-]{0,100}$/;

export interface Asking {
  asked: NewQuestion;
  held: HeldCall;
}

/**
 * A tool can know a secret that the arguments alone do not give away, as when `new` replaces a password in a file. So
 * where its preview masks some of the caller's words, an argument is kept only if it cannot be among them.
 */
function maskAsPreviewDoes(args: JsonObject, { text, question }: ReadyPreview): JsonObject {
  if (question === text) return args;
  const isHarmless = (word: string): boolean =>
    text.includes(word) || (PLAIN_WORD.test(word) && !question.includes(word));
  const entries = Object.entries(args).map(([name, value]) => [
    name,
    typeof value === 'number' || [...textsIn(value)].every(isHarmless) ? value : REDACTED,
  ]);
  return Object.fromEntries(entries) as JsonObject;
}

/** The question about a call, and what it is bound to. */
export function askingFor(services: CallServices, call: string, judged: JudgedCall, preview: ReadyPreview): Asking {
  const { secrets, caller, conversation, secondApprover } = services;
  const { entry, args, decision } = judged;
  const maskedArgs = secrets.redactArguments(args) as JsonObject;
  const hasMaskedWords = preview.question !== preview.text || !isDeepStrictEqual(maskedArgs, args);
  const hasCredential = entry.tool.credential !== undefined && entry.tool.credential.argument in args;
  return {
    asked: {
      caller,
      conversation,
      call,
      tool: entry.name,
      arguments: maskAsPreviewDoes(maskedArgs, preview),
      effect: decision.effect,
      action: preview.action,
      preview: preview.text,
      is_for_approvers: preview.isForApprovers,
      starts_with_target: preview.startsWithTarget ?? false,
      rule: decision.rule,
      reason: decision.reason,
      needs_second_approver: needsSecondApprover(secondApprover, decision, preview),
    },
    held: { args, shown: preview.question, previewId: preview.id, holdsSecret: hasMaskedWords || hasCredential },
  };
}

/** Whether two previews are of the same change. An ID stands for all that matters, and leaves out such things as ages. */
export function isSamePreview(first: HeldCall, second: HeldCall): boolean {
  if (first.previewId === undefined && second.previewId === undefined) return first.shown === second.shown;
  return first.previewId === second.previewId;
}

/** An approver may be plain JavaScript, and return anything. Only `true` or `{ approved: true }` is a yes. */
export function readAnswer(given: unknown): Answer {
  const fields: { [Key in keyof Answer]?: unknown } = typeof given === 'object' ? { ...given } : { approved: given };
  const answer: Answer = { approved: fields.approved === true, always: fields.always === true };
  if (typeof fields.reason === 'string') answer.reason = fields.reason;
  if (typeof fields.approver === 'string') answer.approver = fields.approver;
  return answer;
}

/** The result of a call whose question got no yes. */
export function refusalOf({ tool, answer, why }: AskedQuestion): CallResult {
  if (!answer) return { text: `Refused: ${tool} was not run, for want of an answer. ${why}`, failure: 'refused' };
  const isElsewhere = answer.route === 'api' || answer.route === 'console';
  const who = isElsewhere ? (answer.approver ?? 'an approver') : 'the user';
  const text = `Refused: ${who} said no, so ${tool} was not run.`;
  if (!answer.reason) return { text, failure: 'refused' };
  return { text: `${text} Their reason: ${answer.reason}`, failure: 'refused', userReason: answer.reason };
}

/** The result of a call whose question is left to wait. `advice` says where it is answered, and how to learn of that. */
export function waitingResult(question: AskedQuestion, advice: string): CallResult {
  const { id, tool, expires_at: expiry, needs_second_approver: needsSecond } = question;
  const who = needsSecond ? 'an approver other than its caller' : 'an approver';
  const text = `Waiting: ${tool} has not run yet. It runs once ${who} says yes to the question ${id}, which expires at ${expiry}.`;
  return { text: `${text} ${advice}`.trim(), failure: 'refused', question: id };
}

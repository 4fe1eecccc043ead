import { CONSOLE_CALLER, type Caller } from '@bowline/kit';
import { describeWithheld } from '../call/describe.ts';
import type { AskedQuestion } from '../questions/question.ts';
import { isAskedBy } from '../questions/rights.ts';

const RESULT_WITHHELD = 'Only its caller and the approvers are shown the result.';

/** A question for someone who is no approver. A remote file's diff and a command's output take a yes to read. */
export function withoutWhatTakesAYes(question: AskedQuestion, person: Caller): AskedQuestion {
  const seen = { ...question };
  if (question.is_for_approvers) {
    seen.preview = describeWithheld(question.tool, question.arguments);
    seen.starts_with_target = false;
    seen.action = undefined;
  }
  const isOthers = !isAskedBy(question, person) && !isAskedBy(question, CONSOLE_CALLER);
  if (question.result && isOthers) seen.result = { ...question.result, text: RESULT_WITHHELD };
  return seen;
}

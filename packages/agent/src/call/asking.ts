import { untilAborted } from '@bowline/kit';
import type { Form } from '../sources/source.ts';
import type { Answer, Approver, Question } from './types.ts';

/** One person answers, so questions take turns. */
export class Asker {
  #turn: Promise<unknown> = Promise.resolve();

  inTurn<Result>(signal: AbortSignal, ask: () => Result | Promise<Result>): Promise<Result> {
    const answer = this.#turn.then(() => {
      signal.throwIfAborted();
      return untilAborted(Promise.resolve(ask()), signal);
    });
    this.#turn = answer.catch(() => {});
    return untilAborted(answer, signal);
  }

  /** Anything but a plain `true` is a no. */
  async ask(approve: Approver, question: Question): Promise<Answer> {
    const answer: unknown = await this.inTurn(question.signal, () => approve(question));
    const { approved, always, reason } = (typeof answer === 'object' ? { ...answer } : { approved: answer }) as {
      [Key in keyof Answer]?: unknown;
    };
    return { approved: approved === true, always: always === true, ...(typeof reason === 'string' && { reason }) };
  }
}

/** The form in which Bowline's servers ask for a yes. */
export const isApprovalForm = ({ fields }: Form): boolean =>
  Object.keys(fields).length === 1 && fields.approve?.type === 'boolean';

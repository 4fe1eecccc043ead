import { untilAborted } from '@bowline/kit';

/** Puts one question at a time, for a person who is at the call's other end. */
export class QuestionQueue {
  #last: Promise<unknown> = Promise.resolve();

  /** Runs `ask` once every earlier question is over. It rejects as soon as `signal` fires. */
  enqueue<Result>(signal: AbortSignal, ask: () => Result | Promise<Result>): Promise<Result> {
    const answer = this.#last.then(() => {
      signal.throwIfAborted();
      return untilAborted(Promise.resolve(ask()), signal);
    });
    this.#last = answer.catch(() => {});
    return untilAborted(answer, signal);
  }
}

import { untilAborted } from '@bowline/kit';

/** Reads run side by side, and a change runs alone: no command can swap a symlink under a path that was just checked. */
export class Turns {
  #lastChange: Promise<unknown> = Promise.resolve();
  readonly #running = new Set<Promise<unknown>>();

  take<Result>(alone: boolean, signal: AbortSignal, work: () => Result | Promise<Result>): Promise<Result> {
    const before = alone ? Promise.all(this.#running) : this.#lastChange;
    const result = untilAborted(before, signal).then(work);
    const over = Promise.allSettled([before, result]).then(() => void this.#running.delete(over));
    this.#running.add(over);
    if (alone) this.#lastChange = over;
    return result;
  }
}

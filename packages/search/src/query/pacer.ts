import { setTimeout as sleep } from 'node:timers/promises';
import { plural } from '@bowline/kit';

/** Lets callers go one by one, at a rate. One that is cancelled gives up its turn. */
export class Pacer {
  readonly #intervalMs: number;
  readonly #longestWaitMs: number;
  #nextTurn = 0;
  #waiting = 0;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(perSecond: number, longestWaitSeconds: number) {
    this.#intervalMs = 1000 / perSecond;
    this.#longestWaitMs = longestWaitSeconds * 1000;
  }

  async wait(signal: AbortSignal): Promise<void> {
    const waitMs = this.#untilNextTurn() + this.#waiting * this.#intervalMs;
    if (waitMs >= this.#longestWaitMs) {
      const wait = plural(Math.ceil(waitMs / 1000), 'second');
      throw new Error(`At search.requests_per_second, this search would queue for ${wait}. Try again then.`);
    }
    this.#waiting++;
    const turn = this.#queue.then(async () => {
      signal.throwIfAborted();
      while (this.#untilNextTurn() > 0) await sleep(this.#untilNextTurn(), undefined, { signal });
      this.#nextTurn = performance.now() + this.#intervalMs;
    });
    this.#queue = turn.catch(() => {});
    await turn.finally(() => this.#waiting--);
  }

  #untilNextTurn(): number {
    return Math.max(this.#nextTurn - performance.now(), 0);
  }
}

/** Counts what has happened lately, and says when it is too much. */
export class Rate {
  readonly #most: number;
  readonly #windowMs: number;
  /** Oldest first. */
  readonly #times: number[] = [];

  constructor(most: number, windowMs: number) {
    this.#most = most;
    this.#windowMs = windowMs;
  }

  /** Counts one more and gives 0, or counts nothing and gives the milliseconds until there is room. */
  take(now = Date.now()): number {
    while ((this.#times[0] ?? now) <= now - this.#windowMs) this.#times.shift();
    if (this.#times.length >= this.#most) return (this.#times[0] ?? now) + this.#windowMs - now;
    this.#times.push(now);
    return 0;
  }
}

// Only the lines that hold a filter's text are masked, and masking is slow. In a large log that repeats one secret, a
// right guess at it would run out of time where a wrong one does not, and so give it away. This keeps the two alike.
import { REDACTED } from '@bowline/kit';

/** A value is recognised together with this much of what stands before it, such as the end of `token=`. */
const CHARACTERS_BEFORE = 4;
const SHORTEST_VALUE = 8;
const LONGEST_VALUE = 8 * 1024;
/** After a value was masked this often, it is taken for masked wherever it follows the same characters. */
const TIMES_TO_LEARN = 20;
const MOST_COUNTED = 1000;
const MOST_LEARNT = 16;

/** The stretches of `raw` that `masked` hides, each with the characters before it. */
function* hiddenStretches(raw: string, masked: string): Generator<string> {
  const [first = '', ...others] = masked.split(REDACTED);
  let start = first.length;
  for (const [index, shown] of others.entries()) {
    const isLast = index === others.length - 1;
    const end = isLast ? raw.length - shown.length : raw.indexOf(shown, start);
    if (end < start) return;
    const length = end - start;
    if (length >= SHORTEST_VALUE && length <= LONGEST_VALUE)
      yield raw.slice(Math.max(start - CHARACTERS_BEFORE, 0), end);
    start = end + shown.length;
  }
}

export class RepeatedSecrets {
  readonly #counts = new Map<string, number>();
  readonly #learnt: string[] = [];

  /** Takes note of a line in which the filter matched only what was masked. */
  learnFrom(raw: string, masked: string): void {
    for (const stretch of hiddenStretches(raw, masked)) {
      // A copy, since a slice would keep the piece of the file that it came from in memory.
      const key = Buffer.from(stretch).toString();
      const count = (this.#counts.get(key) ?? 0) + 1;
      if (this.#counts.size >= MOST_COUNTED) this.#counts.clear();
      this.#counts.set(key, count);
      if (count === TIMES_TO_LEARN && this.#learnt.length < MOST_LEARNT) this.#learnt.push(key);
    }
  }

  /** The line without the values that were learnt. A line break in their place keeps their two sides apart. */
  removeFrom(raw: string): string {
    let text = raw;
    for (const stretch of this.#learnt)
      text = text.replaceAll(stretch, () => `${stretch.slice(0, CHARACTERS_BEFORE)}\n`);
    return text;
  }
}

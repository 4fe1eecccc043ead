// Reads the points of a series straight from its bytes. JSON.parse would make an array and a string for each point,
// which takes longer than Prometheus needs to answer.
import { parseValue, type PackedSeries } from './series.ts';

const QUOTE = 0x22;
const COMMA = 0x2c;
const DOT = 0x2e;
const ZERO = 0x30;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
/** A double holds a whole number of this many digits exactly, so one division then gives the nearest double. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

/** Prometheus gives no more than 11,000 points a series. A longer one is left to JSON.parse. */
const MOST_POINTS = 11_000;
/** Where values are collected until their number is known. */
const collected = /* @__PURE__ */ new Float64Array(MOST_POINTS);

/** The values of the points, whose times must each be `timeWidth` bytes long. */
function readValues(bytes: Buffer, start: number, timeWidth: number): Float64Array | undefined {
  let count = 0;
  let index = start;
  do {
    const comma = index + 1 + timeWidth;
    if (bytes[index] !== OPEN_BRACKET || bytes[comma] !== COMMA || bytes[comma + 1] !== QUOTE) return undefined;
    const first = comma + 2;
    let digits = 0;
    let dot = -1;
    for (index = first; index < bytes.length; index++) {
      const byte = bytes[index] ?? 0;
      if (byte >= ZERO && byte <= ZERO + 9) digits = digits * 10 + (byte - ZERO);
      else if (byte === DOT && dot < 0) dot = index;
      else break;
    }
    const isPlain = bytes[index] === QUOTE && index > first && index - first <= EXACT_DIGITS;
    if (isPlain) {
      collected[count] = dot < 0 ? digits : digits / (POWERS_OF_TEN[index - dot - 1] ?? 1);
    } else {
      index = bytes.indexOf(QUOTE, index);
      collected[count] = parseValue(bytes.toString('latin1', first, index));
    }
    count++;
    if (index < 0 || bytes[index + 1] !== CLOSE_BRACKET || count > MOST_POINTS) return undefined;
    index += '"],'.length;
  } while (bytes[index - 1] === COMMA);
  return bytes[index - 1] === CLOSE_BRACKET && index === bytes.length ? collected.slice(0, count) : undefined;
}

/** Reads the points of one reply's series. */
export class PointsReader {
  readonly #step: number | undefined;
  /** The times of the latest series that had no gap. Most series of a reply have the same. */
  #evenTimes = new Float64Array();

  /** `step` is that of a range query, in milliseconds. */
  constructor(step: number | undefined) {
    this.#step = step;
  }

  /** Reads `[1.5,"2"],[3.5,"4"]]` from `start` to the end of the bytes. Undefined if they are written in any other way. */
  read(bytes: Buffer, start: number): Pick<PackedSeries, 'times' | 'values'> | undefined {
    const timeWidth = bytes.indexOf(COMMA, start) - start - 1;
    const values = timeWidth > 0 ? readValues(bytes, start, timeWidth) : undefined;
    return values && { times: this.#readTimes(bytes, start, timeWidth, values.length), values };
  }

  #readTimes(bytes: Buffer, start: number, width: number, count: number): Float64Array {
    const timeAt = (bracket: number): number =>
      Math.round(Number(bytes.toString('latin1', bracket + 1, bracket + 1 + width)) * 1000);
    const step = this.#step;
    const first = timeAt(start);
    // A range query has at most one point a step. If none is missing between the first and the last, all times are known.
    if (step !== undefined && timeAt(bytes.lastIndexOf(OPEN_BRACKET)) === first + (count - 1) * step) {
      const areTheSame = this.#evenTimes[0] === first && this.#evenTimes.length === count;
      if (!areTheSame) this.#evenTimes = new Float64Array(count).map((_, index) => first + index * step);
      return this.#evenTimes;
    }
    let bracket = start;
    return new Float64Array(count).map(() => {
      const time = timeAt(bracket);
      bracket = bytes.indexOf(OPEN_BRACKET, bracket + 1);
      return time;
    });
  }
}

// Reads the points of a series straight from its bytes. JSON.parse would make an array and a string for each point,
// which takes longer than Prometheus needs to answer.
import { parseValue, type Series } from './series.ts';

const QUOTE = 0x22;
const COMMA = 0x2c;
const DOT = 0x2e;
const ZERO = 0x30;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
/** A double holds a whole number of this many digits exactly, so one division then gives the nearest double. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

class Cursor {
  readonly bytes: Buffer;
  index: number;

  constructor(bytes: Buffer, index: number) {
    this.bytes = bytes;
    this.index = index;
  }

  /** Moves past this byte, if it is the next. */
  take(byte: number): boolean {
    if (this.bytes[this.index] !== byte) return false;
    this.index++;
    return true;
  }

  /** Reads a number that ends before the byte `end`. */
  number(end: number): number {
    const { bytes, index: start } = this;
    let index = start;
    let digits = 0;
    let dot = -1;
    for (; index < bytes.length; index++) {
      const byte = bytes[index] ?? 0;
      if (byte >= ZERO && byte <= ZERO + 9) digits = digits * 10 + (byte - ZERO);
      else if (byte === DOT && dot < 0) dot = index;
      else break;
    }
    const isPlain = bytes[index] === end && index > start && index - start <= EXACT_DIGITS;
    this.index = bytes[index] === end ? index : bytes.indexOf(end, index);
    if (!isPlain) return parseValue(bytes.toString('latin1', start, this.index));
    return dot < 0 ? digits : digits / (POWERS_OF_TEN[index - dot - 1] ?? 1);
  }
}

/** Reads `[1.5,"2"],[3,"4"]]` from `start` to the end of the bytes. Undefined if they are written in any other way. */
export function readPoints(bytes: Buffer, start: number): Pick<Series, 'times' | 'values'> | undefined {
  const cursor = new Cursor(bytes, start);
  const times: number[] = [];
  const values: number[] = [];
  do {
    if (!cursor.take(OPEN_BRACKET)) return undefined;
    times.push(Math.round(cursor.number(COMMA) * 1000));
    if (!cursor.take(COMMA) || !cursor.take(QUOTE)) return undefined;
    values.push(cursor.number(QUOTE));
    if (!cursor.take(QUOTE) || !cursor.take(CLOSE_BRACKET)) return undefined;
  } while (cursor.take(COMMA));
  return cursor.take(CLOSE_BRACKET) && cursor.index === bytes.length ? { times, values } : undefined;
}

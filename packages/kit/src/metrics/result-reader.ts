// Reads the reply to a query one series at a time, so that memory does not grow with its size.
import { isJsonObject } from '../json.ts';
import type { PointsReader } from './points-reader.ts';
import { packed, parseValue, type Labels, type PackedSeries, type Series } from './series.ts';

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
/** A series is an object in `{"data": {"result": […]}}`. */
const DEPTH_OF_SERIES = 3;
const START_OF_POINTS = Buffer.from('},"values":[');
const START_OF_RESULT = /"result"\s*:\s*$/;

/** Splits a reply into the objects of its result, and the envelope that is left around them. */
export class ResultSplitter {
  /** Gets each object without its closing brace. */
  readonly #onObject: (bytes: Buffer) => void;
  readonly #envelope: Buffer[] = [];
  /** The chunks of the object that is being read. */
  #object: Buffer[] | undefined;
  #objectsRead = 0;
  #depth = 0;
  #isInResult = false;
  #isInString = false;
  #isEscaped = false;
  /** How many bytes it holds. */
  heldBytes = 0;

  constructor(onObject: (bytes: Buffer) => void) {
    this.#onObject = onObject;
  }

  write(chunk: Buffer): void {
    let from = 0;
    for (let index = 0; index < chunk.length; index++) {
      const byte = chunk[index];
      if (this.#isInString) {
        if (this.#isEscaped) this.#isEscaped = false;
        else if (byte === BACKSLASH) this.#isEscaped = true;
        else if (byte === QUOTE) this.#isInString = false;
      } else if (byte === QUOTE) {
        this.#isInString = true;
      } else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) {
        if (this.#depth <= DEPTH_OF_SERIES) {
          this.#keep(chunk, from, index);
          from = index;
          this.#open(byte);
        }
        this.#depth++;
        if (byte === OPEN_BRACKET && this.#depth === DEPTH_OF_SERIES + 2) index = this.#skipPoints(chunk, index);
      } else if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) {
        this.#depth--;
        if (this.#depth <= DEPTH_OF_SERIES) {
          this.#keep(chunk, from, index);
          from = this.#close(index);
        }
      }
    }
    this.#keep(chunk, from, chunk.length);
  }

  /** The reply without its series. A scalar or a string is still in it. */
  envelope(): string {
    return Buffer.concat(this.#envelope).toString();
  }

  /** Jumps to the end of a list of plain points, which is nearly all of a reply. Returns where to go on from. */
  #skipPoints(chunk: Buffer, index: number): number {
    if (!this.#object || chunk[index + 1] !== OPEN_BRACKET) return index;
    // Points hold a brace only if they are histograms, so the next one ends the series.
    const brace = chunk.indexOf(CLOSE_BRACE, index);
    const opening = chunk.indexOf(OPEN_BRACE, index);
    const isWhole = chunk[brace - 1] === CLOSE_BRACKET && (opening < 0 || opening > brace);
    return isWhole ? brace - 2 : index;
  }

  #keep(chunk: Buffer, from: number, to: number): void {
    // Between the series there are only commas.
    if (!this.#object && this.#isInResult && this.#objectsRead > 0) return;
    (this.#object ?? this.#envelope).push(chunk.subarray(from, to));
    this.heldBytes += to - from;
  }

  #open(byte: number): void {
    if (this.#depth === DEPTH_OF_SERIES && this.#isInResult && byte === OPEN_BRACE) this.#object = [];
    if (this.#depth === DEPTH_OF_SERIES - 1 && this.#objectsRead === 0) {
      const before = Buffer.concat(this.#envelope.slice(-32)).toString();
      this.#isInResult = START_OF_RESULT.test(before.slice(-32));
    }
  }

  /** Returns where the bytes to keep go on. */
  #close(index: number): number {
    if (this.#depth < DEPTH_OF_SERIES) this.#isInResult = false;
    if (!this.#object) return index;
    const [first] = this.#object;
    const bytes = first && this.#object.length === 1 ? first : Buffer.concat(this.#object);
    this.#object = undefined;
    this.#objectsRead++;
    this.heldBytes -= bytes.length;
    this.#onObject(bytes);
    return index + 1;
  }
}

/** The members of an object whose values are texts. */
export function textsOf(value: unknown): Labels {
  if (!isJsonObject(value)) return {};
  if (Object.values(value).every((member) => typeof member === 'string')) return value as Labels;
  const entries = Object.entries(value).filter((entry): entry is [string, string] => typeof entry[1] === 'string');
  return Object.fromEntries(entries);
}

/** The items of a list that are texts. */
export function textsIn(list: unknown): string[] {
  return Array.isArray(list) ? list.filter((one) => typeof one === 'string') : [];
}

/** An element of a vector has one pair of a time and a value, and one of a matrix has a list. */
function pairsOf(one: unknown, many: unknown): unknown[][] {
  const pairs: unknown[] = Array.isArray(many) ? many : [one];
  return pairs.filter((pair) => Array.isArray(pair));
}

/** Reads what `ResultSplitter` has cut out. */
export function readSeries(bytes: Buffer, reader: PointsReader): PackedSeries {
  const endOfLabels = bytes.indexOf(START_OF_POINTS);
  const points = endOfLabels < 0 ? undefined : reader.read(bytes, endOfLabels + START_OF_POINTS.length);
  if (!points) return seriesOf(JSON.parse(`${bytes.toString()}}`));
  const head: unknown = JSON.parse(`${bytes.toString('utf8', 0, endOfLabels)}}}`);
  return { labels: textsOf(isJsonObject(head) && head.metric), times: points.times, values: points.values };
}

/** Reads an element of a vector or of a matrix. */
export function seriesOf(element: unknown): PackedSeries {
  const { metric, value, values, histogram, histograms } = isJsonObject(element) ? element : {};
  const series: Series = { labels: textsOf(metric), times: [], values: [] };
  let pairs = pairsOf(value, values);
  const counts = pairsOf(histogram, histograms).map(([time, buckets]) => [time, textsOf(buckets).count]);
  if (counts.length > 0) {
    series.isHistogram = true;
    pairs = [...pairs, ...counts].sort((a, b) => Number(a[0]) - Number(b[0]));
  }
  for (const pair of pairs) {
    series.times.push(Math.round(Number(pair[0]) * 1000));
    series.values.push(parseValue(pair[1]));
  }
  return packed(series);
}

import { isUtf8 } from 'node:buffer';
import type { Redactor } from '../redaction/redactor.ts';
import { byteLength, fairShares, headBytes, joinEnds, tailBytes } from '../text/bounded.ts';
import { describeBinary, HAD_NULS, isBinary, isUtf8ButForEnds, NOT_UTF8, withoutNuls } from './not-text.ts';

/**
 * Kept of each end. What shows that a value is secret can be far from it: a Secret's `kind` follows its data, of which
 * Kubernetes allows 1 MiB, or 1.4 MiB in base64.
 */
const KEPT_BYTES = 2 * 1024 * 1024;
/** Of a kept end, only this much can be shown. The rest is there to mask it by. */
const SHOWN_CHARACTERS = 256 * 1024;
/** A longer line is left out of the last lines. If it were cut, a later reader would not know half a secret. */
const LONGEST_LAST_LINE = 2000;
const ADVICE = 'Filter the output to see them.';

/** Where the last `count` lines begin, of a text that ends in a line end. */
function startOfLastLines(text: string, count: number): number {
  let lineEnd = text.length - 1;
  for (let found = 0; found < count; found++) {
    if (lineEnd <= 0) return 0;
    lineEnd = text.lastIndexOf('\n', lineEnd - 1);
  }
  return lineEnd + 1;
}

/** Output that is masked, and so can be cut. Without a tail, the head is all of it. */
interface Masked {
  /** A line that goes before it, or nothing. */
  note: string;
  head: string;
  tail?: string;
}

/** Gives a text in this many bytes, without its middle if need be. */
export type Fit = (maxBytes: number) => string;

function fitEnds({ note, start, end, size }: { note: string; start: string; end: string; size: number }): Fit {
  return (maxBytes) => {
    const room = maxBytes - byteLength(note);
    const isWhole = size <= room && size === byteLength(start);
    return note + (isWhole ? start : joinEnds(start, end, size, room, ADVICE));
  };
}

/** A program's output, of any length, in constant memory: its head and its tail. */
export class OutputBuffer {
  readonly #head: Buffer[] = [];
  /** Grows to twice what is kept, so that its older half is dropped seldom. */
  #tail: Buffer | undefined;
  #tailLength = 0;
  #size = 0;

  /** How many bytes were written, kept or not. */
  get size(): number {
    return this.#size;
  }

  /** Adds the next piece of output. */
  write(chunk: Uint8Array): void {
    const room = Math.max(KEPT_BYTES - this.#size, 0);
    if (room > 0) this.#head.push(Buffer.from(chunk.subarray(0, room)));
    const rest = chunk.subarray(Math.max(room, chunk.length - KEPT_BYTES));
    if (rest.length > 0) this.#keepTail(rest);
    this.#size += chunk.length;
  }

  #keepTail(rest: Uint8Array): void {
    this.#tail ??= Buffer.alloc(2 * KEPT_BYTES);
    const tail = this.#tail;
    if (this.#tailLength + rest.length > tail.length) {
      tail.copyWithin(0, this.#tailLength - KEPT_BYTES, this.#tailLength);
      this.#tailLength = KEPT_BYTES;
    }
    tail.set(rest, this.#tailLength);
    this.#tailLength += rest.length;
  }

  get #keptTail(): Buffer {
    return this.#tail?.subarray(0, this.#tailLength).subarray(-KEPT_BYTES) ?? Buffer.alloc(0);
  }

  /** Whether nothing has been dropped. */
  get #isWhole(): boolean {
    return this.#size <= 2 * KEPT_BYTES;
  }

  /** The last whole lines of output that is still coming, masked by all that came before. Only plain text has any. */
  lastLines(redactor: Redactor, count: number): string[] {
    const isWhole = this.#isWhole;
    const bytes = isWhole ? Buffer.concat([...this.#head, this.#keptTail]) : this.#keptTail;
    if (bytes.includes(0) || isBinary([bytes], isUtf8ButForEnds(bytes))) return [];
    // A line that has not ended may stop in the middle of a secret. So may the first line of a tail begin.
    const text = bytes.toString('utf8', isWhole ? 0 : bytes.indexOf('\n') + 1, bytes.lastIndexOf('\n') + 1);
    if (text === '') return [];
    const lines = redactor
      .redactUnfinished(text, startOfLastLines(text, count))
      .replace(/\r*\n$/, '')
      .split(/\r*\n/);
    return lines.map((line) => (line.length > LONGEST_LAST_LINE ? '[a long line]' : line));
  }

  #mask(redactor: Redactor): Masked {
    const isWhole = this.#isWhole;
    const head = Buffer.concat(isWhole ? [...this.#head, this.#keptTail] : this.#head);
    const tail = this.#keptTail;
    const kept = isWhole ? [head] : [head, tail];
    // Where the middle was dropped, a character may have been cut in two.
    const isText = kept.every(isWhole ? isUtf8 : isUtf8ButForEnds);
    if (isBinary(kept, isText)) return { note: '', head: describeBinary(this.#size) };

    const hasNuls = kept.some((bytes) => bytes.includes(0));
    const note = (isText ? '' : NOT_UTF8) + (hasNuls ? HAD_NULS : '');
    const textOf = (bytes: Buffer): string => withoutNuls(bytes.toString(), redactor);
    if (isWhole) return { note, head: redactor.redact(textOf(head)) };
    const end = textOf(tail);
    return {
      note,
      head: redactor.redactPart(textOf(head), { start: 0, end: SHOWN_CHARACTERS }),
      tail: redactor.redactPart(end, { start: Math.max(end.length - SHOWN_CHARACTERS, 0), end: end.length }),
    };
  }

  /** Masks the output, and gives a function that fits it into `mostBytes` or fewer. That keeps only what it can show. */
  masked(redactor: Redactor, mostBytes: number): Fit {
    const { note, head, tail } = this.#mask(redactor);
    const size = tail === undefined ? byteLength(head) : this.#size;
    return fitEnds({ note, start: headBytes(head, mostBytes), end: tailBytes(tail ?? head, mostBytes), size });
  }

  /** The output, masked and cut to this many bytes. */
  text(redactor: Redactor, maxBytes: number): string {
    return this.masked(redactor, maxBytes)(maxBytes);
  }
}

type Streams = Readonly<Record<string, OutputBuffer>>;

/** `formatOutput` for a result whose room is not known yet, but is at most `mostBytes`. The streams are not kept. */
export function fitOutput(ending: string, streams: Streams, redactor: Redactor, mostBytes: number): Fit {
  const nonEmpty = Object.entries(streams).filter(([, output]) => output.size > 0);
  const masked = nonEmpty.map(([name, output]) => ({
    heading: `\n--- ${name} ---\n`,
    fit: output.masked(redactor, mostBytes),
  }));
  function layOut(maxBytes: number): string {
    if (masked.length === 0) return `${ending}\n(no output)`;
    const frame = byteLength(ending + masked.map(({ heading }) => heading).join(''));
    const sizes = masked.map(({ fit }) => byteLength(fit(maxBytes)));
    const shares = fairShares(sizes, maxBytes - frame);
    const parts = masked.map(({ heading, fit }, index) => heading + fit(shares[index] ?? 0));
    return ending + parts.map((part) => part.replace(/\n$/, '')).join('');
  }
  const fullest = layOut(mostBytes);
  return (maxBytes) => (byteLength(fullest) <= maxBytes ? fullest : layOut(maxBytes));
}

/** Lays out a command's result: how it ended, then each stream that is not empty. The streams share `maxBytes`. */
export function formatOutput(ending: string, streams: Streams, redactor: Redactor, maxBytes: number): string {
  return fitOutput(ending, streams, redactor, maxBytes)(maxBytes);
}

// A program's output that is not plain UTF-8. It is described, and its encoding is never guessed.
import { isUtf8 } from 'node:buffer';
import type { Redactor } from '../redaction/redactor.ts';
import { mergeSpans, replaceSpans } from '../redaction/spans.ts';
import { formatBytes, sumOf } from '../text/units.ts';

export const HAD_NULS = '[Each NUL is shown as a line break.]\n';
export const NOT_UTF8 =
  '[This is not UTF-8: each \uFFFD stands for other bytes. If it is text, pipe it through iconv.]\n';

/** Bell, backspace, tab, line feed, vertical tab, form feed, carriage return and escape. */
const CONTROLS_OF_TEXT = new Set([7, 8, 9, 10, 11, 12, 13, 27]);
/** Compressed data has 9% of other control bytes, and text in an old encoding has none. */
const MOST_CONTROLS_IF_INVALID = 0.02;
/** Names that NULs keep apart, as find -print0 gives them, stay under this. UTF-16 has half. */
const MOST_CONTROLS_IF_VALID = 0.3;
// oxlint-disable-next-line no-control-regex
const UTF_16_RUN = /(?:[^\0]\0){4,}[^\0\s]?/g;
const LONGEST_CHARACTER_BYTES = 4;

/** Whether a piece from the middle of a stream is UTF-8. */
export function isUtf8ButForEnds(bytes: Buffer): boolean {
  const margin = LONGEST_CHARACTER_BYTES - 1;
  return isUtf8(bytes) || !bytes.toString().slice(margin, -margin).includes('\uFFFD');
}

function countControls(bytes: Buffer): number {
  return bytes.reduce((count, byte) => (byte < 32 && !CONTROLS_OF_TEXT.has(byte) ? count + 1 : count), 0);
}

/** Whether these pieces of one output are binary, taken together. */
export function isBinary(pieces: readonly Buffer[], isValidUtf8: boolean): boolean {
  const most = isValidUtf8 ? MOST_CONTROLS_IF_VALID : MOST_CONTROLS_IF_INVALID;
  return sumOf(pieces, countControls) > most * sumOf(pieces, ({ length }) => length);
}

export const describeBinary = (size: number): string =>
  `[${formatBytes(size)} of binary data, not shown. Pipe it through a program that gives text, such as file -, zcat, strings or iconv.]`;

/**
 * A text with a line break for each NUL, and two for a longer run. They part a command line's words as well as an environment's lines, so
 * it is masked in both readings. UTF-16 among other text, in which no secret would be found, is left out.
 */
export function withoutNuls(given: string, redactor: Redactor): string {
  if (!given.includes('\0')) return given;
  const text = given.replace(/\0+/g, (run) => run.slice(0, 2)).replace(UTF_16_RUN, '[UTF-16, not shown]');
  const lines = text.replaceAll('\0', '\n');
  const inWords = redactor.findInFile(text.replaceAll('\0', ' '), 'output').map(({ start, end }) => {
    const nul = text.slice(start, end).indexOf('\0');
    return { start, end: nul > 0 ? start + nul : end };
  });
  return replaceSpans(lines, mergeSpans([...inWords, ...redactor.findInFile(lines, 'output')]));
}

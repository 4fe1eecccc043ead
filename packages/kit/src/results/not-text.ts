// A program's output that is not plain UTF-8. It is described, and its encoding is never guessed.
import { isUtf8 } from 'node:buffer';
import { formatBytes } from '../text/units.ts';

export const NOT_UTF8 =
  '[This is not UTF-8: each \uFFFD stands for other bytes. If it is text, pipe it through iconv.]\n';

/** Bell, backspace, tab, line feed, vertical tab, form feed, carriage return and escape. */
const CONTROLS_OF_TEXT = new Set([7, 8, 9, 10, 11, 12, 13, 27]);
/** Compressed data has 9% of other control bytes, and text in an old encoding has none. */
const MOST_CONTROLS_IF_INVALID = 0.02;
/** Names that NULs keep apart, as find -print0 gives them, stay under this. UTF-16 has half. */
const MOST_CONTROLS_IF_VALID = 0.3;
const LONGEST_CHARACTER_BYTES = 4;

/** Whether a piece from the middle of a stream is UTF-8. */
export function isUtf8ButForEnds(bytes: Buffer): boolean {
  const margin = LONGEST_CHARACTER_BYTES - 1;
  return isUtf8(bytes) || !bytes.toString().slice(margin, -margin).includes('\uFFFD');
}

export function isBinary(bytes: Buffer, isValidUtf8: boolean): boolean {
  let controls = 0;
  for (const byte of bytes) if (byte < 32 && !CONTROLS_OF_TEXT.has(byte)) controls++;
  return controls > bytes.length * (isValidUtf8 ? MOST_CONTROLS_IF_VALID : MOST_CONTROLS_IF_INVALID);
}

export const describeBinary = (size: number): string =>
  `[${formatBytes(size)} of binary data, not shown. Pipe it through a program that gives text, such as file -, zcat, strings or iconv.]`;

export const withNulsShown = (text: string): string => text.replaceAll('\0', '␀');

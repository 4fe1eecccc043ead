import { visible } from '@bowline/kit';
import { widthOf } from './style.ts';

const PRINTABLE_ASCII = /^[ -~]*$/;
/** Node 20's segmenter copies its whole input for each character, so it is given a piece at a time. */
const PIECE_LENGTH = 256;
/** More code units than any one character has. */
export const CHARACTER_REACH = 64;

let segmenter: Intl.Segmenter | undefined;

/** The characters of a text as a person counts them: a letter and its accent are one. */
export function charactersOf(text: string): string[] {
  if (PRINTABLE_ASCII.test(text)) return text.split('');
  segmenter ??= new Intl.Segmenter();
  const characters: string[] = [];
  let at = 0;
  while (at < text.length) {
    for (const { segment, index } of segmenter.segment(text.slice(at, at + PIECE_LENGTH + CHARACTER_REACH))) {
      if (index >= PIECE_LENGTH) break;
      characters.push(segment);
      at += segment.length;
    }
  }
  return characters;
}

/** Text from anywhere, as one line whose width can be told. */
export const printable = (text: string): string => visible(text).replaceAll('\t', '    ').replaceAll('\n', ' ');

/** Breaks a line that has no colours into rows that are at most `columns` wide. */
export function splitIntoRows(line: string, columns: number): string[] {
  const rows: string[] = [];
  let row = '';
  let rowWidth = 0;
  for (const character of charactersOf(line)) {
    const width = widthOf(character);
    if (row && rowWidth + width > columns) {
      rows.push(row);
      row = '';
      rowWidth = 0;
    }
    row += character;
    rowWidth += width;
  }
  return [...rows, row];
}

/** As `splitIntoRows`, but it breaks a word only if that is longer than a row. No character is dropped. */
export function splitAtWords(line: string, columns: number): string[] {
  const rows: string[] = [];
  let row = '';
  for (const word of line.split(/(?<= )(?=[^ ])/)) {
    const isTooLong = widthOf(word) > columns;
    if (!isTooLong && widthOf(row + word) > columns) {
      rows.push(row);
      row = '';
    }
    row += word;
    if (!isTooLong) continue;
    const pieces = splitIntoRows(row, columns);
    row = pieces.pop() ?? '';
    for (const piece of pieces) rows.push(piece);
  }
  return [...rows, row];
}

/** Text from anywhere as one row, which ends in "…" if there was more. */
export function fitRow(text: string, columns: number): string {
  if (columns < 1) return '';
  // No character that a row could show has more code units than this.
  const line = printable(text.slice(0, columns * 8));
  if (widthOf(line) <= columns) return line;
  return `${columns > 2 ? splitIntoRows(line, columns - 1)[0] : ''}…`;
}

import { visible } from '@bowline/kit';
import { widthOf } from './style.ts';

const PRINTABLE_ASCII = /^[ -~]*$/;

let segmenter: Intl.Segmenter | undefined;

/** The characters of a text as a person counts them: a letter and its accent are one. */
export function charactersOf(text: string): string[] {
  if (PRINTABLE_ASCII.test(text)) return text.split('');
  segmenter ??= new Intl.Segmenter();
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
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

/** Text from anywhere as one row, which ends in "…" if there was more. */
export function fitRow(text: string, columns: number): string {
  if (columns < 1) return '';
  // No character that a row could show has more code units than this.
  const line = printable(text.slice(0, columns * 8));
  if (widthOf(line) <= columns) return line;
  return `${columns > 2 ? splitIntoRows(line, columns - 1)[0] : ''}…`;
}

// A column of passwords: in CSV, in Markdown, and in what psql and mysql print. Also a row that names one.
import { CREDENTIAL_HINT, isCredentialName } from '../judge/names.ts';
import { lineEnd, trimEnd } from '../reading/scan.ts';
import type { Span } from '../spans.ts';
import type { Candidate, Finder } from './finder.ts';

/** A line of short names with a separator between them. The lookahead passes over most lines without backtracking. */
const HEADING =
  /^(?=[\w "]{0,104}[,|\t])[ \t]{0,40}\|?(?:"?[\w ]{1,60}"?([,|\t]))(?:"?[\w ]{1,60}"?\1){0,60}(?:"?[\w ]{1,60}"?)?\r?$/gm;
/** `| Password | value |`, unless a rule below it makes it the heading. */
const NAMED_ROW =
  /^[ \t]{0,40}\| {0,80}[*`]{0,2}(\w[\w -]{0,60}?):?[*`]{0,2} {0,80}\| {0,80}`?([^\s|`]{1,500})`? {0,200}\|?\r?$(?!\r?\n[ |:]{0,40}---)/dgm;
const RULE = /^[\s|:+-]+$/;

/** A column or row named Secret gives the name of one. */
const namesCredential = (name: string): boolean => isCredentialName(name) && !/^secret$/i.test(name);

function cellsOf(text: string, start: number, separator: string): Span[] {
  const line = text.slice(start, lineEnd(text, start));
  const cell = new RegExp(`( *)(?:["\`]((?:[^"]|"")*?)["\`] *|([^${separator}]*))(?:[${separator}]|$)`, 'dy');
  const cells: Span[] = [];
  while (cell.lastIndex < line.length) {
    const indices = cell.exec(line)?.indices;
    const [from, to] = indices?.[2] ?? indices?.[3] ?? [];
    if (from === undefined || to === undefined) break;
    cells.push(trimEnd(text, { start: start + from, end: start + to }));
  }
  return cells;
}

/** The rows after a heading are those that have as many cells. */
function readTable(text: string, headingStart: number, separator: string): { found: Candidate[]; end: number } {
  const names = cellsOf(text, headingStart, separator).map(({ start, end }) => text.slice(start, end));
  const columns = [...names.entries()].filter(([, name]) => namesCredential(name));
  const found: Candidate[] = [];
  let end = lineEnd(text, headingStart);
  while (columns.length > 0 && names.length > 1 && end < text.length) {
    const start = end + (text[end] === '\r' ? 2 : 1);
    const cells = cellsOf(text, start, separator);
    const isRule = RULE.test(text.slice(start, lineEnd(text, start)));
    if (!isRule && cells.length !== names.length) break;
    end = lineEnd(text, start);
    for (const [index, name] of isRule ? [] : columns) {
      const cell = cells[index];
      if (cell) found.push({ ...cell, name, context: 'bare' });
    }
  }
  return { found, end };
}

function* namedRows(text: string): Generator<Candidate> {
  for (const row of text.matchAll(NAMED_ROW)) {
    const [, name = ''] = row;
    const [start, end] = row.indices?.[2] ?? [];
    if (start !== undefined && end !== undefined && namesCredential(name)) yield { start, end, name, context: 'bare' };
  }
}

/** Finds the cells under a heading, or beside a cell, that names a credential. */
export const tables: Finder = {
  hint: CREDENTIAL_HINT,
  *find({ text, syntax }) {
    if (syntax === 'code' || syntax === 'quoted') return;
    yield* namedRows(text);
    let readUntil = 0;
    for (const heading of text.matchAll(HEADING)) {
      // Source code lists names with a space after each comma, and one at the end of the line.
      const isList = heading[1] === ',' && /, |,\r?$/.test(heading[0]);
      if (heading.index < readUntil || isList || !CREDENTIAL_HINT.test(heading[0])) continue;
      const { found, end } = readTable(text, heading.index, heading[1] ?? ',');
      yield* found;
      readUntil = end;
    }
  },
};

// A table that fits the terminal: its cells wrap or, if even their words are too wide, each row becomes a list.
import { fairShares } from '@bowline/kit';
import type { Tokens } from 'marked';
import { widthOf, type Look, type Paint } from '../style.ts';
import { LineWrapper, widthOfWord, wordsOf, type Span } from '../wrap.ts';
import { spansOf } from './inline.ts';
import { firstBlock, inlineTokens } from './lexer.ts';

const GAP = '  ';
/** The parser fills every row up to the header's length, so more columns than this stay text. */
const MOST_COLUMNS = 50;

type Cell = Span[];
type Alignment = Tokens.Table['align'][number];

/** By the standard, a `|` ends a cell even in code, and surplus cells are dropped. Both would lose text. */
function keepingAllText(row: string, columnCount: number): string {
  const guarded = row.trim().replace(/`[^`]*`/g, (code) => code.replace(/(?<!\\)\|/g, '\\|'));
  const cells = guarded.replace(/^\||(?<!\\)\|$/g, '').split(/(?<!\\)\|/);
  const last = cells.splice(columnCount - 1).join('\\|');
  return `|${[...cells, last].join('|')} |`;
}

/** The table that these lines make, if the first two are a header and its rule. */
export function parseTable([header = '', rule = '', ...rows]: readonly string[]): Tokens.Table | undefined {
  const top = `${header.trim()}\n${rule.trim()}`;
  const empty = firstBlock(top);
  if (empty?.type !== 'table' || empty.header.length > MOST_COLUMNS) return undefined;
  const body = rows.map((row) => keepingAllText(row, empty.header.length));
  return firstBlock([top, ...body].join('\n')) as Tokens.Table;
}

const widest = (widths: readonly number[]): number => widths.reduce((most, width) => Math.max(most, width), 0);
const sumOf = (widths: readonly number[]): number => widths.reduce((sum, width) => sum + width, 0);

/** Each column gets its longest word, and a share of the room that is left. Undefined if the words do not fit. */
function columnWidths(rows: readonly Cell[][], room: number): number[] | undefined {
  const columns = (rows[0] ?? []).map((_, at) => rows.map((row) => row[at] ?? []));
  const least = columns.map((cells) => widest(cells.flatMap(wordsOf).map(widthOfWord)));
  const spare = room - sumOf(least) - GAP.length * (columns.length - 1);
  if (spare < 0) return undefined;
  const whole = columns.map((cells) => widest(cells.map((spans) => widthOfWord({ space: '', spans }))));
  const wanted = whole.map((width, at) => width - (least[at] ?? 0));
  return fairShares(wanted, spare).map((share, at) => share + (least[at] ?? 0));
}

function padded(text: string, width: number, alignment: Alignment | undefined): string {
  const spare = Math.max(width - widthOf(text), 0);
  const before = { left: 0, center: Math.floor(spare / 2), right: spare }[alignment ?? 'left'];
  return ' '.repeat(before) + text + ' '.repeat(spare - before);
}

function gridRows(row: readonly Cell[], widths: number[], alignments: Alignment[], paint: Paint): string[] {
  const cells = row.map((cell, at) => new LineWrapper(paint, widths[at] ?? 0).add(cell).split('\n'));
  const height = widest(cells.map((lines) => lines.length));
  return Array.from({ length: height }, (_, line) => {
    const parts = cells.map((lines, at) => padded(lines[line] ?? '', widths[at] ?? 0, alignments[at]));
    return parts.join(GAP).trimEnd();
  });
}

/** One line for each cell, after its heading. */
function listRows(header: readonly Cell[], row: readonly Cell[], paint: Paint, columns: number): string {
  const lines = row.map((cell, at) => {
    const spans = [...(header[at] ?? []), { text: ': ', looks: [] }, ...cell];
    return new LineWrapper(paint, columns, GAP).add(spans);
  });
  return lines.join('\n');
}

export function renderTable(table: Tokens.Table, paint: Paint, columns: number): string {
  const cellsOf = (row: Tokens.TableCell[], ...looks: Look[]): Cell[] =>
    row.map(({ text }) => spansOf(inlineTokens(text), looks));
  const header = cellsOf(table.header, 'bold');
  const body = table.rows.map((row) => cellsOf(row));
  const widths = columnWidths([header, ...body], columns);
  if (!widths) {
    const rows = body.length > 0 ? body : [header.map(() => [])];
    return rows.map((row) => listRows(header, row, paint, columns)).join('\n\n');
  }
  const rule = paint(widths.map((width) => '─'.repeat(width)).join(GAP), 'dim');
  const linesOf = (row: Cell[]): string[] => gridRows(row, widths, table.align, paint);
  return [...linesOf(header), rule, ...body.flatMap(linesOf)].join('\n');
}

// AsciiDoc's tables usually have one cell a line, where the redactor cannot see which column or row a cell is in.
import { splitLines, type Redact } from '../outline.ts';

const TABLE_DELIMITER = /^\|={3,}\s*$/;
/** The part of a cell that is on its first line. */
const CELL = /(?<!\\)\|((?:\\\||[^|])*)/g;
/** What stands before a cell's bar: `2+` spans columns, `.2+` spans rows, and `2*` repeats the cell. */
const SPAN = /(?:^|\s)(\d{1,2})?(?:\.(\d{1,2}))?[+*][<^>.]{0,3}[a-z]?$/;
/** Spaces, and the marks of bold and of code. */
const AROUND_TEXT = ' \t*`';

interface Cell {
  /** The index of its line, and where its text starts there. */
  line: number;
  start: number;
  text: string;
  /** How many columns and rows it fills. */
  width: number;
  height: number;
}

function cellsIn(text: string, line: number): Cell[] {
  return Array.from(text.matchAll(CELL), ({ 1: content = '', index }) => {
    let from = 0;
    let to = content.length;
    while (from < to && AROUND_TEXT.includes(content.charAt(from))) from++;
    while (from < to && AROUND_TEXT.includes(content.charAt(to - 1))) to--;
    const [, width, height] = SPAN.exec(text.slice(Math.max(index - 12, 0), index)) ?? [];
    const size = { width: Number(width) || 1, height: Number(height) || 1 };
    return { line, start: index + 1 + from, text: content.slice(from, to), ...size };
  });
}

/** From `[cols=2]`, `[cols="1,3"]` or `[cols="2*,1"]`. */
function declaredColumns(attributes: string): number | undefined {
  const [, quoted, bare] = /^\[.*\bcols=(?:"([^"]*)"|([^,\]]*))/.exec(attributes) ?? [];
  const written = quoted ?? bare;
  if (written === undefined) return undefined;
  if (/^\d+$/.test(written)) return Number(written);
  return written.split(/[,;]/).reduce((count, column) => count + Number(/^\s*(\d+)\*/.exec(column)?.[1] ?? 1), 0);
}

/** Where each cell goes, counted along the rows. It passes over the places that a cell above or before it fills. */
function placesOf(cells: readonly Cell[], columns: number): number[] {
  /** For each column, the first row that is free. */
  const freeFrom = new Map<number, number>();
  let place = 0;
  return cells.map(({ width, height }) => {
    while ((freeFrom.get(place % columns) ?? 0) > Math.floor(place / columns)) place++;
    const own = place;
    while (place < own + width) {
      freeFrom.set(place % columns, Math.floor(place / columns) + height);
      place++;
    }
    return own;
  });
}

/** Shows the redactor the table with one row a line, and masks in `lines` the cells that it masks there. */
function maskTable(lines: string[], cells: readonly Cell[], columns: number, redact: Redact): void {
  const places = placesOf(cells, columns);
  const shown = Array.from({ length: (places.at(-1) ?? -1) + 1 }, () => '');
  for (const [index, { text }] of cells.entries()) shown[places[index] ?? 0] = text.replaceAll('\\|', '¦');
  const rows: string[] = [];
  for (let first = 0; first < shown.length; first += columns)
    rows.push(`| ${shown.slice(first, first + columns).join(' | ')} |`);
  const maskedRows = splitLines(redact(rows.join('\n'))).map((row) => row.split('|').slice(1, -1));

  // From the end, so that a mask does not move the cells that are still to come.
  for (const [index, { line, start, text }] of [...cells.entries()].reverse()) {
    const place = places[index] ?? 0;
    const masked = maskedRows[Math.floor(place / columns)]?.[place % columns]?.trim();
    if (masked === undefined || masked === shown[place]) continue;
    const whole = lines[line] ?? '';
    lines[line] = whole.slice(0, start) + masked + whole.slice(start + text.length);
  }
}

/** Masks the cells that a table's heading or row names as credentials. The layout stays as it is. */
export function maskTableCells(document: string, redact: Redact): string {
  const lines = splitLines(document);
  let cells: Cell[] | undefined;
  let columns: number | undefined;
  for (const [index, line] of lines.entries()) {
    if (!TABLE_DELIMITER.test(line)) {
      if (cells) for (const cell of cellsIn(line, index)) cells.push(cell);
      else if (line.startsWith('[')) columns = declaredColumns(line) ?? columns;
    } else if (!cells) {
      cells = [];
    } else {
      // If none are declared, the first line has a cell for each column.
      const firstLine = cells[0]?.line;
      columns ||= cells.filter((cell) => cell.line === firstLine).reduce((sum, { width }) => sum + width, 0);
      maskTable(lines, cells, columns, redact);
      cells = undefined;
      columns = undefined;
    }
  }
  return lines.join('\n');
}

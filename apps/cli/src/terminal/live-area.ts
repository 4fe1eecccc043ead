import { stripVTControlCharacters } from 'node:util';
import { splitIntoRows } from './rows.ts';
import { isLive, screenOf, widthOf } from './style.ts';

const CLEAR_ROW = '\r\x1b[K';
const CLEAR_BELOW = '\x1b[J';
const CLEAR_SCREEN = '\x1b[H\x1b[2J';

export interface Size {
  columns: number;
  rows: number;
}

export interface Position {
  row: number;
  column: number;
}

/** Rows of the screen, which must be safe for a terminal. Without a `cursor`, it stands at their end. */
export interface Frame {
  rows: string[];
  cursor?: Position;
}

const up = (rows: number): string => (rows > 0 ? `\x1b[${rows}A` : '');
const toColumn = (column: number): string => (column > 0 ? `\r\x1b[${column}C` : '\r');

/**
 * The bottom of the terminal, which is redrawn: what is under way, and below it what is being typed. All other output
 * goes above it, and stays in the terminal's own scrollback.
 */
class LiveArea {
  activity: (room: Size) => string[] = () => [];
  input: (room: Size) => Frame = () => ({ rows: [] });
  #drawn: string[] = [];
  #cursor: Position = { row: 0, column: 0 };
  /** The last line of output, if it has not ended yet. The area then starts on the row below. */
  #openLine = '';
  #isDue = false;

  constructor() {
    process.stderr.on('resize', () => {
      this.#erase();
      this.draw();
    });
  }

  /** Writes above the area. The text must already be safe for a terminal. */
  write(stream: NodeJS.WriteStream, text: string): void {
    if (text === '') return;
    const kept = stream === process.stderr ? this.#drawnStartOf(text) : '';
    if (kept) this.#drawn = [];
    else this.#erase();
    // A message for the person must not go on in the middle of the model's sentence.
    const breaksIn = stream === process.stderr && this.#openLine !== '';
    stream.write((breaksIn ? '\n' : '') + text.slice(kept.length));
    if (stream.isTTY) {
      const lastBreak = text.lastIndexOf('\n');
      this.#openLine = lastBreak < 0 ? this.#openLine + text : text.slice(lastBreak + 1);
    }
    this.drawSoon();
  }

  /** A line that has just been entered is on the screen already, and need not be written again. */
  #drawnStartOf(text: string): string {
    const drawn = this.#drawn.join('\n');
    const { row, column } = this.#cursor;
    const isAtItsEnd = row === this.#drawn.length - 1 && column === widthOf(this.#drawn[row] ?? '');
    return isAtItsEnd && !this.#openLine && text.startsWith(drawn) ? drawn : '';
  }

  /** Draws once for all the changes that are being made, such as for keys that arrive together. */
  drawSoon(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    queueMicrotask(() => {
      this.#isDue = false;
      this.draw();
    });
  }

  draw(): void {
    if (!process.stderr.isTTY) return;
    const screen = screenOf(process.stderr);
    // Terminals differ in where the cursor is after the last column, so that one stays empty.
    const room = { columns: Math.max(screen.columns - 1, 1), rows: Math.max(screen.rows - 1, 1) };
    const input = this.input(room);
    if (!isLive(process.stderr)) return this.#drawPlainly(input);

    const activity = this.activity(room).slice(0, Math.max(room.rows - input.rows.length, 0));
    const rows = [...activity, ...input.rows];
    if (rows.length === 0) return this.#erase();
    const end = { row: rows.length - 1, column: widthOf(rows.at(-1) ?? '') };
    const cursor = input.cursor ? { ...input.cursor, row: activity.length + input.cursor.row } : end;
    const codes = this.#codesToDraw(rows) + this.#codesToMove(cursor);
    if (codes) process.stderr.write(codes);
  }

  clearScreen(): void {
    if (!isLive(process.stderr)) return;
    process.stderr.write(CLEAR_SCREEN);
    this.#drawn = [];
    this.#openLine = '';
    this.draw();
  }

  /** Rewrites only the rows that differ, and only adds to a row that has grown, so that nothing flickers. */
  #codesToDraw(rows: string[]): string {
    let codes = '';
    if (this.#drawn.length === 0) {
      if (this.#openLine) codes += '\n';
      this.#cursor = { row: 0, column: 0 };
    }
    for (const [at, row] of rows.entries()) {
      const old = this.#drawn[at] ?? '';
      if (row === old) continue;
      if (row.startsWith(old)) codes += this.#codesToMove({ row: at, column: widthOf(old) }) + row.slice(old.length);
      else codes += this.#codesToMove({ row: at, column: this.#cursor.column }) + CLEAR_ROW + row;
      this.#cursor = { row: at, column: widthOf(row) };
    }
    if (rows.length < this.#drawn.length) codes += this.#codesToMove({ row: rows.length, column: 0 }) + CLEAR_BELOW;
    this.#drawn = rows;
    return codes;
  }

  #codesToMove(to: Position): string {
    const from = this.#cursor;
    this.#cursor = to;
    // Unlike the code for "down", a line feed scrolls at the bottom of the screen.
    if (to.row > from.row) return '\n'.repeat(to.row - from.row) + (to.column > 0 ? toColumn(to.column) : '');
    return up(from.row - to.row) + (to.column === from.column ? '' : toColumn(to.column));
  }

  /** A dumb terminal can only return to the start of its line, so it gets the cursor's row alone. */
  #drawPlainly({ rows, cursor }: Frame): void {
    const row = (cursor && !this.#openLine && rows[cursor.row]) || '';
    if (!row.startsWith(this.#drawn[0] ?? '')) this.#erase();
    process.stderr.write(row.slice(this.#drawn[0]?.length));
    this.#drawn = row ? [row] : [];
    this.#cursor = { row: 0, column: widthOf(row) };
  }

  #erase(): void {
    const drawn = this.#drawn;
    if (drawn.length === 0) return;
    this.#drawn = [];
    if (!isLive(process.stderr)) {
      process.stderr.write(`\r${' '.repeat(this.#cursor.column)}\r`);
      return;
    }
    // A terminal that has been made narrower has wrapped the rows anew.
    const { columns } = screenOf(process.stderr);
    const above = drawn.slice(0, this.#cursor.row).flatMap((row) => wrappedByTerminal(row, columns));
    const cursorRow = wrappedByTerminal(drawn[this.#cursor.row] ?? '', columns);
    const rowsUp = above.length + Math.min(Math.floor(this.#cursor.column / columns), cursorRow.length - 1);
    process.stderr.write(`${up(rowsUp)}\r${CLEAR_BELOW}${this.#codesToResumeLine(columns)}`);
  }

  #codesToResumeLine(columns: number): string {
    if (!this.#openLine) return '';
    const lastRow = wrappedByTerminal(this.#openLine, columns).at(-1) ?? '';
    const column = widthOf(lastRow);
    return column < columns ? up(1) + toColumn(column) : '';
  }
}

/** The rows that a line takes when the terminal wraps it. Its tab stops are eight columns apart. */
function wrappedByTerminal(line: string, columns: number): string[] {
  const [first = '', ...afterTabs] = stripVTControlCharacters(line).split('\t');
  let spaced = first;
  for (const part of afterTabs) spaced += ' '.repeat(8 - ((widthOf(spaced) % columns) % 8)) + part;
  return splitIntoRows(spaced, columns);
}

export const liveArea = new LiveArea();

// Where a draft's characters stand on the screen.
import type { Frame, Position, Size } from '../live-area.ts';
import { charactersOf, printable } from '../rows.ts';
import { widthOf } from '../style.ts';
import type { Draft } from './edit.ts';

/** Before each row but the first. */
const INDENT = '  ';

interface Cell {
  /** Where its character starts in the text. */
  index: number;
  shown: string;
  width: number;
}

interface Row {
  /** The prompt, or the indent. */
  lead: string;
  /** The last row of a line ends in an empty cell, for the cursor. */
  cells: Cell[];
}

const widthOfCells = (cells: Cell[]): number => cells.reduce((sum, cell) => sum + cell.width, 0);

/** Wraps at spaces, and within a word only if it is longer than a row. */
function wrap(text: string, prompt: string, columns: number): Row[] {
  const rows: Row[] = [];
  let row: Row = { lead: prompt, cells: [] };
  let used = 0;
  let index = 0;
  function startRow(cells: Cell[]): void {
    row = { lead: rows.length === 0 ? prompt : INDENT, cells };
    rows.push(row);
    used = widthOf(row.lead) + widthOfCells(cells);
  }

  for (const line of text.split('\n')) {
    startRow([]);
    for (const character of charactersOf(line)) {
      const shown = printable(character);
      const width = widthOf(shown);
      while (used + width > columns && row.cells.length > 0) {
        const wordStart = row.cells.findLastIndex((cell) => cell.shown === ' ') + 1;
        startRow(wordStart > 0 ? row.cells.splice(wordStart) : []);
      }
      row.cells.push({ index, shown, width });
      used += width;
      index += character.length;
    }
    row.cells.push({ index, shown: '', width: 0 });
    index += '\n'.length;
  }
  return rows;
}

function positionOf(cursor: number, rows: Row[]): Position {
  const at = rows.findLastIndex(({ cells }) => cells.some((cell) => cell.index <= cursor));
  const { lead = '', cells = [] } = rows[at] ?? {};
  return { row: at, column: widthOf(lead) + widthOfCells(cells.filter((cell) => cell.index < cursor)) };
}

/** Draws a draft after its prompt, which must leave room on its row. Of a tall one, it shows the part at the cursor. */
export function drawDraft(draft: Draft, prompt: string, room: Size): Required<Frame> {
  const rows = wrap(draft.text, prompt, room.columns);
  const { row, column } = positionOf(draft.cursor, rows);
  const height = Math.max(room.rows, 1);
  const first = Math.max(row + 1 - height, 0);
  const shown = rows.slice(first, first + height);
  return {
    rows: shown.map(({ lead, cells }) => lead + cells.map((cell) => cell.shown).join('')),
    cursor: { row: row - first, column },
  };
}

/** Moves the cursor a row up (-1) or down (1). It gives `undefined` if there is no such row. */
export function moveByRow(draft: Draft, step: -1 | 1, prompt: string, columns: number): Draft | undefined {
  const rows = wrap(draft.text, prompt, columns);
  const from = positionOf(draft.cursor, rows);
  const target = rows[from.row + step];
  if (!target) return undefined;
  let column = widthOf(target.lead);
  let { cursor } = draft;
  for (const cell of target.cells) {
    cursor = cell.index;
    column += cell.width;
    if (column > from.column) break;
  }
  return { ...draft, cursor };
}

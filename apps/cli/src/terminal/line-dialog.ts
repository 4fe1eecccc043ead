import { stripVTControlCharacters } from 'node:util';
import { draftOf, edit } from './editor/edit.ts';
import { drawDraft } from './editor/layout.ts';
import type { Dialog } from './keyboard.ts';
import { printable, splitIntoRows } from './rows.ts';
import { paint, widthOf } from './style.ts';

/** An answer starts on the prompt's row only if this many columns are left there. */
const LEAST_ROOM = 4;

/** Reads one line after a prompt, which must be safe for a terminal. Ctrl-D on an empty line gives no result. */
export function lineDialog(prompt: string): Dialog<string> {
  const title = stripVTControlCharacters(prompt);
  let draft = draftOf('');
  return {
    title,
    press(key) {
      if (key.name === 'enter' || key.name === 'new-line') return { result: draft.text };
      if (key.name === 'ctrl-d' && draft.text === '') return { result: undefined };
      draft = edit(draft, key);
      return undefined;
    },
    draw(room) {
      const width = Math.max(room.columns - LEAST_ROOM, 1);
      if (widthOf(prompt) <= width && !/[\n\t]/.test(prompt)) return drawDraft(draft, prompt, room);
      const promptRows = title.split('\n').flatMap((line) => splitIntoRows(printable(line), width));
      const above = promptRows.slice(-room.rows).map((row) => paint(row, 'bold'));
      const last = above.pop() ?? '';
      const { rows, cursor } = drawDraft(draft, last, { ...room, rows: room.rows - above.length });
      return { rows: [...above, ...rows], cursor: { ...cursor, row: above.length + cursor.row } };
    },
    summary: () => prompt + printable(draft.text),
  };
}

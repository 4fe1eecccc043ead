import { stripVTControlCharacters } from 'node:util';
import { draftOf, edit } from './editor/edit.ts';
import { drawDraft } from './editor/layout.ts';
import type { Dialog } from './keyboard.ts';
import { printable } from './rows.ts';
import { isLive, paint, widthOf } from './style.ts';

/** An answer starts on the prompt's row only if this many columns are left there. */
const LEAST_ROOM = 4;

function wrapPrompt(prompt: string, columns: number): string[] {
  if (widthOf(prompt) <= columns && !/[\n\t]/.test(prompt)) return [prompt];
  const text = stripVTControlCharacters(prompt);
  const { rows } = drawDraft(draftOf(text), '', { columns, rows: Infinity });
  return rows.map((row) => paint(row, 'bold'));
}

/** Reads one line after a prompt, which must be safe for a terminal. Ctrl-D on an empty line gives no result. */
export function lineDialog(prompt: string): Dialog<string> {
  let draft = draftOf('');
  let promptRows = [prompt];
  return {
    title: stripVTControlCharacters(prompt),
    press(key) {
      if (key.name === 'enter') return { result: draft.text };
      if (key.name === 'ctrl-d' && draft.text === '') return { result: undefined };
      draft = edit(draft, key);
      return undefined;
    },
    draw(room) {
      // A dumb terminal is shown only the cursor's row, so the whole prompt stays on that, and the terminal wraps it.
      if (!isLive(process.stderr)) return drawDraft(draft, prompt, { ...room, columns: Infinity });
      promptRows = wrapPrompt(prompt, Math.max(room.columns - LEAST_ROOM, 1));
      const above = promptRows.slice(-room.rows);
      const last = above.pop() ?? '';
      const { rows, cursor } = drawDraft(draft, last, { ...room, rows: room.rows - above.length });
      return { rows: [...above, ...rows], cursor: { ...cursor, row: above.length + cursor.row } };
    },
    summary: () => promptRows.join('\n') + printable(draft.text),
  };
}

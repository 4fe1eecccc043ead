import { draftOf, edit } from './editor/edit.ts';
import { drawDraft } from './editor/layout.ts';
import type { Dialog } from './keyboard.ts';
import type { Key } from './keys.ts';
import type { Frame, Size } from './live-area.ts';
import { fitRow, printable } from './rows.ts';
import { paint, widthOf } from './style.ts';

/** One row of a list to pick from. Its texts may come from anywhere: they are shown as plain text, on one line. */
export interface Choice<Value> {
  label: string;
  /** Stands dimmed after the label. */
  hint?: string | undefined;
  value: Value;
}

const MOST_ROWS = 10;
const STEPS: Record<string, number> = {
  up: -1,
  'ctrl-p': -1,
  'shift-tab': -1,
  down: 1,
  'ctrl-n': 1,
  tab: 1,
  pageup: -MOST_ROWS,
  pagedown: MOST_ROWS,
};

/** A list to pick from with the arrow keys. What is typed filters it. */
export class Picker<Value> implements Dialog<Choice<Value>> {
  readonly title: string;
  readonly #choices: readonly Choice<Value>[];
  #filter = draftOf('');
  #matching: readonly Choice<Value>[];
  #selected = 0;
  #firstShown = 0;

  constructor(title: string, choices: readonly Choice<Value>[]) {
    this.title = printable(title);
    this.#choices = choices;
    this.#matching = choices;
  }

  press(key: Key): { result: Choice<Value> | undefined } | undefined {
    const step = STEPS[key.name];
    if (key.name === 'enter') {
      const result = this.#matching[this.#selected];
      return result && { result };
    }
    if (key.name === 'ctrl-d' && this.#filter.text === '') return { result: undefined };
    if (step) this.#selected = Math.max(Math.min(this.#selected + step, this.#matching.length - 1), 0);
    else this.#editFilter(key);
    return undefined;
  }

  #editFilter(key: Key): void {
    const before = this.#filter.text;
    this.#filter = edit(this.#filter, key);
    if (this.#filter.text === before) return;
    const words = this.#filter.text.toLowerCase().split(' ');
    this.#matching = this.#choices.filter(({ label, hint = '' }) => {
      const text = `${label} ${hint}`.toLowerCase();
      return words.every((word) => text.includes(word));
    });
    this.#selected = 0;
  }

  draw(room: Size): Frame {
    const { columns } = room;
    const height = Math.max(Math.min(MOST_ROWS, room.rows - 3), 1);
    // The list scrolls only as far as it must to show the selected row.
    this.#firstShown = Math.min(Math.max(this.#firstShown, this.#selected + 1 - height), this.#selected);
    const shown = this.#matching.slice(this.#firstShown, this.#firstShown + height);
    const list = shown.map((choice, at) => drawChoice(choice, this.#firstShown + at === this.#selected, columns));

    const count = this.#matching.length;
    const place = count === 0 ? 'Nothing matches' : `${this.#selected + 1} of ${count}`;
    const help = paint(fitRow(`${place} · ↑↓: move · Enter: pick · Esc: cancel`, columns), 'dim');
    const filter = drawDraft(this.#filter, paint('Filter: ', 'dim'), { columns, rows: 1 });
    const rows = [paint(fitRow(this.title, columns), 'bold'), ...list, help, ...filter.rows].slice(-room.rows);
    return { rows, cursor: { row: rows.length - 1, column: filter.cursor.column } };
  }

  summary(picked: Choice<Value> | undefined): string {
    return `${paint(this.title, 'bold')} ${picked ? printable(picked.label) : paint('(none)', 'dim')}`;
  }
}

function drawChoice({ label, hint }: Choice<unknown>, isSelected: boolean, columns: number): string {
  const row = fitRow(`${isSelected ? '❯' : ' '} ${label}`, columns);
  const after = hint ? fitRow(`  ${hint}`, columns - widthOf(row)) : '';
  return (isSelected ? paint(row, 'cyan', 'bold') : row) + paint(after, 'dim');
}

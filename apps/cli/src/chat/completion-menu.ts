import type { Size } from '../terminal/live-area.ts';
import { fitRow } from '../terminal/rows.ts';
import { paint } from '../terminal/style.ts';

const MOST_ROWS = 8;

export interface Completion {
  /** Takes the place of all that stands before the cursor. */
  text: string;
  label: string;
}

/** Gives the ways to go on from what stands before the cursor. */
export type Completer = (typed: string) => Promise<Completion[]>;

/** The longest text that all of these start with. */
function commonStart([first = '', ...others]: string[]): string {
  let common = '';
  for (const character of first) {
    if (!others.every((other) => other.startsWith(character, common.length))) break;
    common += character;
  }
  return common;
}

/** The list under the editor, when Tab finds several ways to go on. */
export class CompletionMenu {
  /** As far as the completions agree. */
  readonly common: string;
  readonly #completions: Completion[];
  #selected: number | undefined;

  constructor(completions: Completion[]) {
    this.#completions = completions;
    this.common = commonStart(completions.map(({ text }) => text));
  }

  get hasSelection(): boolean {
    return this.#selected !== undefined;
  }

  /** Selects the next or the previous completion, and gives its text. */
  select(step: -1 | 1): string {
    const count = this.#completions.length;
    const from = this.#selected ?? (step > 0 ? -1 : 0);
    this.#selected = (from + step + count) % count;
    return this.#completions[this.#selected]?.text ?? '';
  }

  draw({ columns, rows }: Size): string[] {
    const height = Math.max(Math.min(MOST_ROWS, rows - 1), 0);
    const first = Math.max((this.#selected ?? 0) + 1 - height, 0);
    const list = this.#completions.slice(first, first + height).map(({ label }, at) => {
      const isSelected = first + at === this.#selected;
      return isSelected ? paint(fitRow(`❯ ${label}`, columns), 'cyan') : paint(fitRow(`  ${label}`, columns), 'dim');
    });
    const more = this.#completions.length - first - list.length;
    return more > 0 && height > 0 ? [...list, paint(fitRow(`  … ${more} more`, columns), 'dim')] : list;
  }
}

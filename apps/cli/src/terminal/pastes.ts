import { plural } from '@bowline/kit';

const LONGEST_INLINE_PASTE = 1000;
export const PASTE_MARK = /\[paste (\d+): \d+ lines?\]/g;

/** Keeps the pastes that are too long for the editor, where a mark stands for each. */
export class Pastes {
  readonly #kept: string[] = [];

  /** What goes into the editor for a paste: the text itself, or its mark. */
  add(text: string): string {
    const fitsInLine = text.length <= LONGEST_INLINE_PASTE && !/[\p{Cc}\p{Cf}]/u.test(text);
    if (fitsInLine) return text;
    this.#kept.push(text);
    return `[paste ${this.#kept.length}: ${plural(text.split('\n').length, 'line')}]`;
  }

  /** Puts each paste back in place of its mark. */
  expand(text: string): string {
    return text.replace(PASTE_MARK, (mark, number: string) => this.#kept[Number(number) - 1] ?? mark);
  }
}

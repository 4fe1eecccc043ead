import { widthOf, type Look, type Paint } from './style.ts';

/** Chinese and Japanese have no spaces, and a row may end after any of their characters. */
export const IDEOGRAPH = /[\u2e80-\u9fff\uff00-\uff60]/;
const WORD_OR_SPACE = new RegExp(`([ \\t]+)|(?<=${IDEOGRAPH.source})`);

/** A piece of a line, with one look. */
export interface Span {
  text: string;
  looks: readonly Look[];
  /** It is to be copied, as a command is, and so must not gain a line end. */
  isWhole?: boolean;
}

/** What must stay on one row, and the space before it. */
interface Word {
  space: string;
  spans: Span[];
}

export function wordsOf(spans: readonly Span[]): Word[] {
  let word: Word = { space: '', spans: [] };
  const words = [word];
  const begin = (space: string): void => {
    if (word.spans.length > 0) {
      word = { space: '', spans: [] };
      words.push(word);
    }
    word.space += space.replaceAll('\t', ' ');
  };
  for (const span of spans) {
    const parts = span.isWhole ? [span.text] : span.text.split(WORD_OR_SPACE).filter(Boolean);
    for (const text of parts) {
      if (!span.isWhole && /^[ \t]/.test(text)) {
        begin(text);
        continue;
      }
      word.spans.push({ ...span, text });
      if (!span.isWhole && IDEOGRAPH.test(text.slice(-1))) begin('');
    }
  }
  return words;
}

export const widthOfWord = ({ spans }: Word): number => widthOf(spans.map(({ text }) => text).join(''));

/**
 * Wraps one line at its words, while the line is still arriving. A word that is wider than the screen is left to the
 * terminal, whose own wrapping does not show in a copy.
 */
export class LineWrapper {
  readonly #paint: Paint;
  readonly #columns: number;
  readonly #margin: string;
  #column: number;
  #space = '';
  #mayBreak = false;

  /** `margin` begins each further row. The caller begins the first with something as wide. */
  constructor(paint: Paint, columns: number, margin = '') {
    this.#paint = paint;
    this.#columns = columns;
    this.#margin = margin;
    this.#column = widthOf(margin);
  }

  add(spans: readonly Span[]): string {
    return wordsOf(spans)
      .map((word) => this.#place(word))
      .join('');
  }

  #place(word: Word): string {
    this.#space += word.space;
    const last = word.spans.at(-1);
    if (!last) return '';

    const width = widthOfWord(word);
    const marginWidth = widthOf(this.#margin);
    const isAtBreak = this.#column > marginWidth && (this.#space !== '' || this.#mayBreak);
    let gap = this.#space;
    this.#column += gap.length + width;
    if (isAtBreak && this.#column > this.#columns) {
      gap = `\n${this.#margin}`;
      this.#column = marginWidth + width;
    }
    this.#space = '';
    this.#mayBreak = IDEOGRAPH.test(last.text.slice(-1));
    return gap + word.spans.map(({ text, looks }) => this.#paint(text, ...looks)).join('');
  }
}

import { visible } from '@bowline/kit';
import { widthOf, type Look, type Paint } from './style.ts';

const INLINE_MARK = /(`|(?<![/*])\*\*(?![/*]))/;
const TABLE_RULE = /^[\s|:-]+$/;

/** Styles and wraps Markdown as it streams, holding back only the word, or the table, that is being written. */
export class MarkdownStream {
  readonly #paint: Paint;
  readonly #columns: number;
  #unfinished = '';
  #table = '';
  #line: 'new' | 'text' | 'heading' | 'fence' | 'row' = 'new';
  #column = 0;
  /** Of a wrapped line, so that it stands under its list item. */
  #hang = 0;
  #inFence = false;
  #inCode = false;
  #inBold = false;

  constructor(paint: Paint, columns: number) {
    this.#paint = paint;
    this.#columns = columns;
  }

  push(text: string): string {
    const words = (this.#unfinished + text.replaceAll('\r', '')).split(/(?<=\s)/);
    // Chinese and Japanese have no spaces to wait for.
    this.#unfinished = /[\s\u2e80-\uffff]$/.test(words.at(-1) ?? '') ? '' : (words.pop() ?? '');
    return words.map((word) => this.#render(word)).join('');
  }

  /** What was held back. */
  flush(): string {
    const rest = this.#unfinished;
    this.#unfinished = '';
    return (rest && this.#render(rest)) + this.#endTable();
  }

  #render(piece: string): string {
    const word = visible(piece.trimEnd());
    const space = visible(piece.slice(piece.trimEnd().length));
    const opensLine = this.#line === 'new' && word !== '';
    if (opensLine)
      this.#line = word.startsWith('```') ? 'fence' : word.startsWith('|') && !this.#inFence ? 'row' : 'text';
    if (opensLine && this.#line === 'fence') this.#inFence = !this.#inFence;

    let shown = '';
    if (this.#line === 'row') this.#table += word + space;
    else shown = this.#endTable() + this.#word(word, space, opensLine);
    if (space === '\n')
      [this.#line, this.#column, this.#hang, this.#inCode, this.#inBold] = ['new', 0, 0, false, false];
    return shown;
  }

  #word(word: string, space: string, opensLine: boolean): string {
    if (this.#line === 'fence') return this.#paint(word, 'dim') + space;
    if (this.#inFence) return this.#paint(word, 'cyan') + space;
    if (opensLine && space === ' ' && /^#{1,6}$/.test(word)) return ((this.#line = 'heading'), '');
    const opensItem = opensLine && space === ' ' && /^(?:[-*]|\d+\.)$/.test(word);
    // A command that is to be copied must not gain a line end.
    const mayBreak = !this.#inCode && this.#column > this.#hang;
    const styled = opensItem ? word.replace(/^[-*]$/, '•') : this.#inline(word);
    const breaks = mayBreak && word !== '' && this.#column + widthOf(styled) >= this.#columns;
    this.#column = (breaks ? this.#hang : this.#column) + widthOf(styled) + space.length;
    if (opensItem) this.#hang = this.#column;
    return (breaks ? `\n${' '.repeat(this.#hang)}` : '') + styled + space;
  }

  #inline(word: string): string {
    let shown = '';
    for (const part of word.split(INLINE_MARK)) {
      if (part === '`') this.#inCode = !this.#inCode;
      else if (part === '**' && !this.#inCode) this.#inBold = !this.#inBold;
      else {
        const bold: Look[] = this.#inBold || this.#line === 'heading' ? ['bold'] : [];
        shown += this.#paint(part, ...bold, ...(this.#inCode ? (['cyan'] as const) : []));
      }
    }
    return shown;
  }

  #endTable(): string {
    if (!this.#table) return '';
    const lines = this.#table.split('\n').filter((line) => line && !TABLE_RULE.test(line));
    const end = this.#table.endsWith('\n') ? '\n' : '';
    this.#table = '';
    const cellsOf = (line: string): string[] => line.replace(/^\||\|\s*$/g, '').split(/(?<!\\)\|/);
    const rows = lines.map((line) => cellsOf(line).map((cell) => this.#inline(cell.trim())));
    const widths: number[] = [];
    for (const row of rows) row.forEach((cell, at) => (widths[at] = Math.max(widths[at] ?? 0, widthOf(cell))));
    const padded = (cell: string, at: number): string => cell + ' '.repeat((widths[at] ?? 0) - widthOf(cell));
    const [head = '', ...body] = rows.map((row) => row.map(padded).join('  ').trimEnd());
    return [this.#paint(head, 'bold'), ...body].join('\n') + end;
  }
}

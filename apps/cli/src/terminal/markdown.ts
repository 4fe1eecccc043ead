import { visible } from '@bowline/kit';
import type { Look, Paint } from './style.ts';

/** Styles Markdown as it streams, holding back at most the word that is being written. */
export class MarkdownStream {
  readonly #paint: Paint;
  #unfinished = '';
  #startsLine = true;
  #line: 'text' | 'heading' | 'fence' = 'text';
  #inFence = false;
  #inCode = false;
  #inBold = false;

  constructor(paint: Paint) {
    this.#paint = paint;
  }

  push(text: string): string {
    const words = (this.#unfinished + text).split(/(?<=\s)/);
    // Chinese and Japanese have no spaces to wait for.
    this.#unfinished = /[!-~]$/.test(words.at(-1) ?? '') ? (words.pop() ?? '') : '';
    return words.map((word) => this.#render(word)).join('');
  }

  /** What was held back. */
  flush(): string {
    const rest = this.#unfinished;
    this.#unfinished = '';
    return this.#render(rest);
  }

  #render(piece: string): string {
    const word = visible(piece.trimEnd());
    const space = visible(piece.slice(piece.trimEnd().length).replace('\r', ''));
    const opensLine = this.#startsLine && word !== '';
    if (opensLine) this.#startsLine = false;
    let shown: string;
    if (opensLine && word.startsWith('```')) [this.#inFence, this.#line] = [!this.#inFence, 'fence'];
    if (this.#line === 'fence') shown = this.#paint(word, 'dim') + space;
    else if (this.#inFence) shown = this.#paint(word, 'cyan') + space;
    else if (opensLine && space === ' ' && /^#{1,6}$/.test(word)) [shown, this.#line] = ['', 'heading'];
    else if (opensLine && space === ' ' && /^[-*]$/.test(word)) shown = '• ';
    else shown = this.#inline(word) + space;
    if (space === '\n') [this.#startsLine, this.#line, this.#inCode, this.#inBold] = [true, 'text', false, false];
    return shown;
  }

  #inline(word: string): string {
    let shown = '';
    for (const part of word.split(/(`|(?<![/*])\*\*(?![/*]))/)) {
      if (part === '`') this.#inCode = !this.#inCode;
      else if (part === '**' && !this.#inCode) this.#inBold = !this.#inBold;
      else {
        const bold: Look[] = this.#inBold || this.#line === 'heading' ? ['bold'] : [];
        shown += this.#paint(part, ...bold, ...(this.#inCode ? (['cyan'] as const) : []));
      }
    }
    return shown;
  }
}

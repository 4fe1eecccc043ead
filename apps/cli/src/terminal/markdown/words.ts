import { IDEOGRAPH } from '../wrap.ts';
import { MOST_INLINE_CHARACTERS } from './lexer.ts';

const HIGH_SURROGATE = /[\ud800-\udbff]/;

/** Cuts a stream into words, each with the space or line end after it. The cuts do not depend on how the text arrives. */
export class WordSplitter {
  #word = '';

  /** Gives the words that this text completes. */
  push(text: string): string[] {
    const words: string[] = [];
    for (const unit of text.replaceAll('\r', '').split('')) {
      this.#word += unit;
      const isTooLong = this.#word.length >= MOST_INLINE_CHARACTERS && !HIGH_SURROGATE.test(unit);
      if (unit === ' ' || unit === '\n' || IDEOGRAPH.test(unit) || isTooLong) words.push(this.end());
    }
    return words;
  }

  /** Gives the word that was begun. */
  end(): string {
    const word = this.#word;
    this.#word = '';
    return word;
  }
}

export function splitWords(text: string): string[] {
  const splitter = new WordSplitter();
  return [...splitter.push(text), splitter.end()];
}

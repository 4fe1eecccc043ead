import type { MarkedToken } from 'marked';
import type { Look } from '../style.ts';
import type { LineWrapper } from '../wrap.ts';
import { spansOf } from './inline.ts';
import { inlineTokens, MOST_INLINE_CHARACTERS } from './lexer.ts';

/** A mark that a later word may close: of code, of a link, or of emphasis. */
const OPEN_MARK = /`|\[[^[\]]*$|\]\(|(?<![\w*/.~-])(?:[*_]{1,3}|~~)[^\s*_]/;
const CLOSING_MARK = /[`*_~\])]/;
/** Each try parses all the words that wait, so their number is limited. */
const MOST_TRIES = 12;

function hasOpenMark(tokens: readonly MarkedToken[]): boolean {
  const unparsed = tokens.map(({ type, raw }) => (type === 'text' ? raw : '…'));
  return OPEN_MARK.test(unparsed.join(''));
}

/** The text of one line, shown word by word. The words after an opening mark wait for the closing one. */
export class ProseLine {
  readonly #wrapper: LineWrapper;
  readonly #looks: readonly Look[];
  #waiting = '';
  #tries = 0;

  constructor(wrapper: LineWrapper, looks: readonly Look[]) {
    this.#wrapper = wrapper;
    this.#looks = looks;
  }

  get isWaiting(): boolean {
    return this.#waiting !== '';
  }

  add(word: string): string {
    const isTooLong = this.#waiting.length + word.length > MOST_INLINE_CHARACTERS;
    const shown = isTooLong ? this.end() : '';
    const mayEndWait = !this.isWaiting || CLOSING_MARK.test(word);
    this.#waiting += word;
    if (!mayEndWait) return shown;

    const tokens = inlineTokens(this.#waiting);
    this.#tries++;
    if (hasOpenMark(tokens) && this.#tries < MOST_TRIES) return shown;
    return shown + this.#show(tokens);
  }

  /** Whether this text ends the bold phrase, the code or the link that the waiting words begin. */
  isClosedBy(text: string): boolean {
    let end = 0;
    for (const { type, raw } of inlineTokens(this.#waiting + text)) {
      end += raw.length;
      if (end > this.#waiting.length) return ['strong', 'codespan', 'link'].includes(type);
    }
    return false;
  }

  /** Shows the words that still wait. */
  end(): string {
    return this.#show(inlineTokens(this.#waiting));
  }

  #show(tokens: readonly MarkedToken[]): string {
    this.#waiting = '';
    this.#tries = 0;
    return this.#wrapper.add(spansOf(tokens, this.#looks));
  }
}

// Splits a slash command into words, much as a shell would, except that JSON needs no quotes around it.
import { UsageError } from '@bowline/kit';

const SPACE = /\s*/y;
const KEY = /[^\s={"']+=/y;
const PLAIN_WORD = /[^\s{]+/y;
const PLAIN_VALUE = /\S*/y;
const QUOTED = /"((?:[^"\\]|\\.)*)"|'([^']*)'/sy;
const JSON_TOKEN = /"(?:[^"\\]|\\.)*"|[[\]{}]/gs;

class WordReader {
  readonly #line: string;
  #at = 0;

  constructor(line: string) {
    this.#line = line;
  }

  /** The next word, or undefined at the end of the line. */
  next(): string | undefined {
    this.#take(SPACE);
    if (this.#at === this.#line.length) return undefined;
    if (this.#startsWith('{', "'{")) return this.#takeRestAsJson();
    const key = this.#take(KEY)?.[0] ?? '';
    if (this.#startsWith('"', "'")) return key + this.#takeQuoted();
    if (!key) return this.#take(PLAIN_WORD)?.[0];
    const json = this.#startsWith('{', '[') ? this.#takeBrackets() : '';
    return key + json + this.#takePlainValue();
  }

  #startsWith(...texts: string[]): boolean {
    return texts.some((text) => this.#line.startsWith(text, this.#at));
  }

  #take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.#line);
    if (match) this.#at = pattern.lastIndex;
    return match;
  }

  #takePlainValue(): string {
    return this.#take(PLAIN_VALUE)?.[0] ?? '';
  }

  #takeRestAsJson(): string {
    const rest = this.#line.slice(this.#at).trimEnd();
    this.#at = this.#line.length;
    return rest.replace(/^'|'$/g, '');
  }

  /** As in a shell, a backslash between double quotes escapes only a quote or itself. */
  #takeQuoted(): string {
    const match = this.#take(QUOTED);
    if (!match) throw new UsageError('A quote is not closed.');
    if (this.#takePlainValue()) throw new UsageError('A word goes on after its closing quote. Write \\" for a quote.');
    const [, inDoubleQuotes, inSingleQuotes = ''] = match;
    return inDoubleQuotes?.replace(/\\(["\\])/g, '$1') ?? inSingleQuotes;
  }

  /** Up to the bracket that closes the first one. Nothing if it is never closed, as in `filter=[error`. */
  #takeBrackets(): string {
    const rest = this.#line.slice(this.#at);
    let depth = 0;
    for (const { 0: token, index } of rest.matchAll(JSON_TOKEN)) {
      if (token === '{' || token === '[') depth++;
      if (token === '}' || token === ']') depth--;
      if (depth > 0) continue;
      this.#at += index + 1;
      return rest.slice(0, index + 1);
    }
    return '';
  }
}

/** The words of a line. A quote counts at the start of a word or of a value. A lone JSON object runs to the line's end. */
export function wordsOf(line: string): string[] {
  const reader = new WordReader(line);
  const words: string[] = [];
  let word = reader.next();
  while (word !== undefined) {
    words.push(word);
    word = reader.next();
  }
  return words;
}

// A server that has no parser for a model's calls passes them on as text. Such a call is never run, since the model may
// only be quoting one that it read in a log. It is not shown as the answer either.
import { CALL_TAG, isJsonCall, isTaggedCall, startsWithCall, type CallContext } from './call-shapes.ts';
import { openTail } from './open-tail.ts';

const START = new RegExp(`(?:\`\`\`\\w*\\s*)?(?:(?<tag>${CALL_TAG.source})|(?:\\[\\s*)?\\{\\s*["'])`);
/** The start of a reply that may yet become `read(path=` or `read[ARGS]`. */
const FIRST_WORD = /^\s{0,20}\[?[\w.-]{0,80}(?:[([]\w{0,40} ?)?$/;

/** Holds a reply's text back from where it starts to look like a call, until it is clear whether it is one. */
export class CallAsTextFilter {
  readonly #tools: readonly string[];
  /** `json` lasts to the end of one object. `tag` and `call` last to the end of the reply. */
  #state: 'first-word' | 'words' | 'json' | 'tag' | 'call' = 'first-word';
  #pending = '';
  #held = '';
  #openBraces = 0;
  #hasShownWords = false;

  /** `tools` are the names of the tools that the model was offered. */
  constructor(tools: readonly string[]) {
    this.#tools = tools;
  }

  get #context(): CallContext {
    return { tools: this.#tools, startsReply: !this.#hasShownWords };
  }

  /** Takes the next piece, and gives what can now be shown. */
  push(piece: string): string {
    if (this.#tools.length === 0) return piece;
    this.#pending += piece;
    let shown = '';
    let before;
    do {
      before = this.#state;
      const words = this.#read();
      this.#hasShownWords ||= words.trim() !== '';
      shown += words;
    } while (this.#state !== before);
    return shown;
  }

  #read(): string {
    if (this.#state === 'words') return this.#readWords();
    if (this.#state === 'json') return this.#readJson();
    if (this.#state === 'first-word' && !FIRST_WORD.test(this.#pending))
      this.#state = startsWithCall(this.#pending, this.#tools) ? 'call' : 'words';
    return '';
  }

  #take(length: number): string {
    const taken = this.#pending.slice(0, length);
    this.#pending = this.#pending.slice(length);
    return taken;
  }

  #readWords(): string {
    const start = START.exec(this.#pending);
    if (start) this.#state = start.groups?.tag ? 'tag' : 'json';
    return this.#take(start?.index ?? openTail(this.#pending, '`<[{='));
  }

  #readJson(): string {
    for (const { 0: brace, index } of this.#pending.matchAll(/[{}]/g)) {
      this.#openBraces += brace === '{' ? 1 : -1;
      if (this.#openBraces > 0) continue;
      const object = this.#held + this.#take(index + 1);
      const isCall = isJsonCall(object, this.#context);
      this.#state = isCall ? 'call' : 'words';
      this.#held = isCall ? object : '';
      return isCall ? '' : object;
    }
    this.#held += this.#take(this.#pending.length);
    return '';
  }

  /** Gives what was held back, and whether it starts with a call. */
  end(): { held: string; isCall: boolean } {
    const held = this.#held + this.#pending;
    if (this.#state === 'json') return { held, isCall: isJsonCall(held, this.#context) };
    if (this.#state === 'tag') return { held, isCall: isTaggedCall(held, this.#context) };
    return { held, isCall: this.#state === 'call' };
  }
}

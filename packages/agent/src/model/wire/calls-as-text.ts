// A server that has no parser for a model's calls passes them on as text. Such a call is never run, since the model may
// only be quoting one that it read in a log. It is not shown as the answer either.
import { openTail } from './open-tail.ts';

const TAG =
  /<tool_calls?>|<function_calls>|<function=|<invoke name=|<\|python_tag\|>|\[TOOL_CALLS\]|<｜tool▁calls▁begin｜>/;
const JSON_START =
  /(?:\[\s*)?\{\s*["'](?:name|tool|tool_name|tool_calls?|function|function_call|type|id|action|arguments|parameters)["']\s*:/;
const START = new RegExp(`(?:\`\`\`\\w*\\s*)?(?:${TAG.source}|${JSON_START.source})`);
const NAMED_TOOL = /["'](?:name|tool|tool_name|function|action)["']\s*:\s*["'](?:functions\.)?([\w-]+)["']/g;
const ARGUMENTS = /["']arguments["']\s*:/;

/** Holds a reply's text back from where it starts to look like a call. */
export class CallAsTextFilter {
  readonly #tools: readonly string[];
  #pending = '';
  #isHolding = false;
  #hasShownWords = false;

  /** `tools` are the names of the tools that the model was offered. */
  constructor(tools: readonly string[]) {
    this.#tools = tools;
  }

  /** Takes the next piece, and gives what can now be shown. */
  push(piece: string): string {
    this.#pending += piece;
    if (this.#isHolding) return '';
    const start = START.exec(this.#pending);
    this.#isHolding = start !== null;
    const end = start?.index ?? openTail(this.#pending, '`<[{');
    const shown = this.#pending.slice(0, end);
    this.#pending = this.#pending.slice(end);
    this.#hasShownWords ||= shown.trim() !== '';
    return shown;
  }

  /** Gives what was held back, as `call` if it is one and as `rest` if it is not. */
  end(): { rest: string; call: string } {
    const held = this.#pending;
    return this.#isHolding && this.#isCall(held) ? { rest: '', call: held } : { rest: held, call: '' };
  }

  /** Amid words it must name a real tool. As the whole reply it needs only the shape. */
  #isCall(held: string): boolean {
    if (this.#tools.length === 0) return false;
    const named = [...held.matchAll(NAMED_TOOL)].map(([, name = '']) => name);
    if (named.some((name) => this.#tools.includes(name))) return true;
    if (TAG.test(held)) return !this.#hasShownWords || this.#tools.some((name) => held.includes(name));
    return !this.#hasShownWords && named.length > 0 && ARGUMENTS.test(held);
  }
}

// Ollama refuses no request for its size. It drops the oldest messages, or cuts the prompt, and says nothing.
import { OverflowError } from '../errors.ts';
import { transcriptOf, type Message } from '../history.ts';
import type { RequestSize } from './tokens.ts';
import { formatTokens } from './too-large.ts';
import type { ContextWindow } from './window.ts';

/** No server has a smaller context than this. A lower count is of something else, such as the part that was not cached. */
const SMALLEST_CONTEXT = 2000;
/** Many local models spend a token on each digit, and more on what stands between numbers. */
const TOKENS_PER_DIGIT = 1.5;

/** A cut prompt has the size of the context, or in later versions half of it, give or take a few tokens. */
const stopsAt = (counted: number, limit: number): boolean =>
  Math.abs(counted - limit) <= 8 || Math.abs(counted - limit / 2 - 2) <= 2;

/** Finds out whether a server dropped part of a request in silence. */
export class TruncationWatch {
  readonly #window: ContextWindow;
  /** The size of Ollama's context. Undefined for any other server. */
  ollamaTokens: number | undefined;
  #previous: { size: RequestSize; counted: number } | undefined;
  #hasWarned = false;

  constructor(window: ContextWindow) {
    this.#window = window;
  }

  #overflow(limit: number, sent: number): OverflowError {
    const message = `Ollama’s context has ${formatTokens(limit)} tokens, and it drops what does not fit.`;
    return new OverflowError(message, { limit, sent });
  }

  /**
   * Takes Ollama's size as its reply begins. It throws if the request was too large, and gives true if only the count
   * at the reply's end can tell.
   */
  isInDoubt(size: RequestSize, messages: readonly Message[], limit: number): boolean {
    this.ollamaTokens = limit;
    this.#window.learnSize(limit);
    const estimated = this.#window.counter.estimate(size);
    if (estimated > limit) throw this.#overflow(limit, estimated);
    const digits = messages.map(transcriptOf).join('').replace(/\D+/g, '').length;
    return estimated + digits * TOKENS_PER_DIGIT > limit;
  }

  /** Throws if the count of a request that was in doubt shows that it was cut. */
  settleDoubt(size: RequestSize, counted: number): void {
    const limit = this.ollamaTokens;
    if (limit && (stopsAt(counted, limit) || this.#hasLostMessages(size, counted))) throw this.#overflow(limit, limit);
  }

  /** The count is far below the estimate, or has fallen though the request has grown. */
  #hasLostMessages(size: RequestSize, counted: number): boolean {
    if (counted < SMALLEST_CONTEXT) return false;
    if (counted < this.#window.counter.estimate(size) * 0.6) return true;
    const previous = this.#previous;
    const hasGrown = previous?.size.fixed === size.fixed && size.conversation > previous.size.conversation * 1.1;
    return hasGrown && counted < previous.counted;
  }

  /** Takes the count of any request, and tells whether it looks cut. For a server that does not say its size, that is a guess. */
  looksCut(size: RequestSize, counted: number): boolean {
    const usualSize = 2 ** Math.round(Math.log2(counted));
    const stopsAtUsualSize = !this.ollamaTokens && counted >= SMALLEST_CONTEXT && Math.abs(counted - usualSize) <= 2;
    const looksCut = stopsAtUsualSize || this.#hasLostMessages(size, counted);
    this.#previous = { size, counted };
    return looksCut;
  }

  /** What to tell the user about a request that looks cut. It is said once. */
  warning(counted: number): string | undefined {
    if (this.#hasWarned) return undefined;
    this.#hasWarned = true;
    const advice = 'Give the model a larger context: for Ollama, set OLLAMA_CONTEXT_LENGTH.';
    return `The server counted ${formatTokens(counted)} tokens, which suggests that it dropped part of the conversation. ${advice}`;
  }
}

// Estimates tokens from bytes. Each model has its own tokenizer, so the rates follow what the provider counts.

/** Bytes per token. Instructions and tool descriptions are prose. Logs and YAML take more tokens, and hashes far more. */
const FIXED_RATES = { least: 2.5, first: 4, most: 5 };
const CONVERSATION_RATES = { least: 1, first: 3, most: 3.6 };

/** The size of a request, in bytes. */
export interface RequestSize {
  /** The system prompt and the tools. */
  fixed: number;
  conversation: number;
}

const within = ({ least, most }: typeof FIXED_RATES, rate: number): number => Math.min(Math.max(rate, least), most);

/** The fewest tokens that a text of this size is likely to have. */
export const fewestTokens = (bytes: number): number => bytes / FIXED_RATES.first;

export class TokenCounter {
  #fixedRate = FIXED_RATES.first;
  #conversationRate = CONVERSATION_RATES.first;

  /** About how many tokens a request has. */
  estimate({ fixed, conversation }: RequestSize): number {
    return Math.round(fixed / this.#fixedRate + conversation / this.#conversationRate);
  }

  /** About how many bytes of conversation make this many tokens. */
  conversationBytes(tokens: number): number {
    return Math.floor(tokens * this.#conversationRate);
  }

  /**
   * Takes the provider's count of a request. A short conversation tells the fixed part's rate, and a long one its own.
   * It gives false for a count far below the estimate, which is of something else, such as the part that was not cached.
   */
  learn(size: RequestSize, counted: number): boolean {
    if (counted < this.estimate(size) / 2) return false;
    const { fixed, conversation } = size;
    if (conversation < fixed / 5) {
      const tokens = Math.max(counted - this.estimate({ fixed: 0, conversation }), 1);
      this.#fixedRate = within(FIXED_RATES, fixed / tokens);
    } else {
      const tokens = Math.max(counted - this.estimate({ fixed, conversation: 0 }), 1);
      this.#conversationRate = within(CONVERSATION_RATES, conversation / tokens);
    }
    return true;
  }
}

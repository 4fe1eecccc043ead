// Apart from the loop, whose types name the `ai` package, which the SDK's users do not have.

/** What `compact` did. Both figures are estimates of a whole request, with the system prompt and the tools. */
export interface Compacted {
  /** False if the summary was no smaller than the conversation, which then stays as it is. */
  isSmaller: boolean;
  tokensBefore: number;
  tokensAfter: number;
}

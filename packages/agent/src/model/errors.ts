// The failures of a request that something can be done about. They stand apart from the client, which is slow to load.

/** The model's reply began and broke off. */
export class BrokenReplyError extends Error {
  override name = 'BrokenReplyError';
}

/** The provider is overloaded or out of reach, or limits the rate of requests. */
export class BusyError extends Error {
  override name = 'BusyError';
  /** How long the provider asked us to wait, if it did. */
  readonly waitMs: number | undefined;

  constructor(message: string, waitMs: number | undefined) {
    super(message);
    this.waitMs = waitMs;
  }
}

/** What a provider said about a request that was too large, in tokens. */
export interface Overflow {
  /** The most that it takes. */
  limit?: number | undefined;
  /** The size of the request. */
  sent?: number | undefined;
  /** What it kept free for the reply. */
  reply?: number | undefined;
}

/** The request did not fit the model's context. */
export class OverflowError extends Error {
  override name = 'OverflowError';
  readonly overflow: Overflow;

  constructor(message: string, overflow: Overflow) {
    super(message);
    this.overflow = overflow;
  }
}

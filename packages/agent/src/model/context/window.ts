import type { Overflow } from '../errors.ts';
import type { ModelLimits } from '../settings.ts';
import { TokenCounter, type RequestSize } from './tokens.ts';

const MOST_KEPT_FOR_REPLY = 8000;
/** After an overflow, the next conversation is at most this share of the one that failed. */
const SHRINK_TO = 0.85;
/** The same, if the provider did not say how much it takes. */
const SHRINK_BLINDLY_TO = 0.6;
/** The share of the context that the conversation gets at least, until a server says that it cannot have it. */
const LEAST_SHARE = 0.25;
/** With less room than this, a conversation has no place for one useful result. */
export const LEAST_ROOM_BYTES = 1000;

/** What a server has shown of its limits. */
interface Learnt {
  tokens?: number | undefined;
  /** What it keeps free for the reply. */
  replyTokens?: number | undefined;
  /** A bound on the conversation that holds whatever the figures say, since a larger one was refused. */
  mostBytes?: number | undefined;
}

/** How full the model's context is. */
export interface ContextUse {
  /** Of the system prompt, the tools and the conversation. */
  tokens: number;
  /** Whether `tokens` rests on the provider's count of the latest request. Otherwise it is estimated from bytes. */
  isCounted: boolean;
  limit: number;
  /** Whether `limit` is only the provider's default. */
  isLimitAssumed: boolean;
}

/** How much the model takes. It starts from the config, and learns from what the provider counts and refuses. */
export class ContextWindow {
  readonly counter = new TokenCounter();
  readonly #model: ModelLimits;
  #learnt: Learnt = {};
  /** The provider's count of the latest request of the conversation. */
  #latest: { size: RequestSize; counted: number } | undefined;

  constructor(model: ModelLimits) {
    this.#model = model;
  }

  /** The size of the context. The config may ask for less than the server has. */
  get tokens(): number {
    const { contextTokens, defaultContextTokens } = this.#model;
    if (this.#learnt.tokens === undefined) return contextTokens ?? defaultContextTokens;
    return Math.min(this.#learnt.tokens, contextTokens ?? Infinity);
  }

  /** Whether the size comes from the server, and not from the config or a default. */
  get isLearnt(): boolean {
    return this.#learnt.tokens === this.tokens;
  }

  /** Whether the size is only the provider's default, which neither the config nor the server has confirmed. */
  get isAssumed(): boolean {
    return this.#learnt.tokens === undefined && this.#model.contextTokens === undefined;
  }

  get #replyTokens(): number {
    const wanted = this.#model.maxOutputTokens ?? Math.min(this.tokens / 8, MOST_KEPT_FOR_REPLY);
    return this.#learnt.replyTokens ?? Math.min(wanted, this.tokens / 2);
  }

  /** How many bytes of conversation fit beside the system prompt and the tools. It is negative if they do not fit. */
  roomBeside(fixed: number): number {
    const left = this.tokens - this.#replyTokens - this.counter.estimate({ fixed, conversation: 0 });
    const tokens = this.isLearnt ? left : Math.max(left, this.tokens * LEAST_SHARE);
    return Math.min(this.counter.conversationBytes(tokens), this.#learnt.mostBytes ?? Infinity);
  }

  /** Takes the provider's count of a request. */
  learnCount(size: RequestSize, counted: number): void {
    const isBelieved = this.counter.learn(size, counted);
    this.#latest = isBelieved ? { size, counted } : undefined;
  }

  /** How full the context is with a request of this size. The latest count stands while the conversation only grows. */
  useBy(size: RequestSize): ContextUse {
    const latest = this.#latest;
    const limit = { limit: this.tokens, isLimitAssumed: this.isAssumed };
    const isCounted = latest?.size.fixed === size.fixed && latest.size.conversation <= size.conversation;
    if (!isCounted) return { tokens: this.counter.estimate(size), isCounted, ...limit };
    const added = this.counter.estimate({ fixed: 0, conversation: size.conversation - latest.size.conversation });
    return { tokens: latest.counted + added, isCounted, ...limit };
  }

  /** Takes the size that the server gives when it is asked. */
  learnSize(tokens: number): void {
    if (tokens !== this.#learnt.tokens) this.#learnt = { tokens };
  }

  /** Learns from a refusal. Whatever its figures say, the request that failed no longer counts as fitting. */
  learnOverflow(size: RequestSize, { limit, sent, reply }: Overflow): void {
    if (sent) this.counter.learn(size, sent);
    this.#learnt.tokens = limit ?? this.#learnt.tokens;
    this.#learnt.replyTokens = reply ?? this.#learnt.replyTokens;
    const smaller = Math.floor(size.conversation * (limit ? SHRINK_TO : SHRINK_BLINDLY_TO));
    if (this.roomBeside(size.fixed) > smaller) this.#learnt.mostBytes = Math.max(smaller, LEAST_ROOM_BYTES);
  }

  /** Forgets the limits that were learnt, so that a server which is given a larger context gets another chance. */
  forget(): void {
    this.#learnt = {};
  }
}

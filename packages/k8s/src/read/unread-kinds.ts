import { listSome, messageOf, oneLine, RefusedError, shorten, UsageError } from '@bowline/kit';
import { hasStatus } from '../cluster/api/errors.ts';

const MOST_REASONS = 4;

function reasonOf(error: unknown): string {
  if (error instanceof RefusedError) return 'outside k8s.scope';
  return hasStatus(error, 403) ? 'forbidden' : oneLine(messageOf(error));
}

/** For an answer that is made of many reads: it goes on past one that fails, and says which did. */
export class UnreadKinds {
  readonly #signal: AbortSignal;
  readonly #namesByReason = new Map<string, Set<string>>();
  #firstError: unknown;
  #hasReadAny = false;

  constructor(signal: AbortSignal) {
    this.#signal = signal;
  }

  get isEmpty(): boolean {
    return this.#namesByReason.size === 0;
  }

  /** Undefined if the read fails. */
  async attempt<Result>(name: string, read: () => Promise<Result>): Promise<Result | undefined> {
    try {
      const result = await read();
      this.#hasReadAny = true;
      return result;
    } catch (error) {
      this.#signal.throwIfAborted();
      if (error instanceof UsageError) throw error;
      // The scope refuses before any request is answered, and may refuse only a side read that nobody asked for.
      const isMoreTelling = this.#firstError instanceof RefusedError && !(error instanceof RefusedError);
      if (this.#firstError === undefined || isMoreTelling) this.#firstError = error;
      this.add(name, reasonOf(error));
      return undefined;
    }
  }

  add(name: string, reason: string): void {
    const names = this.#namesByReason.get(reason) ?? new Set();
    this.#namesByReason.set(reason, names.add(name));
  }

  /** If every read has failed there is no answer to give, and the first error says why. */
  requireAnyRead(): void {
    if (!this.#hasReadAny && !this.isEmpty) throw this.#firstError;
  }

  list(): { what: string; why: string }[] {
    return [...this.#namesByReason].flatMap(([why, names]) => [...names].sort().map((what) => ({ what, why })));
  }

  /** A line for each reason: "Not read (forbidden): roles, secrets." */
  lines(redact: (text: string) => string): string[] {
    const groups = [...this.#namesByReason].map(([reason, names]) => ({ reason, names: [...names].sort() }));
    const others = groups.splice(MOST_REASONS).flatMap(({ names }) => names);
    if (others.length > 0) groups.push({ reason: 'other errors', names: others });
    return groups.map(({ reason, names }) => `Not read (${shorten(redact(reason), 150)}): ${listSome(names, 30)}.`);
  }
}

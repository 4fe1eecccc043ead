import type { AnyAuthMethod } from 'ssh2';
import type { Attempt, Credentials } from './attempts.ts';

/** Offers each credential once, if the server takes its kind, and can tell afterwards what happened. */
export class Negotiation {
  readonly #username: string;
  readonly #left: Attempt[];
  readonly #faults: string[];
  readonly #tried: Attempt[] = [];
  #methods: string[] = [];
  #methodsAreStale = true;

  constructor(username: string, { attempts, faults }: Credentials) {
    this.#username = username;
    this.#left = [...attempts];
    this.#faults = [...faults];
  }

  get hasBegun(): boolean {
    return this.#methods.length > 0;
  }

  get lastOffered(): string {
    return this.#tried.at(-1)?.label ?? 'no credential';
  }

  next(methods: string[] | null): AnyAuthMethod | false {
    this.#methods = methods ?? [];
    const index = this.#left.findIndex(({ method }) => this.#methods.includes(method));
    const [attempt] = index < 0 ? [] : this.#left.splice(index, 1);
    const mustAsk = this.#methodsAreStale && this.#left.length > 0;
    // After an agent's key ssh2 repeats the old list, though the server may now want a password as well.
    this.#methodsAreStale = attempt?.auth.type === 'agent';
    if (!attempt) return mustAsk && { type: 'none', username: this.#username };
    this.#tried.push(attempt);
    return attempt.auth;
  }

  addFault(fault: string): void {
    this.#faults.push(fault);
  }

  account(): string {
    const offered = [...new Set(this.#tried.map(({ label }) => label))].join(', ') || 'nothing';
    return [...new Set(this.#faults), `Offered: ${offered}. The server takes: ${this.#methods.join(', ')}.`].join(' ');
  }
}

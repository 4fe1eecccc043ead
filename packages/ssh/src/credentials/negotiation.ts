import type { AnyAuthMethod } from 'ssh2';
import type { Attempt, Credentials } from './attempts.ts';

/** Offers each credential once, if the server takes its kind, and can tell afterwards what happened. */
export class Negotiation {
  readonly #username: string;
  readonly #untried: Attempt[];
  readonly #faults: string[];
  readonly #certificates: string[];
  readonly #tried: Attempt[] = [];
  #serverMethods: string[] = [];
  #methodsAreStale = true;

  constructor(username: string, { attempts, faults, certificates }: Credentials) {
    this.#username = username;
    this.#untried = [...attempts];
    this.#faults = [...faults];
    this.#certificates = certificates;
  }

  get hasBegun(): boolean {
    return this.#serverMethods.length > 0;
  }

  get lastOffered(): string {
    return this.#tried.at(-1)?.label ?? 'no credential';
  }

  /** Whether the host accepted a certificate that runs one fixed command. Not every server announces that. */
  get forcesCommand(): boolean {
    return this.#tried.some((attempt) => attempt.forcesCommand?.());
  }

  #takeAttempt(): Attempt | undefined {
    const index = this.#untried.findIndex(({ method }) => this.#serverMethods.includes(method));
    if (index < 0) return undefined;
    return this.#untried.splice(index, 1)[0];
  }

  /** ssh2's `authHandler`: given the methods that the server takes, what to offer next, or false to give up. */
  next(methods: string[] | null): AnyAuthMethod | false {
    this.#serverMethods = methods ?? [];
    const attempt = this.#takeAttempt();
    const mustAskForMethods = this.#methodsAreStale && this.#untried.length > 0;
    // After an agent's key ssh2 repeats the old list, though the server may now want a password as well.
    this.#methodsAreStale = attempt?.auth.type === 'agent';
    if (attempt) {
      this.#tried.push(attempt);
      return attempt.auth;
    }
    // The server answers the method "none" with the list of those that it takes.
    return mustAskForMethods ? { type: 'none', username: this.#username } : false;
  }

  addFault(fault: string): void {
    this.#faults.push(fault);
  }

  /** For the message of a failed login: what could not be offered, what was, and what the server takes. */
  summary(): string {
    const labels = new Set(this.#tried.map(({ label }) => label));
    const offered = [...labels].join(', ') || 'nothing';
    const accepted = this.#serverMethods.join(', ');
    const sentences = [...new Set(this.#faults), `Offered: ${offered}. The server takes: ${accepted}.`];
    if (this.#certificates.length > 0) {
      sentences.push(...this.#certificates, 'A host must trust a certificate’s authority, and not have revoked it.');
    }
    return sentences.join(' ');
  }
}

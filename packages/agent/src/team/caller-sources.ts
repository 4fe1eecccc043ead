import { randomUUID } from 'node:crypto';
import { callerKey, type Caller, type Impersonation } from '@bowline/kit';
import type { ToolSource } from '../sources/source.ts';
import { SharedSource } from './shared-source.ts';

/** A named caller's logins and connections outlast their last conversation by this long. */
const LINGER_MS = 30 * 60_000;

/** What one caller has in the servers. */
interface Holding {
  key: string;
  /** The shared programs, and this caller's own connections to servers that run elsewhere. */
  sources: SharedSource[];
  conversations: number;
  expiry?: NodeJS.Timeout;
}

/** The sources of a team. All callers share its programs, and each has logins and connections of their own in them. */
export class CallerSources {
  readonly #shared: SharedSource[];
  readonly #holdings = new Map<string, Holding>();

  constructor(sources: readonly ToolSource[]) {
    this.#shared = sources.map((source) => new SharedSource(source));
  }

  /** The sources for one conversation. Call `release` when it is over. */
  take(caller: Caller, impersonate: Impersonation | undefined): { sources: ToolSource[]; release: () => void } {
    // Clients with no name may be different people, so each has its own logins, which end with it.
    const isNamed = caller.name !== undefined;
    const owner = isNamed ? callerKey(caller) : randomUUID();
    const holding = this.#holdings.get(owner) ?? this.#newHolding();
    this.#holdings.set(owner, holding);
    clearTimeout(holding.expiry);
    holding.conversations++;

    const release = (): void => {
      holding.conversations--;
      if (holding.conversations > 0) return;
      if (isNamed) holding.expiry = setTimeout(() => void this.#end(owner), LINGER_MS).unref();
      else void this.#end(owner);
    };
    const meta = { key: holding.key, name: caller.name, impersonate };
    return { sources: holding.sources.map((source) => source.viewFor(meta)), release };
  }

  /** Stops every program. */
  async close(): Promise<void> {
    await Promise.all([...this.#holdings.keys()].map((owner) => this.#end(owner)));
    await Promise.allSettled(this.#shared.map(async ({ source }) => source.close?.()));
  }

  #newHolding(): Holding {
    const sources = this.#shared.map((shared) =>
      shared.source.copy ? new SharedSource(shared.source.copy()) : shared,
    );
    return { key: randomUUID(), sources, conversations: 0 };
  }

  async #end(owner: string): Promise<void> {
    const holding = this.#holdings.get(owner);
    if (!holding) return;
    this.#holdings.delete(owner);
    clearTimeout(holding.expiry);
    for (const { source } of this.#shared) source.forgetCaller?.(holding.key);
    const own = holding.sources.filter((source) => !this.#shared.includes(source));
    await Promise.allSettled(own.map(async ({ source }) => source.close?.()));
  }
}

import { createHash, randomBytes } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type { Caller } from '@bowline/kit';

const MAX_SESSIONS_OF_PERSON = 20;
const MAX_SESSIONS = 10_000;

export interface Session {
  caller: Caller;
  /** Whether only the account that runs the console may use it. */
  isForOwnAccount: boolean;
  /** The responses to its GETs that are still open, such as the page's stream of events. They end with it. */
  streams: Set<ServerResponse>;
}

/** A secret that cannot be guessed, and fits a cookie or a URL. */
export function newSecret(): string {
  return randomBytes(32).toString('base64url');
}

/** Sessions are kept under a hash, so that the time of a look-up says nothing about a secret. */
function keyOf(secret: string): string {
  return createHash('sha256').update(secret).digest('base64url');
}

/** Who is signed in. It is kept in memory, so a restart signs everyone out. */
export class Sessions {
  readonly #lifeMs: number;
  /** Oldest first. */
  readonly #sessions = new Map<string, Session & { endsAt: number; timer: NodeJS.Timeout }>();

  constructor(lifeMs: number) {
    this.#lifeMs = lifeMs;
  }

  /** Starts a session, and gives its secret. Past a limit, the oldest one ends. */
  start(caller: Caller, isForOwnAccount: boolean): string {
    const all = [...this.#sessions];
    const own = all.filter(([, session]) => session.caller.name === caller.name);
    if (own[0] && own.length >= MAX_SESSIONS_OF_PERSON) this.#end(own[0][0]);
    else if (all[0] && all.length >= MAX_SESSIONS) this.#end(all[0][0]);

    const secret = newSecret();
    const key = keyOf(secret);
    const timer = setTimeout(() => this.#end(key), this.#lifeMs).unref();
    this.#sessions.set(key, { caller, isForOwnAccount, streams: new Set(), endsAt: Date.now() + this.#lifeMs, timer });
    return secret;
  }

  find(secret: string): Session | undefined {
    const key = keyOf(secret);
    const session = this.#sessions.get(key);
    // The timer stands still while a laptop sleeps, and the clock does not.
    if (session && session.endsAt <= Date.now()) this.#end(key);
    return this.#sessions.get(key);
  }

  end(secret: string): void {
    this.#end(keyOf(secret));
  }

  #end(key: string): void {
    const session = this.#sessions.get(key);
    if (!session) return;
    this.#sessions.delete(key);
    clearTimeout(session.timer);
    for (const response of session.streams) response.destroy();
  }
}

import type { Caller } from '../callers.ts';
import type { TeamConfig } from '../config/team.ts';
import type { Environment } from '../environment.ts';
import { ConfigError } from '../errors.ts';
import { headerVariable } from '../http/api-client.ts';
import { isSameToken } from '../serve/http/authorize.ts';

const SHARED_VARIABLE = 'BOWLINE_HTTP_TOKEN';
/** A random token of this length cannot be guessed over a network. */
const SAFE_LENGTH = 20;

interface Entry {
  token: string;
  caller: Caller;
  /** Where the token comes from, for a message. */
  source: string;
}

/** The tokens of `team.users`, and `BOWLINE_HTTP_TOKEN`. */
export class Tokens {
  readonly #entries: Entry[] = [];

  /** It throws a `ConfigError` if a variable is not set, or two hold one token. */
  constructor(users: TeamConfig['users'], env: Environment) {
    const shared = env[SHARED_VARIABLE]?.trim();
    if (shared) this.#entries.push({ token: shared, caller: { role: 'caller' }, source: SHARED_VARIABLE });
    for (const [index, { token_env: variable, ...caller }] of users.entries()) {
      const token = headerVariable(env, variable, `team.users[${index}].token_env`);
      const source = `${variable} (${caller.name}, ${caller.role})`;
      this.requireUnused(token, source);
      this.#entries.push({ token, caller, source });
    }
  }

  get callers(): Caller[] {
    return this.#entries.map(({ caller }) => caller);
  }

  /** Whose token this is. */
  find(offered: string): Caller | undefined {
    return this.#entries.find(({ token }) => isSameToken(offered, token))?.caller;
  }

  /** Throws a `ConfigError` if somebody has this token already. */
  requireUnused(token: string, source: string): void {
    const other = this.#entries.find((entry) => entry.token === token);
    if (!other) return;
    throw new ConfigError(
      `${source} holds the same token as ${other.source}. Give each its own, such as from "openssl rand -hex 32".`,
    );
  }

  /** A warning for each token that is short enough to be guessed. */
  warnings(): string[] {
    const short = this.#entries.filter(({ token }) => token.length < SAFE_LENGTH);
    return short.map(
      ({ source }) =>
        `${source} has under ${SAFE_LENGTH} characters, and could be guessed. Make one with "openssl rand -hex 32".`,
    );
  }
}

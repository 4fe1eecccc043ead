import { requireVariable } from '../config/section.ts';
import type { TeamConfig } from '../config/team.ts';
import type { Environment } from '../environment.ts';
import { bearerToken, isSameToken } from '../serve/http/authorize.ts';
import { HttpError } from '../serve/http/responses.ts';
import type { Endpoint, Exchange } from '../serve/tool-host.ts';
import { callerKey, type Caller, type Impersonation } from '../callers.ts';

/** Tells from a request's bearer token who sends it. */
export class Access {
  /** What must be served for clients to find out how to get a token. */
  readonly endpoints: readonly Endpoint[] = [];
  readonly #tokens: { token: string; caller: Caller }[];

  constructor(team: TeamConfig | undefined, env: Environment) {
    this.#tokens = (team?.users ?? []).map(({ token_env: variable, ...caller }) => ({
      token: requireVariable(env, variable, 'team.users').trim(),
      caller,
    }));
    const shared = env.BOWLINE_HTTP_TOKEN?.trim();
    if (shared) this.#tokens.push({ token: shared, caller: { role: 'caller' } });
  }

  get hasCredentials(): boolean {
    return this.#tokens.length > 0;
  }

  /** Who sends a request. It throws a 401 if the token is missing or not valid. */
  async identify({ request }: Exchange): Promise<Caller> {
    const offered = bearerToken(request) ?? '';
    const found = this.#tokens.find(({ token }) => isSameToken(offered, token));
    if (!found) throw new HttpError(401, 'Send your token as "Authorization: Bearer …".');
    return found.caller;
  }

  /** The Kubernetes identity of a caller, under `team.impersonate`. One with no name has none. */
  impersonationOf({ name, groups = [] }: Caller): Impersonation | undefined {
    return name === undefined ? undefined : { user: name, groups };
  }

  /** Whether the caller of a question from before a restart may still ask for changes. */
  mayStillAsk(caller: Caller): boolean {
    return this.#tokens.some((known) => callerKey(known.caller) === callerKey(caller));
  }
}

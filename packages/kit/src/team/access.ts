import { accountName } from '../account.ts';
import { callerKey, CONSOLE_CALLER, type Caller, type Impersonation } from '../callers.ts';
import { isSystemName, type TeamConfig } from '../config/team.ts';
import type { Environment } from '../environment.ts';
import { RefusedError } from '../errors.ts';
import { isLoopback } from '../loopback.ts';
import { bearerToken } from '../serve/http/authorize.ts';
import { HttpError } from '../serve/http/responses.ts';
import type { Endpoint, Exchange, Gate } from '../serve/tool-host.ts';
import { Oidc } from './oidc.ts';
import { challenge, metadataEndpoint, resourcesAt } from './protected-resource.ts';
import { Tokens } from './tokens.ts';

/** Three parts in base64url. The last is empty if the token is not signed. */
const JWT_SHAPE = /^[\w-]+\.[\w-]+\.[\w-]*$/;

/** Tells from a request's bearer token who sends it. */
export class Access {
  readonly tokens: Tokens;
  readonly oidc: Oidc | undefined;
  /** The origin at which people reach the server, if the config gives one. */
  readonly publicUrl: string | undefined;
  /** What must be served for clients to find out how to get a token. */
  readonly endpoints: readonly Endpoint[];
  readonly #team: TeamConfig | undefined;
  #listeningUrl = '';

  /** It throws a `ConfigError` if a variable is not set, or two hold one token. */
  constructor(team: TeamConfig | undefined, env: Environment, publicUrl?: string) {
    this.#team = team;
    this.tokens = new Tokens(team?.users ?? [], env);
    this.oidc = team?.oidc && new Oidc(team.oidc, env);
    this.publicUrl = publicUrl && new URL(publicUrl).origin;
    this.endpoints = this.oidc ? [metadataEndpoint(this.oidc, () => this.url)] : [];
  }

  /** Whether anybody can have a bearer token. */
  get hasCredentials(): boolean {
    return this.oidc !== undefined || this.tokens.callers.length > 0;
  }

  /** Whether the config names people, by `team.users` or `team.oidc`. */
  get hasPeople(): boolean {
    return this.oidc !== undefined || this.tokens.callers.some(({ name }) => name !== undefined);
  }

  /** The server's own origin: the public one, else the one listened on. A request's Host has no say in it. */
  get url(): string {
    return this.publicUrl ?? this.#listeningUrl;
  }

  onListening(url: string): void {
    this.#listeningUrl = new URL(url).origin;
  }

  /** The gate of a service that takes these tokens at /mcp, and serves these endpoints beside it. */
  gate(endpoints: readonly Endpoint[]): Gate {
    return {
      hasCredentials: this.hasCredentials,
      publicUrl: this.publicUrl,
      identify: (exchange) => this.identify(exchange),
      endpoints: [...this.endpoints, ...endpoints],
      onListening: (url) => this.onListening(url),
      notice: () => this.#notice(),
    };
  }

  /** Who sends a request. It throws a 401 for no valid token, a 403 for no role, and a 503 if the issuer is down. */
  async identify({ url, request, response }: Exchange): Promise<Caller> {
    const token = bearerToken(request);
    try {
      return await this.#callerOf(token);
    } catch (error) {
      const status = error instanceof HttpError ? error.status : undefined;
      if (status === 401 || status === 403) {
        const refusal = { status, hadToken: token !== undefined, path: url.pathname } as const;
        response.setHeader('www-authenticate', challenge(refusal, this.oidc, this.url));
      }
      throw error;
    }
  }

  /** The Kubernetes identity of a caller, under `team.impersonate`. One with no name has none. */
  impersonationOf({ name, groups = [] }: Caller): Impersonation | undefined {
    if (name === undefined) return undefined;
    if (name === CONSOLE_CALLER.name) return { user: name, groups: [] };
    const impersonate = this.#team?.impersonate;
    const prefixes = typeof impersonate === 'object' ? impersonate : { user_prefix: '', groups_prefix: '' };
    const user = prefixes.user_prefix + name;
    if (isSystemName(user))
      throw new RefusedError(`${user} is one of Kubernetes’ own names, and is never impersonated.`);
    const prefixed = groups.filter((group) => !isSystemName(group)).map((group) => prefixes.groups_prefix + group);
    return { user, groups: prefixed.filter((group) => !isSystemName(group)) };
  }

  /** Whether the caller of a question from before a restart may still ask for changes. */
  mayStillAsk(caller: Caller): boolean {
    if (caller.oidc) return this.oidc?.mayAsk(caller) ?? false;
    if (caller.name === CONSOLE_CALLER.name) return true;
    // Only the console's one-time link makes an approver where the config names nobody.
    if (!this.hasPeople && caller.role === 'approver')
      return caller.name === undefined || caller.name === accountName();
    return this.tokens.callers.some(
      (known) => known.role !== 'viewer' && callerKey(known) === callerKey({ ...caller, role: known.role }),
    );
  }

  #notice(): string | undefined {
    const lacksPublicUrl = this.publicUrl === undefined && !isLoopback(new URL(this.url).hostname);
    const advice = `Without console.public_url, this server takes ${this.url} for its address. Browsers and OIDC need the one that people open.`;
    return [...this.tokens.warnings(), ...(lacksPublicUrl ? [advice] : [])].join(' ') || undefined;
  }

  async #callerOf(token: string | undefined): Promise<Caller> {
    if (token === undefined) throw new HttpError(401, 'Send your token as "Authorization: Bearer …".');
    const known = this.tokens.find(token);
    if (known) return known;
    if (!this.oidc || !JWT_SHAPE.test(token)) throw new HttpError(401, 'This token is not known.');
    return this.oidc.callerOfToken(token, resourcesAt(this.url));
  }
}

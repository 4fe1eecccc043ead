import type { Caller } from '../callers.ts';
import { requireVariable } from '../config/section.ts';
import type { OidcConfig } from '../config/team.ts';
import type { Environment } from '../environment.ts';
import { callerFromClaims, isHostToken, roleOf } from './claims.ts';
import type { Issuer, LoginChecks } from './issuer.ts';

/** The callers whom the company's identity provider vouches for. */
export class Oidc {
  readonly config: OidcConfig;
  readonly #env: Environment;
  readonly #secret: string | undefined;
  #issuer: Promise<Issuer> | undefined;

  /** It sends no request, so a provider that is down does not stop the start. */
  constructor(config: OidcConfig, env: Environment) {
    const variable = config.client_secret_env;
    this.config = config;
    this.#env = env;
    this.#secret = variable && requireVariable(env, variable, 'team.oidc.client_secret_env').trim();
  }

  issuer(): Promise<Issuer> {
    this.#issuer ??= import('./issuer.ts').then(({ Issuer }) => new Issuer(this.config, this.#secret, this.#env));
    return this.#issuer;
  }

  /** Whose bearer token this is. `resources` are the URLs for which an MCP host gets its tokens. */
  async callerOfToken(token: string, resources: readonly string[]): Promise<Caller> {
    const { client_id: clientId, audience } = this.config;
    const issuer = await this.issuer();
    const claims = await issuer.verify(token, [...resources, clientId, ...(audience ? [audience] : [])]);
    const caller = callerFromClaims(claims, this.config);
    // A model may be able to read its host's token, so that token must not be able to answer a question.
    const isLowered = caller.role === 'approver' && isHostToken(claims, this.config, resources);
    return isLowered ? { ...caller, role: 'caller' } : caller;
  }

  /** Who has signed in, from the URL at which their browser came back. */
  async callerOfLogin(callback: URL, checks: LoginChecks): Promise<Caller> {
    const issuer = await this.issuer();
    return callerFromClaims(await issuer.finishLogin(callback, checks), this.config);
  }

  /** Whether the present config lets a caller ask for changes, with the groups that their token had. */
  mayAsk({ oidc, groups = [] }: Caller): boolean {
    const role = roleOf(groups, this.config);
    return oidc?.issuer === this.config.issuer && role !== undefined && role !== 'viewer';
  }
}

// The identity provider. Only this file loads the OIDC libraries, and it is itself loaded at first need.
import { setTimeout as sleep } from 'node:timers/promises';
import * as jose from 'jose';
import * as openid from 'openid-client';
import type { OidcConfig } from '../config/team.ts';
import type { Environment } from '../environment.ts';
import { messageOf } from '../errors.ts';
import { isJsonObject } from '../json.ts';
import { HttpError } from '../serve/http/responses.ts';
import { claimAt, type Claims } from './claims.ts';
import { IssuerDownError, issuerFetch, type Fetch } from './issuer-fetch.ts';

/** Asymmetric ones only: whoever can check a symmetric signature can also make one. */
// oxfmt-ignore
const ALGORITHMS = ['RS256', 'RS384', 'RS512', 'PS256', 'PS384', 'PS512', 'ES256', 'ES384', 'ES512', 'EdDSA', 'Ed25519'];
/** How far the issuer's clock may be ahead of ours. */
const CLOCK_SKEW_SECONDS = 60;
/** A key that the issuer has withdrawn is accepted for this long at most. */
const KEYS_MAX_AGE_MS = 5 * 60_000;
/** Anyone can send a token that names an unknown key, and so cause a request to the issuer. */
const REQUEST_GAP_MS = 1000;
const OPTIONAL_SCOPES = ['email', 'profile', 'groups'];

/** What ties the end of a sign-in to its start. The browser keeps it meanwhile. */
export interface LoginChecks {
  state: string;
  nonce: string;
  verifier: string;
}

interface Discovered {
  client: openid.Configuration;
  keys: jose.RemoteJWKSet;
}

/** The same `fetch`, but a request waits until `REQUEST_GAP_MS` after the one before it. */
function paced(fetch: Fetch): Fetch {
  let nextAt = 0;
  return async (url, init) => {
    const wait = nextAt - performance.now();
    if (wait > 0) await sleep(wait);
    nextAt = performance.now() + REQUEST_GAP_MS;
    return fetch(url, init);
  };
}

/** openid-client wraps whatever its `fetch` throws. */
function outageIn(error: unknown): IssuerDownError | undefined {
  const cause = error instanceof Error ? error.cause : undefined;
  return [error, cause].find((each) => each instanceof IssuerDownError);
}

function whyDiscoveryFailed(error: unknown): string {
  const cause = error instanceof Error ? error.cause : undefined;
  if (cause instanceof Response)
    return `Its /.well-known/openid-configuration gives status ${cause.status}, and no metadata. Check team.oidc.issuer.`;
  if (isJsonObject(cause) && cause.attribute === 'issuer' && isJsonObject(cause.body))
    return `It calls itself ${JSON.stringify(cause.body.issuer)}, which team.oidc.issuer must equal.`;
  return `Its metadata is not valid: ${messageOf(error)}.`;
}

function whyLoginFailed(error: unknown): string {
  if (error instanceof openid.AuthorizationResponseError || error instanceof openid.ResponseBodyError)
    return `The identity provider says ${JSON.stringify([error.error, error.error_description].filter(Boolean).join(': '))}.`;
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
  return `The identity provider’s answer is not valid: ${messageOf(cause)}.`;
}

function isSameUrl(claimed: unknown, url: string): boolean {
  return typeof claimed === 'string' && URL.canParse(claimed) && new URL(claimed).href === new URL(url).href;
}

const invalidToken = (cause: string): HttpError => new HttpError(401, `The token is not valid: ${cause}.`);

/** One OpenID provider. Each method throws a 503 while the provider cannot be used, and the next call tries again. */
export class Issuer {
  readonly #config: OidcConfig;
  readonly #secret: string | undefined;
  readonly #fetch: Fetch;
  readonly #fetchMetadata: Fetch;
  #discovered: Promise<Discovered> | undefined;

  constructor(config: OidcConfig, secret: string | undefined, env: Environment) {
    this.#config = config;
    this.#secret = secret;
    this.#fetch = issuerFetch(config, env);
    this.#fetchMetadata = paced(this.#fetch);
  }

  /** The claims of a token that this issuer signed for one of these audiences. For any other it throws a 401. */
  async verify(token: string, audience: string[]): Promise<Claims> {
    try {
      // Another issuer's token is refused without a request, so also while this one is down.
      if (!isSameUrl(jose.decodeJwt(token).iss, this.#config.issuer)) throw invalidToken('it is from another issuer');
      const { client, keys } = await this.#discover();
      const { payload } = await jose.jwtVerify(token, keys, {
        issuer: client.serverMetadata().issuer,
        audience,
        algorithms: ALGORITHMS,
        requiredClaims: ['exp', 'sub'],
        clockTolerance: CLOCK_SKEW_SECONDS,
      });
      // The tolerance is meant for a token that is not valid yet, but jose also gives it to one that has expired.
      if (Number(payload.exp) * 1000 <= Date.now()) throw invalidToken('it has expired');
      return payload;
    } catch (error) {
      if (error instanceof HttpError) throw error;
      if (error instanceof jose.errors.JWTExpired) throw invalidToken('it has expired');
      const isOtherAudience = error instanceof jose.errors.JWTClaimValidationFailed && error.claim === 'aud';
      throw invalidToken(isOtherAudience ? `its audience must be one of ${audience.join(', ')}` : messageOf(error));
    }
  }

  /** The issuer's name as it spells it, and the scopes to ask it for. */
  async describe(): Promise<{ issuer: string; scopes: string[] }> {
    const { client } = await this.#discover();
    const { issuer, scopes_supported: offered = ['email', 'profile'] } = client.serverMetadata();
    const wanted = this.#config.scopes ?? OPTIONAL_SCOPES.filter((scope) => offered.includes(scope));
    return { issuer, scopes: [...new Set(['openid', ...wanted])] };
  }

  /** Fetches the issuer's keys, and counts them. */
  async countKeys(): Promise<number> {
    const { keys } = await this.#discover();
    await keys.reload();
    return keys.jwks()?.keys.length ?? 0;
  }

  /** Starts the code flow: gives the URL to send the browser to. */
  async beginLogin(redirectUri: string): Promise<{ url: URL; checks: LoginChecks }> {
    const { client } = await this.#discover();
    const { scopes } = await this.describe();
    const checks = {
      state: openid.randomState(),
      nonce: openid.randomNonce(),
      verifier: openid.randomPKCECodeVerifier(),
    };
    const url = openid.buildAuthorizationUrl(client, {
      redirect_uri: redirectUri,
      scope: scopes.join(' '),
      state: checks.state,
      nonce: checks.nonce,
      code_challenge: await openid.calculatePKCECodeChallenge(checks.verifier),
      code_challenge_method: 'S256',
    });
    return { url, checks };
  }

  /** Ends the code flow, from the URL at which the browser came back. Gives the person's claims, or throws a 401. */
  async finishLogin(callback: URL, { state, nonce, verifier }: LoginChecks): Promise<Claims> {
    const { client } = await this.#discover();
    const fail = (error: unknown): never => {
      throw outageIn(error) ?? new HttpError(401, whyLoginFailed(error));
    };
    const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
    const tokens = await openid.authorizationCodeGrant(client, callback, checks).catch(fail);
    const claims = await this.verify(tokens.id_token ?? '', [this.#config.client_id]);

    // In the code flow, a provider may leave the address and the groups out of the ID token.
    const needed = [this.#config.name_claim ?? 'email', this.#config.groups_claim];
    const isComplete = needed.every((name) => claimAt(claims, name) !== undefined);
    if (isComplete || !client.serverMetadata().userinfo_endpoint) return claims;
    const more = await openid.fetchUserInfo(client, tokens.access_token, String(claims.sub)).catch(fail);
    return { ...more, ...claims };
  }

  #discover(): Promise<Discovered> {
    this.#discovered ??= this.#readMetadata().catch((error: unknown) => {
      this.#discovered = undefined;
      throw outageIn(error) ?? new IssuerDownError(whyDiscoveryFailed(error));
    });
    return this.#discovered;
  }

  async #readMetadata(): Promise<Discovered> {
    const { issuer, client_id: clientId } = this.#config;
    const client = await openid.discovery(new URL(issuer), clientId, undefined, this.#authenticate, {
      [openid.customFetch]: this.#fetchMetadata,
      // The config takes http only on loopback, and so does our `fetch`.
      execute: issuer.startsWith('http:') ? [openid.allowInsecureRequests] : [],
    });
    client[openid.customFetch] = this.#fetch;
    const keysUrl = client.serverMetadata().jwks_uri;
    if (!keysUrl) throw new IssuerDownError('Its metadata names no keys (jwks_uri).');
    // With no cooldown, the first token that is signed with a new key is accepted. The pacing limits the rate instead.
    const keys = jose.createRemoteJWKSet(new URL(keysUrl), {
      [jose.customFetch]: paced((url, init) => this.#fetchKeys(url, init)),
      cooldownDuration: 0,
      cacheMaxAge: KEYS_MAX_AGE_MS,
    });
    return { client, keys };
  }

  /** Checks the reply before jose does, whose error would look like a fault of the token. */
  async #fetchKeys(...[url, init]: Parameters<Fetch>): Promise<Response> {
    const response = await this.#fetch(url, init);
    const body: unknown = await response.json().catch(() => undefined);
    if (response.status === 200 && isJsonObject(body) && Array.isArray(body.keys)) return Response.json(body);
    throw new IssuerDownError(`${url} gives status ${response.status}, and no keys.`);
  }

  readonly #authenticate: openid.ClientAuth = (server, ...request) => {
    if (this.#secret === undefined) return openid.None()(server, ...request);
    const offersPost = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    const way = this.#config.client_auth ?? (offersPost ? 'post' : 'basic');
    const method = way === 'post' ? openid.ClientSecretPost : openid.ClientSecretBasic;
    return method(this.#secret)(server, ...request);
  };
}

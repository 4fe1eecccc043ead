import { accountName, ConfigError, DEFAULT_SESSION_HOURS, type Caller, type TeamConfig } from '@bowline/kit';
import { isLoopback } from '@bowline/kit/http';
import {
  bearerToken,
  HttpError,
  isOwnAccount,
  isSameToken,
  readJson,
  requireMethod,
  sendJson,
} from '@bowline/kit/serve';
import type { Endpoint, Exchange } from '@bowline/kit/serve';
import type { Access } from '@bowline/kit/team';
import { z } from 'zod';
import { Cookies } from './cookies.ts';
import { FailedSignIns } from './failed-sign-ins.ts';
import { oidcLogin } from './oidc-login.ts';
import { requireJson, requireOwnOrigin } from './same-origin.ts';
import { newSecret, Sessions, type Session } from './sessions.ts';
import { LINK_PARAMETER, LOGIN_FAILURES, SESSION_PATH, type SessionInfo, type SignInMethod } from './types.ts';

const SESSION_COOKIE = 'session';
const MAX_BODY_BYTES = 16 * 1024;
const signInRequest = z.union([z.strictObject({ token: z.string() }), z.strictObject({ link: z.string() })]);

export interface SignInOptions {
  /** Made with the public URL, if there is one. */
  access: Access;
  team: TeamConfig | undefined;
  /** Where the config names nobody: given the one-time link to print, at the start and whenever one has been used. */
  onLink: (link: string) => void;
  /** Given an entry for the log at each sign-in and failure. None holds a secret. */
  log: (entry: Record<string, unknown>) => void;
}

/** Signs people in to the console, and tells who sends a request to its API. */
export class SignIn {
  readonly methods: SignInMethod[] = [];
  readonly #options: SignInOptions;
  readonly #sessionSeconds: number;
  readonly #sessions: Sessions;
  readonly #cookies: Cookies;
  readonly #failures = new FailedSignIns();
  readonly #oidcLogin: Endpoint | undefined;
  #linkCode: string | undefined;

  constructor(options: SignInOptions) {
    const { access, team } = options;
    this.#options = options;
    this.#sessionSeconds = (team?.session_hours ?? DEFAULT_SESSION_HOURS) * 3600;
    this.#sessions = new Sessions(this.#sessionSeconds * 1000);
    this.#cookies = new Cookies(access.publicUrl);
    if (!access.hasPeople) this.methods.push('link');
    if (team?.users.length) this.methods.push('token');
    if (!access.oidc) return;
    this.methods.push('oidc');
    this.#oidcLogin = oidcLogin({
      oidc: access.oidc,
      cookies: this.#cookies,
      origin: () => access.url,
      onSignedIn: (exchange, caller) => this.#startSession(exchange, caller, 'oidc'),
      onFailed: (exchange, cause) => this.#countFailure(exchange, 'oidc', cause),
    });
  }

  /** Throws a `ConfigError` if the console may not listen on this address. Call it before listening. */
  checkAddress(host: string): void {
    if (this.#options.access.hasPeople || isLoopback(host)) return;
    throw new ConfigError(
      `The console serves only loopback, not ${host}, until the config says who may sign in: team.users or team.oidc.`,
    );
  }

  /** Tells it, and its `Access`, where the server listens. The first link is given out now. */
  onListening(url: string): void {
    this.#options.access.onListening(url);
    if (this.methods.includes('link')) this.#newLink();
  }

  /** Serves `/api/session` and `/auth/`. */
  readonly endpoint: Endpoint = async (exchange) => {
    if (exchange.url.pathname !== SESSION_PATH) return (await this.#oidcLogin?.(exchange)) ?? false;
    requireMethod(exchange, 'GET', 'POST', 'DELETE');
    const caller = await this.#serveSession(exchange);
    const person = caller && { name: caller.name, role: caller.role };
    sendJson(exchange.response, 200, { person, methods: this.methods } satisfies SessionInfo);
    return true;
  };

  /** Who sends a request to the API, by its bearer token or else its cookie. It throws a 401 if that is not known. */
  readonly identify = async (exchange: Exchange): Promise<{ caller: Caller; route: 'console' | 'api' }> => {
    const { request, response } = exchange;
    const { access } = this.#options;
    // A proxy in front may add an Authorization header of another scheme to the page's requests.
    const session = bearerToken(request) === undefined ? await this.#sessionOf(exchange) : undefined;
    if (!session) return { caller: await access.identify(exchange), route: 'api' };

    if (request.method === 'GET' || request.method === 'HEAD') {
      session.streams.add(response);
      response.once('close', () => session.streams.delete(response));
    } else {
      requireOwnOrigin(request, access.publicUrl);
      requireJson(request);
    }
    return { caller: session.caller, route: 'console' };
  };

  /** Does what a request to `/api/session` asks, and gives who is signed in afterwards. */
  async #serveSession(exchange: Exchange): Promise<Caller | undefined> {
    const { request } = exchange;
    const { publicUrl } = this.#options.access;
    if (request.method === 'GET') {
      const identified = await this.identify(exchange).catch(() => undefined);
      exchange.response.removeHeader('www-authenticate');
      return identified?.caller;
    }
    // A browser always sends its Origin with these methods, so a sign-in that has none is a program's.
    if (request.method === 'DELETE' || request.headers.origin !== undefined) requireOwnOrigin(request, publicUrl);
    requireJson(request);
    if (request.method === 'DELETE') {
      this.#endSession(exchange);
      this.#cookies.remove(exchange, SESSION_COOKIE);
      return undefined;
    }
    const { data: body } = signInRequest.safeParse(await readJson(request, MAX_BODY_BYTES));
    if (!body) throw new HttpError(400, 'Send {"token": "…"} or {"link": "…"}.');
    return 'link' in body ? this.#signInByLink(exchange, body.link) : this.#signInByToken(exchange, body.token);
  }

  #signInByToken(exchange: Exchange, token: string): Caller {
    const caller = this.#options.access.tokens.find(token.trim());
    // BOWLINE_HTTP_TOKEN names nobody, and is for programs.
    if (caller?.name === undefined) throw this.#refusal(exchange, 'token', 'This token is not that of a person here.');
    this.#startSession(exchange, caller, 'token');
    return caller;
  }

  async #signInByLink(exchange: Exchange, code: string): Promise<Caller> {
    if (this.#linkCode === undefined || !isSameToken(code, this.#linkCode)) {
      const advice = this.#linkCode ? 'Open the newest link in the console’s terminal.' : 'Sign in another way.';
      throw this.#refusal(exchange, 'link', `This link has been used, or is from an earlier start. ${advice}`);
    }
    // The link is spent before anything is awaited, so two requests cannot both use it.
    this.#newLink();
    const isOwn = await isOwnAccount(exchange.request.socket);
    const caller: Caller = isOwn ? { name: accountName(), role: 'approver' } : { role: 'approver' };
    this.#startSession(exchange, caller, 'link');
    return caller;
  }

  #newLink(): void {
    this.#linkCode = newSecret();
    this.#options.onLink(`${this.#options.access.url}/#${LINK_PARAMETER}=${this.#linkCode}`);
  }

  async #sessionOf(exchange: Exchange): Promise<Session | undefined> {
    const secret = this.#cookies.get(exchange, SESSION_COOKIE) ?? '';
    // A browser also sends the cookie to another account's server on this host, who must not be able to use it.
    const needsOwnAccount = this.#sessions.find(secret)?.isForOwnAccount;
    if (needsOwnAccount && !(await isOwnAccount(exchange.request.socket))) return undefined;
    return this.#sessions.find(secret);
  }

  #startSession(exchange: Exchange, caller: Caller, method: SignInMethod): void {
    this.#endSession(exchange);
    const secret = this.#sessions.start(caller, method === 'link' && caller.name !== undefined);
    this.#cookies.set(exchange, SESSION_COOKIE, secret, this.#sessionSeconds);
    this.#options.log({ event: 'sign-in', method, caller: caller.name, role: caller.role });
  }

  #endSession(exchange: Exchange): void {
    this.#sessions.end(this.#cookies.get(exchange, SESSION_COOKIE) ?? '');
  }

  /** Gives whether there have been too many failures. Those are not logged, so that a stranger cannot fill the log. */
  #countFailure(exchange: Exchange, method: SignInMethod, cause: string): boolean {
    const isTooMany = this.#failures.add(exchange);
    const address = exchange.request.socket.remoteAddress;
    if (!isTooMany) this.#options.log({ event: 'sign-in failed', method, address, cause });
    return isTooMany;
  }

  #refusal(exchange: Exchange, method: SignInMethod, cause: string): HttpError {
    const isTooMany = this.#countFailure(exchange, method, cause);
    return isTooMany ? new HttpError(429, LOGIN_FAILURES['too-many']) : new HttpError(401, cause);
  }
}

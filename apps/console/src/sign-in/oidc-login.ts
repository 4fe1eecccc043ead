// Signing in through the identity provider: the code flow, with PKCE, state and nonce.
import { jsonIn, messageOf, type Caller } from '@bowline/kit';
import { HttpError, requireMethod, type Endpoint, type Exchange } from '@bowline/kit/serve';
import type { Oidc } from '@bowline/kit/team';
import { z } from 'zod';
import type { Cookies } from './cookies.ts';
import { FAILURE_PARAMETER, LOGIN_PATH, type LoginFailure } from './types.ts';

const CALLBACK_PATH = '/auth/callback';
const LOGIN_SECONDS = 15 * 60;
/** It must fit a cookie. */
const MAX_NEXT_LENGTH = 2000;
/** Marks a request that was sent on to the console's own host, so that this happens once at most. */
const MOVED = 'moved';

/** A sign-in that is under way. The browser keeps it, so a stranger who starts many fills nothing of ours. */
const pendingLogin = z.object({ state: z.string(), nonce: z.string(), verifier: z.string(), next: z.string() });

export interface OidcLoginOptions {
  oidc: Oidc;
  cookies: Cookies;
  /** The console's own origin. */
  origin: () => string;
  onSignedIn: (exchange: Exchange, caller: Caller) => void;
  /** Told of a failure and its cause. Gives whether there have been too many. */
  onFailed: (exchange: Exchange, cause: string) => boolean;
}

/** The view that `next` names, as a path. Anything that is no view of ours gives the first one. */
export function ownPath(next: string | null | undefined): string {
  const base = 'http://console.invalid';
  if (!next?.startsWith('/') || !URL.canParse(next, base)) return '/';
  const { origin, pathname, search, hash } = new URL(next, base);
  const path = pathname + search + hash;
  // "/.//host" has the path "//host", which a browser would take for another host.
  const isView = origin === base && !/^\/(?:\/|auth\/|api\/)/.test(pathname);
  return isView && path.length <= MAX_NEXT_LENGTH ? path : '/';
}

function redirect({ response }: Exchange, location: string): void {
  response.writeHead(303, { location }).end();
}

function failureOf(error: unknown): LoginFailure {
  const status = error instanceof HttpError ? error.status : undefined;
  if (status === 503) return 'unavailable';
  return status === 403 ? 'no-role' : 'refused';
}

/** Each sign-in has a cookie of its own, so that two tabs can sign in at once. */
function cookieFor(state: string): string {
  return `login-${state.slice(0, 8)}`;
}

/** Serves the start of a sign-in, and the address to which the provider sends the browser back. */
export function oidcLogin({ oidc, cookies, origin, onSignedIn, onFailed }: OidcLoginOptions): Endpoint {
  function fail(exchange: Exchange, next: string, failure: LoginFailure, cause: string): void {
    const isTooMany = onFailed(exchange, cause);
    const shown: LoginFailure = isTooMany && failure === 'refused' ? 'too-many' : failure;
    redirect(exchange, `${next.replace(/#.*/s, '')}#${FAILURE_PARAMETER}=${shown}`);
  }

  async function begin(exchange: Exchange): Promise<void> {
    const { searchParams } = exchange.url;
    const next = ownPath(searchParams.get('next'));
    // The cookie must be set for the host to which the browser comes back: 127.0.0.1, say, and not localhost.
    if (exchange.request.headers.host !== new URL(origin()).host && !searchParams.has(MOVED))
      return redirect(exchange, `${origin()}${LOGIN_PATH}?${new URLSearchParams({ next, [MOVED]: '1' }).toString()}`);
    try {
      const issuer = await oidc.issuer();
      const { url, checks } = await issuer.beginLogin(origin() + CALLBACK_PATH);
      const pending = Buffer.from(JSON.stringify({ ...checks, next })).toString('base64url');
      cookies.set(exchange, cookieFor(checks.state), pending, LOGIN_SECONDS);
      redirect(exchange, url.href);
    } catch (error) {
      fail(exchange, next, failureOf(error), messageOf(error));
    }
  }

  async function finish(exchange: Exchange): Promise<void> {
    const { search, searchParams } = exchange.url;
    const state = searchParams.get('state') ?? '';
    const stored = Buffer.from(cookies.get(exchange, cookieFor(state)) ?? '', 'base64url');
    const { data: pending } = pendingLogin.safeParse(jsonIn(stored));
    if (pending?.state !== state) return fail(exchange, '/', 'expired', 'The browser has no cookie for this sign-in.');

    cookies.remove(exchange, cookieFor(state));
    const next = ownPath(pending.next);
    try {
      const caller = await oidc.callerOfLogin(new URL(origin() + CALLBACK_PATH + search), pending);
      onSignedIn(exchange, caller);
      redirect(exchange, next);
    } catch (error) {
      fail(exchange, next, failureOf(error), messageOf(error));
    }
  }

  return async (exchange) => {
    const { pathname } = exchange.url;
    if (pathname !== LOGIN_PATH && pathname !== CALLBACK_PATH) return false;
    requireMethod(exchange, 'GET');
    await (pathname === LOGIN_PATH ? begin(exchange) : finish(exchange));
    return true;
  };
}

// A real OpenID provider, `oidc-provider`, in this process. Only its accounts and its login page are the lab's.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { exportJWK, generateKeyPair, SignJWT, type CryptoKey, type JWK, type JWTPayload } from 'jose';
import Provider, { type ClientMetadata, type Configuration } from 'oidc-provider';

const CLIENT_ID = 'bowline';
const CLIENT_SECRET = 'lab-client-secret-0123456789abcdef';
/** The client of an MCP host. It has no secret. */
const HOST_CLIENT_ID = 'mcp-host';
const SCOPES = 'openid email profile groups';
const TOKEN_SECONDS = 3600;

const LOGIN_PAGE = `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">
<title>Lab sign-in</title><link rel="icon" href="data:,"><main><h1>Lab sign-in</h1><form method="post">
<label>Account <input name="login" autofocus></label> <button>Sign in</button> <button name="cancel" value="1">Cancel</button>
</form></main></html>`;

export interface OidcOptions {
  /** The claims of each account, such as `email` and `groups`. Its key is its `sub`, and is all that its login takes. */
  accounts: Record<string, Record<string, unknown>>;
  tls?: { key: string; cert: string };
}

interface SigningKey {
  privateKey: CryptoKey;
  jwk: JWK & { kid: string };
}

async function newKey(): Promise<SigningKey> {
  const { privateKey } = await generateKeyPair('ES256', { extractable: true });
  return { privateKey, jwk: { ...(await exportJWK(privateKey)), kid: randomUUID(), alg: 'ES256', use: 'sig' } };
}

function configuration({ accounts }: OidcOptions, keys: SigningKey[]): Configuration {
  // A native client may come back to any port of loopback (RFC 8252), so the provider can start before its clients.
  const native = {
    application_type: 'native',
    redirect_uris: ['http://127.0.0.1/auth/callback'],
  } satisfies Partial<ClientMetadata>;
  return {
    clients: [
      { ...native, client_id: CLIENT_ID, client_secret: CLIENT_SECRET },
      { ...native, client_id: HOST_CLIENT_ID, token_endpoint_auth_method: 'none' },
    ],
    clientDefaults: { id_token_signed_response_alg: 'ES256' },
    jwks: { keys: keys.map(({ jwk }) => jwk) },
    cookies: { keys: [randomUUID()] },
    claims: { email: ['email', 'email_verified'], profile: ['name', 'preferred_username'], groups: ['groups'] },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ ...accounts[sub], sub }) }),
    extraTokenClaims: (_, token) => ('accountId' in token ? accounts[token.accountId] : undefined),
    pkce: { required: () => true },
    ttl: { AccessToken: TOKEN_SECONDS, IdToken: TOKEN_SECONDS, Interaction: 600, Session: 3600, Grant: 3600 },
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: true },
      resourceIndicators: {
        getResourceServerInfo: (_, audience) => ({
          audience,
          scope: SCOPES,
          accessTokenFormat: 'jwt',
          jwt: { sign: { alg: 'ES256' } },
        }),
      },
    },
  };
}

/** Shows the login page, and takes its form. Consent is given for all that the client asks. */
async function interact(
  provider: Provider,
  { accounts }: OidcOptions,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { params, session } = await provider.interactionDetails(request, response);
  const form = new URLSearchParams(await text(request));
  if (form.has('cancel')) return provider.interactionFinished(request, response, { error: 'access_denied' });
  const accountId = form.get('login') ?? session?.accountId ?? '';
  if (!Object.hasOwn(accounts, accountId)) {
    response.writeHead(200, { 'content-type': 'text/html' }).end(LOGIN_PAGE);
    return;
  }
  const grant = new provider.Grant({ accountId, clientId: String(params.client_id) });
  grant.addOIDCScope(SCOPES);
  if (typeof params.resource === 'string') grant.addResourceScope(params.resource, SCOPES);
  await provider.interactionFinished(request, response, {
    login: { accountId },
    consent: { grantId: await grant.save() },
  });
}

/** Does what a browser would from an authorization URL on, and gives the URL that the provider sends it back to. */
async function logIn(authorizationUrl: string | URL, form: Record<string, string>): Promise<URL> {
  const cookies = new Map<string, string>();
  let url = new URL(authorizationUrl);
  const { origin } = url;
  while (url.origin === origin) {
    const headers = { cookie: [...cookies.values()].join('; ') };
    const submit = url.pathname.startsWith('/interaction/') ? { method: 'POST', body: new URLSearchParams(form) } : {};
    const reply = await fetch(url, { headers, redirect: 'manual', ...submit });
    const body = await reply.text();
    for (const cookie of reply.headers.getSetCookie())
      cookies.set(cookie.replace(/=.*/, ''), cookie.replace(/;.*/, ''));
    const location = reply.headers.get('location');
    if (!location) throw new Error(`The provider stopped at ${url.pathname}, with status ${reply.status}: ${body}`);
    url = new URL(location, url);
  }
  return url;
}

/**
 * Starts a provider on loopback. Its client `clientId` comes back to `http://127.0.0.1:ANY/auth/callback`. Its login
 * page has a field "Account", and the buttons "Sign in" and "Cancel". Clients can also register themselves.
 */
export async function startOidcProvider(options: OidcOptions) {
  let keys = [await newKey()];
  let serve: RequestListener | undefined;
  let isDown = false;
  const requests: string[] = [];

  const listener: RequestListener = (request, response) => {
    requests.push(request.url ?? '');
    if (isDown) request.socket.destroy();
    else serve?.(request, response);
  };
  const server = (options.tls ? createTlsServer(options.tls, listener) : createServer(listener)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const issuer = `${options.tls ? 'https' : 'http'}://127.0.0.1:${(server.address() as AddressInfo).port}`;

  /** A provider's keys are fixed when it is made. */
  function makeProvider(): void {
    const provider = new Provider(issuer, configuration(options, keys));
    const callback = provider.callback();
    serve = (request, response) => {
      const isLogin = request.url?.startsWith('/interaction/');
      const work = isLogin ? interact(provider, options, request, response) : callback(request, response);
      work.catch((error: unknown) => response.writeHead(500).end(String(error)));
    };
  }
  makeProvider();

  /** Goes through the code flow as an account. With a `resource`, the access token is a JWT for that audience. */
  async function codeFlow(clientId: string, account: string, resource: string) {
    const verifier = randomUUID() + randomUUID();
    const challenge = Buffer.from(await crypto.subtle.digest('SHA-256', Buffer.from(verifier))).toString('base64url');
    const shared = { client_id: clientId, redirect_uri: 'http://127.0.0.1:1/auth/callback', resource };
    const query = {
      ...shared,
      response_type: 'code',
      scope: SCOPES,
      code_challenge: challenge,
      code_challenge_method: 'S256',
    };
    const back = await logIn(`${issuer}/auth?${new URLSearchParams(query).toString()}`, { login: account });

    const grant = {
      grant_type: 'authorization_code',
      code: back.searchParams.get('code') ?? '',
      code_verifier: verifier,
    };
    const body = new URLSearchParams({ ...shared, ...grant });
    if (clientId === CLIENT_ID) body.set('client_secret', CLIENT_SECRET);
    const reply = await fetch(`${issuer}/token`, { method: 'POST', body });
    if (!reply.ok) throw new Error(`The provider gave no token for ${back.search}: ${await reply.text()}`);
    return (await reply.json()) as { access_token: string; id_token: string };
  }

  return {
    issuer,
    clientId: CLIENT_ID,
    clientSecret: CLIENT_SECRET,
    /** The path of each request that it has had. */
    requests,
    logIn: (authorizationUrl: string | URL, account: string) => logIn(authorizationUrl, { login: account }),
    cancelLogIn: (authorizationUrl: string | URL) => logIn(authorizationUrl, { cancel: '1' }),

    /** An account's ID token for `clientId`. It holds the account's claims, as it does when no userinfo is to be had. */
    async idToken(account: string): Promise<string> {
      const tokens = await codeFlow(CLIENT_ID, account, 'urn:lab:unused');
      return tokens.id_token;
    },

    /** The access token that an MCP host gets for an account and a resource. */
    async hostToken(account: string, resource: string): Promise<string> {
      const tokens = await codeFlow(HOST_CLIENT_ID, account, resource);
      return tokens.access_token;
    },

    /** A token that the provider would not issue, such as an expired one. With `isForged`, a stranger's key signs it. */
    async sign(claims: JWTPayload, { isForged = false } = {}): Promise<string> {
      const [own = await newKey()] = keys;
      const { privateKey } = isForged ? await newKey() : own;
      const usual = { iss: issuer, aud: CLIENT_ID, exp: Math.floor(Date.now() / 1000) + TOKEN_SECONDS };
      return new SignJWT({ ...usual, ...claims })
        .setProtectedHeader({ alg: 'ES256', kid: own.jwk.kid })
        .sign(privateKey);
    },

    /** Signs with a new key from now on. The old keys stay published, unless they are withdrawn. */
    async rotateKey({ withdrawsOld = false } = {}): Promise<void> {
      keys = [await newKey(), ...(withdrawsOld ? [] : keys)];
      makeProvider();
    },

    /** While it is down, it drops every request. */
    setDown(down: boolean): void {
      isDown = down;
    },

    stop: async (): Promise<void> => {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}

export type OidcProvider = Awaited<ReturnType<typeof startOidcProvider>>;

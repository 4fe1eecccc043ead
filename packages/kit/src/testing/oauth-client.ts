import { UnauthorizedError, type OAuthClientProvider } from '@modelcontextprotocol/sdk/client/auth.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { OAuthClientInformationMixed, OAuthTokens } from '@modelcontextprotocol/sdk/shared/auth.js';
import { connectTo, type ClientOptions, type TestClient } from './client.ts';

/** Nothing listens here: the code is read from the URL. */
const REDIRECT_URL = 'http://127.0.0.1:1/callback';

/**
 * Connects the SDK's client with nothing but the server's URL, so that it must find the issuer, register there and get
 * a token. `logIn` plays the browser: it takes the authorization URL, and gives the one that it is sent back to.
 */
export async function connectWithOAuth(
  url: string,
  logIn: (url: URL) => Promise<URL>,
  options?: ClientOptions,
): Promise<TestClient> {
  let client: OAuthClientInformationMixed | undefined;
  let tokens: OAuthTokens | undefined;
  let verifier = '';
  let code = '';
  const authProvider: OAuthClientProvider = {
    redirectUrl: REDIRECT_URL,
    clientMetadata: { redirect_uris: [REDIRECT_URL], token_endpoint_auth_method: 'none' },
    clientInformation: () => client,
    saveClientInformation: (saved) => void (client = saved),
    tokens: () => tokens,
    saveTokens: (saved) => void (tokens = saved),
    codeVerifier: () => verifier,
    saveCodeVerifier: (saved) => void (verifier = saved),
    async redirectToAuthorization(authorizationUrl) {
      const back = await logIn(authorizationUrl);
      code = back.searchParams.get('code') ?? '';
    },
  };
  const Transport = url.endsWith('/sse') ? SSEClientTransport : StreamableHTTPClientTransport;
  const first = new Transport(new URL(url), { authProvider });
  try {
    return await connectTo(first, options);
  } catch (error) {
    if (!(error instanceof UnauthorizedError)) throw error;
    await first.finishAuth(code);
    await first.close();
    return connectTo(new Transport(new URL(url), { authProvider }), options);
  }
}

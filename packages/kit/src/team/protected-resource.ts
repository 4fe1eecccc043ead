// How an MCP host finds out where to get a token: RFC 9728, as MCP's authorization specification uses it.
import { requireMethod } from '../serve/http/requests.ts';
import { sendJson } from '../serve/http/responses.ts';
import type { Endpoint } from '../serve/tool-host.ts';
import type { Oidc } from './oidc.ts';

const METADATA_PATH = '/.well-known/oauth-protected-resource';
const MCP_PATH = '/mcp';

/** The audiences of the tokens that hosts get through the metadata. A URL parser adds the slash to a bare origin. */
export function resourcesAt(origin: string): string[] {
  return [origin + MCP_PATH, origin, `${origin}/`];
}

/** Serves the metadata of /mcp, and that of the server as a whole, which also covers legacy SSE. */
export function metadataEndpoint(oidc: Oidc, origin: () => string): Endpoint {
  return async (exchange) => {
    const { pathname } = exchange.url;
    if (pathname !== METADATA_PATH && pathname !== METADATA_PATH + MCP_PATH) return false;
    requireMethod(exchange, 'GET');
    const provider = await oidc.issuer();
    const { issuer, scopes } = await provider.describe();
    sendJson(exchange.response, 200, {
      // A client must refuse metadata whose resource is not the one from which the metadata's URL was made.
      resource: origin() + pathname.slice(METADATA_PATH.length),
      authorization_servers: [issuer],
      scopes_supported: scopes,
      bearer_methods_supported: ['header'],
      resource_name: 'Bowline',
    });
    return true;
  };
}

export interface Refusal {
  status: 401 | 403;
  hadToken: boolean;
  /** Of the request. */
  path: string;
}

/** The `WWW-Authenticate` header for a refused request. With OIDC, it names the metadata. */
export function challenge({ status, hadToken, path }: Refusal, oidc: Oidc | undefined, origin: string): string {
  const parameters: string[] = [];
  if (hadToken) parameters.push(`error="${status === 401 ? 'invalid_token' : 'insufficient_scope'}"`);
  if (oidc) parameters.push(`resource_metadata="${origin}${METADATA_PATH}${path === MCP_PATH ? MCP_PATH : ''}"`);
  // Without a scope here, a client takes those of the metadata.
  if (oidc?.config.scopes) parameters.push(`scope="${[...new Set(['openid', ...oidc.config.scopes])].join(' ')}"`);
  return `Bearer ${parameters.join(', ')}`.trim();
}

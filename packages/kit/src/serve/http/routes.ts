import type { Caller } from '../../callers.ts';
import type { Exchange, JsonRoute } from '../tool-host.ts';
import { readJson, requireMethod } from './requests.ts';
import { HttpError, sendJson } from './responses.ts';
import { SSE_MESSAGES_PATH, type Sessions } from './sessions.ts';

export interface Routing {
  sessions: Sessions;
  stateless: boolean;
  maxBodyBytes: number;
  routes: Readonly<Record<string, JsonRoute>>;
}

/** Hands an authorized request to the MCP transport or the JSON route that its path names. */
export async function route(exchange: Exchange, caller: Caller | undefined, routing: Routing): Promise<void> {
  const { url, request, response } = exchange;
  const { sessions, stateless, routes } = routing;
  async function readPost(): Promise<unknown> {
    requireMethod(exchange, 'POST');
    return readJson(request, routing.maxBodyBytes);
  }

  if (url.pathname === '/mcp') {
    if (stateless) return sessions.stateless(exchange, caller, await readPost());
    requireMethod(exchange, 'POST', 'GET', 'DELETE');
    const body = request.method === 'POST' ? await readPost() : undefined;
    return sessions.streamable(exchange, caller, body);
  }
  if (url.pathname === '/sse' || url.pathname === SSE_MESSAGES_PATH) {
    if (stateless) throw new HttpError(404, 'Legacy SSE needs state, and this server is stateless. Use /mcp.');
    if (url.pathname === '/sse') {
      requireMethod(exchange, 'GET');
      return sessions.openSse(exchange, caller);
    }
    const sessionId = url.searchParams.get('sessionId') ?? '';
    return sessions.postSse(sessionId, exchange, caller, await readPost());
  }
  const answer = routes[url.pathname];
  if (!answer) throw new HttpError(404, 'Not found. MCP is at /mcp, and legacy SSE at /sse.');
  const clientGone = new AbortController();
  response.once('close', () => clientGone.abort());
  const body = await readPost();
  sendJson(response, 200, await answer(body, clientGone.signal));
}

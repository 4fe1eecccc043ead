import type { IncomingMessage, ServerResponse } from 'node:http';
import { ErrorCode } from '@modelcontextprotocol/sdk/types.js';
import { failureKind, messageOf, type FailureKind } from '../../errors.ts';
import { readBody, TooLargeError } from '../../http/reply.ts';
import { formatBytes } from '../../text/units.ts';
import type { JsonRoute } from '../tool-host.ts';
import { HttpError } from './gate.ts';
import { SSE_MESSAGES_PATH, type Sessions } from './sessions.ts';

const SERVER_ERROR = -32_000;
const STATUS: Record<FailureKind, number> = { usage: 400, refused: 403, config: 500, failed: 502 };

export interface Routing {
  sessions: Sessions;
  stateless: boolean;
  maxBodyBytes: number;
  routes: Readonly<Record<string, JsonRoute>>;
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

export function sendError(response: ServerResponse, error: unknown): void {
  if (response.headersSent) return void response.end();
  const status = error instanceof HttpError ? error.status : STATUS[failureKind(error)];
  if (status === 401) response.setHeader('www-authenticate', 'Bearer');
  // The rest of the body is not going to be read.
  if (status === 413) response.setHeader('connection', 'close');
  const code = (error instanceof HttpError && error.code) || SERVER_ERROR;
  sendJson(response, status, { jsonrpc: '2.0', id: null, error: { code, message: messageOf(error) } });
}

async function readJson(request: IncomingMessage, maxBytes: number): Promise<unknown> {
  const tooLarge = (): HttpError =>
    new HttpError(413, `The request is larger than the limit of ${formatBytes(maxBytes)}.`, ErrorCode.InvalidRequest);
  if (Number(request.headers['content-length']) > maxBytes) throw tooLarge();
  try {
    const body = await readBody(request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>, maxBytes);
    return JSON.parse(new TextDecoder().decode(body));
  } catch (error) {
    throw error instanceof TooLargeError
      ? tooLarge()
      : new HttpError(400, 'The body is not valid JSON.', ErrorCode.ParseError);
  }
}

export async function route(
  url: URL,
  request: IncomingMessage,
  response: ServerResponse,
  routing: Routing,
): Promise<void> {
  const { sessions, stateless, routes } = routing;
  const accept = async (...methods: string[]): Promise<unknown> => {
    if (methods.includes(request.method ?? '')) {
      return request.method === 'POST' ? readJson(request, routing.maxBodyBytes) : undefined;
    }
    response.setHeader('allow', methods.join(', '));
    throw new HttpError(405, `${url.pathname} takes ${methods.join(', ')}.`);
  };

  if (url.pathname === '/mcp') {
    if (stateless) return sessions.stateless(request, response, await accept('POST'));
    return sessions.streamable(request, response, await accept('POST', 'GET', 'DELETE'));
  }
  if (url.pathname === '/sse' || url.pathname === SSE_MESSAGES_PATH) {
    if (stateless) throw new HttpError(404, 'Legacy SSE needs state, and this server is stateless. Use /mcp.');
    if (url.pathname === '/sse') return accept('GET').then(() => sessions.openSse(response));
    return sessions.postSse(url.searchParams.get('sessionId') ?? '', request, response, await accept('POST'));
  }
  const answer = routes[url.pathname];
  if (!answer) throw new HttpError(404, 'Not found. MCP is at /mcp, and legacy SSE at /sse.');
  const gone = new AbortController();
  response.once('close', () => gone.abort());
  sendJson(response, 200, await answer(await accept('POST'), gone.signal));
}

import type { IncomingMessage } from 'node:http';
import { readBody, TooLargeError } from '../../http/reply.ts';
import { formatBytes } from '../../text/units.ts';
import type { Exchange } from '../tool-host.ts';
import { HttpError } from './responses.ts';

/** JSON-RPC's codes. */
const INVALID_REQUEST = -32_600;
const PARSE_ERROR = -32_700;

/** Reads a request's body as JSON. It throws a 413 past `maxBytes`, and a 400 for anything but JSON. */
export async function readJson(request: IncomingMessage, maxBytes: number): Promise<unknown> {
  const tooLarge = (): HttpError =>
    new HttpError(413, `The request is larger than the limit of ${formatBytes(maxBytes)}.`, INVALID_REQUEST);
  if (Number(request.headers['content-length']) > maxBytes) throw tooLarge();
  try {
    const body = await readBody(request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>, maxBytes);
    return JSON.parse(new TextDecoder().decode(body));
  } catch (error) {
    throw error instanceof TooLargeError ? tooLarge() : new HttpError(400, 'The body is not valid JSON.', PARSE_ERROR);
  }
}

/** Throws a 405 unless the request has one of these methods. */
export function requireMethod({ url, request, response }: Exchange, ...methods: string[]): void {
  if (methods.includes(request.method ?? '')) return;
  response.setHeader('allow', methods.join(', '));
  throw new HttpError(405, `${url.pathname} takes ${methods.join(', ')}.`);
}

import { promisify } from 'node:util';
import { brotliDecompress, unzip } from 'node:zlib';
import type { Dispatcher } from 'undici';
import { codeOf, messageOf } from '../errors.ts';
import { formatBytes } from '../text/units.ts';
import { readBody, TooLargeError } from './reply.ts';

export interface HttpRequest {
  url: URL;
  /** With names in lower case. */
  headers: Record<string, string>;
  /** Makes it a POST. */
  body?: string | undefined;
}

export interface HttpReply {
  status: number;
  headers: Dispatcher.ResponseData['headers'];
  body: Buffer;
}

/** A URL for a message: without the parts where credentials travel. */
export const endpointOf = (url: URL): string => url.origin + url.pathname;

export const isSuccess = ({ status }: { status: number }): boolean => status >= 200 && status < 300;

export function redirectOf({ status, headers: { location } }: HttpReply, from: URL): URL | undefined {
  const isRedirect = [301, 302, 303, 307, 308].includes(status) && typeof location === 'string';
  return isRedirect && URL.canParse(location, from.href) ? new URL(location, from) : undefined;
}

function decompress(body: Buffer, encoding: unknown, maxOutputLength: number): Buffer | Promise<Buffer> {
  if (body.length === 0 || typeof encoding !== 'string') return body;
  if (/^br$/i.test(encoding)) return promisify(brotliDecompress)(body, { maxOutputLength });
  return /^(?:(?:x-)?gzip|deflate)$/i.test(encoding) ? promisify(unzip)(body, { maxOutputLength }) : body;
}

/** One request and its whole reply. A failure names the endpoint, and has the first error as its `cause`. */
export async function exchange(
  dispatcher: Dispatcher,
  { url, headers, body }: HttpRequest,
  { signal, maxBytes, origin = url.origin }: { signal: AbortSignal; maxBytes: number; origin?: string },
): Promise<HttpReply> {
  try {
    const method = body === undefined ? 'GET' : 'POST';
    const reply = await dispatcher.request({ origin, path: url.pathname + url.search, method, headers, body, signal });
    const bytes = await decompress(await readBody(reply.body, maxBytes), reply.headers['content-encoding'], maxBytes);
    return { status: reply.statusCode, headers: reply.headers, body: bytes };
  } catch (cause) {
    signal.throwIfAborted();
    if (cause instanceof TooLargeError || codeOf(cause) === 'ERR_BUFFER_TOO_LARGE')
      throw new TooLargeError(`${endpointOf(url)} sent more than the limit of ${formatBytes(maxBytes)}.`);
    throw new Error(`The request to ${endpointOf(url)} failed: ${messageOf(cause).trim()}.`, { cause });
  }
}

import { pipeline } from 'node:stream';
import { promisify } from 'node:util';
import { brotliDecompress, createGunzip, unzip } from 'node:zlib';
import type { Dispatcher } from 'undici';
import { codeOf, messageOf } from '../errors.ts';
import { formatBytes } from '../text/units.ts';
import { type HttpReply, readBody, TooLargeError } from './reply.ts';

export interface HttpRequest {
  url: URL;
  /** With names in lower case. */
  headers: Record<string, string>;
  /** Makes it a POST. */
  body?: string | undefined;
  method?: 'DELETE' | undefined;
}

/** A URL for a message: without the parts where credentials travel. */
export const endpointOf = (url: URL): string => url.origin + url.pathname;

function requestFailure(url: URL, cause: unknown): Error {
  return new Error(`The request to ${endpointOf(url)} failed: ${messageOf(cause).trim()}.`, { cause });
}

function decompress(body: Buffer, encoding: unknown, maxOutputLength: number): Buffer | Promise<Buffer> {
  if (body.length === 0 || typeof encoding !== 'string') return body;
  if (/^br$/i.test(encoding)) return promisify(brotliDecompress)(body, { maxOutputLength });
  return /^(?:(?:x-)?gzip|deflate)$/i.test(encoding) ? promisify(unzip)(body, { maxOutputLength }) : body;
}

/**
 * Sends one request and reads its whole reply. A failure names the endpoint, and has the first error as its `cause`.
 */
export async function exchange(
  dispatcher: Dispatcher,
  request: HttpRequest,
  { signal, maxBytes, origin = request.url.origin }: { signal: AbortSignal; maxBytes: number; origin?: string },
): Promise<HttpReply> {
  const { url, headers, body } = request;
  try {
    const method = request.method ?? (body === undefined ? 'GET' : 'POST');
    const reply = await dispatcher.request({ origin, path: url.pathname + url.search, method, headers, body, signal });
    const received = await readBody(reply.body, maxBytes);
    const bytes = await decompress(received, reply.headers['content-encoding'], maxBytes);
    return { status: reply.statusCode, headers: reply.headers, body: bytes };
  } catch (cause) {
    signal.throwIfAborted();
    if (cause instanceof TooLargeError || codeOf(cause) === 'ERR_BUFFER_TOO_LARGE')
      throw new TooLargeError(`${endpointOf(url)} sent more than the limit of ${formatBytes(maxBytes)}.`);
    throw requestFailure(url, cause);
  }
}

/** A reply whose body is still coming. Read the body to its end, or break off: either ends the request. */
export interface StreamedReply extends Omit<HttpReply, 'body'> {
  body: AsyncIterable<Buffer>;
}

/** Sends a GET, and gives its reply as it comes, unzipped. It fails as `exchange` does. */
export async function streamedExchange(
  dispatcher: Dispatcher,
  { url, headers }: Pick<HttpRequest, 'url' | 'headers'>,
  signal: AbortSignal,
): Promise<StreamedReply> {
  const fail = (cause: unknown): never => {
    signal.throwIfAborted();
    throw requestFailure(url, cause);
  };
  const path = url.pathname + url.search;
  const reply = await dispatcher.request({ origin: url.origin, path, method: 'GET', headers, signal }).catch(fail);
  async function* chunks(): AsyncGenerator<Buffer> {
    const isZipped = reply.headers['content-encoding'] === 'gzip';
    try {
      yield* isZipped ? pipeline(reply.body, createGunzip(), () => {}) : reply.body;
    } catch (cause) {
      fail(cause);
    }
  }
  return { status: reply.statusCode, headers: reply.headers, body: chunks() };
}

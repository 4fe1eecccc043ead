import { jsonIn } from '../json.ts';
import type { Dispatcher } from 'undici';
import { formatBytes } from '../text/units.ts';

export interface HttpReply {
  status: number;
  headers: Dispatcher.ResponseData['headers'];
  body: Buffer;
}

/** A body was larger than its limit. */
export class TooLargeError extends Error {}

/** Reads a body, and stops as soon as it passes the limit. */
export async function readBody(
  body: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  maxBytes: number,
): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > maxBytes) throw new TooLargeError(`The body is larger than the limit of ${formatBytes(maxBytes)}.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks, size);
}

/** How many milliseconds a Retry-After header asks to wait. It may hold seconds or a date. */
export function retryAfterMs(header: string | string[] | undefined, now = Date.now()): number | undefined {
  if (typeof header !== 'string') return undefined;
  const wait = /^\s*[\d.]+\s*$/.test(header) ? Number(header) * 1000 : Date.parse(header) - now;
  return Number.isNaN(wait) ? undefined : Math.max(wait, 0);
}

/** Whether a text starts with more than two of the control characters that the WHATWG's MIME sniffing calls binary. */
export function isBinary(text: string): boolean {
  // oxlint-disable-next-line no-control-regex
  const controls = text.slice(0, 1024).match(/[\0-\x08\x0b\x0e-\x1a\x1c-\x1f]/g) ?? [];
  return controls.length > 2;
}

/** The body as text for a message, or only its size if it is binary. */
export function quotableBody({ body }: { body: Buffer }): string {
  const text = body.toString();
  return isBinary(text) ? `(${formatBytes(body.length)} of binary data)` : text;
}

/** Whether the status is 2xx. */
export const isSuccess = ({ status }: { status: number }): boolean => status >= 200 && status < 300;

/** Where a reply redirects to. Undefined if it is no redirect, or names no valid URL. */
export function redirectOf({ status, headers: { location } }: HttpReply, from: URL): URL | undefined {
  const isRedirect = [301, 302, 303, 307, 308].includes(status) && typeof location === 'string';
  return isRedirect && URL.canParse(location, from.href) ? new URL(location, from) : undefined;
}

/** A sentence about the wait that a 429 or 503 asks for, with a leading space. Empty if it asks for none. */
export function retryAdvice({ headers }: HttpReply): string {
  const wait = retryAfterMs(headers['retry-after']);
  return wait ? ` It asks for a wait of ${Math.ceil(wait / 1000)} s.` : '';
}

/** The body as JSON, or undefined if it is something else. */
export function jsonOf({ body }: { body: Buffer }): unknown {
  return jsonIn(body);
}

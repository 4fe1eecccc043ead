import { formatBytes } from '../text/units.ts';

export class TooLargeError extends Error {}

/** Reads a body, and stops as soon as it passes the limit. */
export async function readBody(body: AsyncIterable<Uint8Array>, maxBytes: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > maxBytes) throw new TooLargeError(`The body is larger than the limit of ${formatBytes(maxBytes)}.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks, size);
}

/** A Retry-After header, in seconds or as a date, as a wait. */
export function retryAfterMs(header: string | string[] | undefined, now = Date.now()): number | undefined {
  if (typeof header !== 'string') return undefined;
  const wait = /^\s*[\d.]+\s*$/.test(header) ? Number(header) * 1000 : Date.parse(header) - now;
  return Number.isNaN(wait) ? undefined : Math.max(wait, 0);
}

/** By the control characters that the WHATWG's MIME sniffing calls binary. A stray one or two do not make it so. */
export function isBinary(text: string): boolean {
  // oxlint-disable-next-line no-control-regex
  const controls = text.slice(0, 1024).match(/[\0-\x08\x0b\x0e-\x1a\x1c-\x1f]/g) ?? [];
  return controls.length > 2;
}

/** A body, as a message may quote it. */
export function quotableBody({ body }: { body: Buffer }): string {
  const text = body.toString();
  return isBinary(text) ? `(${formatBytes(body.length)} of binary data)` : text;
}

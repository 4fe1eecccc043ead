// Keeps other pages from acting with a person's cookie. SameSite does not: to a browser, every port of a host is one
// site, and so is every host of a domain.
import type { IncomingMessage } from 'node:http';
import { isLoopback } from '@bowline/kit/http';
import { HttpError } from '@bowline/kit/serve';

function isOwnOrigin({ headers: { origin, host } }: IncomingMessage, publicUrl: string | undefined): boolean {
  if (origin === undefined || !URL.canParse(origin)) return false;
  if (origin === publicUrl) return true;
  // The browser says in Host whom it is talking to, which also holds through a tunnel from another port.
  const isDirect = origin === `http://${host}`;
  return isDirect && (publicUrl === undefined || isLoopback(new URL(origin).hostname));
}

/** Throws a 403 unless the request comes from the console's own page, by scheme, host and port. */
export function requireOwnOrigin(request: IncomingMessage, publicUrl: string | undefined): void {
  if (isOwnOrigin(request, publicUrl)) return;
  throw new HttpError(
    403,
    'This request’s Origin is not the console’s own. Behind a proxy, set console.public_url to the address that people open.',
  );
}

/** Throws a 415 unless the body is declared as JSON, which no form can do. A DELETE needs no body. */
export function requireJson({ method, headers }: IncomingMessage): void {
  const type = headers['content-type'];
  if (method === 'DELETE' && type === undefined) return;
  if (!/^application\/json\s*(?:;|$)/i.test(type ?? ''))
    throw new HttpError(415, 'Send "Content-Type: application/json".');
}

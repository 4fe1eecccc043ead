import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { isLoopback } from '../../loopback.ts';
import { matchesAnyGlob } from '../../text/glob.ts';
import { isOwnAccount } from './peer.ts';
import { HttpError } from './responses.ts';

export interface AccessOptions {
  /** The address that is listened on. */
  host: string;
  token: string | undefined;
  allowedHosts: readonly string[];
}

const hostnameOf = (url: string): string | undefined => (URL.canParse(url) ? new URL(url).hostname : undefined);
const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

const OTHER_ACCOUNT =
  'Without a token this server answers only the account that started it, and this connection is not known to be from that account. ' +
  'Start the server with BOWLINE_HTTP_TOKEN set, and send it as "Authorization: Bearer …".';

/** Keeps out web pages, which can reach loopback directly or by DNS rebinding. It throws for a wrong Host or Origin. */
export function checkHostAndOrigin(
  { headers }: IncomingMessage,
  { host, allowedHosts }: AccessOptions,
  publicUrl?: string,
): void {
  const publicName = publicUrl && hostnameOf(publicUrl);
  const isAllowed = (name: string | undefined): boolean =>
    name !== undefined && (isLoopback(name) || name === publicName || matchesAnyGlob(allowedHosts, name));

  // Beyond loopback, the server knows its own names only from --allowed-host. Without them the Host is not checked,
  // which is safe: a token is required there, and a web page does not have it.
  const checksHost = isLoopback(host) || allowedHosts.length > 0;
  if (checksHost && !isAllowed(hostnameOf(`http://${headers.host ?? ''}`))) {
    throw new HttpError(403, 'This Host is not allowed. Name it with --allowed-host.');
  }
  if (headers.origin !== undefined && !isAllowed(hostnameOf(headers.origin))) {
    throw new HttpError(403, 'This Origin is not allowed. Name its host with --allowed-host.');
  }
}

/** The token of the request's `Authorization: Bearer` header, if it has one. */
export function bearerToken({ headers }: IncomingMessage): string | undefined {
  return /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1];
}

/** Compares two tokens in a time that says nothing about them. */
export function isSameToken(offered: string, token: string): boolean {
  return timingSafeEqual(digest(offered), digest(token));
}

/** Throws unless the request has the token or, if the server has none, comes from the same account. */
export async function authorize(request: IncomingMessage, token: string | undefined): Promise<void> {
  if (token === undefined) {
    if (await isOwnAccount(request.socket)) return;
    throw new HttpError(403, OTHER_ACCOUNT);
  }
  if (!isSameToken(bearerToken(request) ?? '', token)) {
    throw new HttpError(401, 'Send the server’s BOWLINE_HTTP_TOKEN as "Authorization: Bearer …".');
  }
}

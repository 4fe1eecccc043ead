import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { isLoopback } from '../../http/loopback.ts';
import { matchesAnyGlob } from '../../text/glob.ts';

export class HttpError extends Error {
  readonly status: number;
  /** JSON-RPC's, where it has one for this. */
  readonly code: number | undefined;

  constructor(status: number, message: string, code?: number) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

export interface GateOptions {
  /** The address that is listened on. */
  host: string;
  token: string | undefined;
  allowedHosts: readonly string[];
}

const hostnameOf = (url: string): string | undefined => (URL.canParse(url) ? new URL(url).hostname : undefined);
const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** Keeps out web pages, which can reach loopback directly or by DNS rebinding, and callers without the token. */
export function admit(headers: IncomingHttpHeaders, { host, token, allowedHosts }: GateOptions): void {
  const isAllowed = (name: string | undefined): boolean =>
    name !== undefined && (isLoopback(name) || matchesAnyGlob(allowedHosts, name));

  // On a network we cannot know our names unless told. There a token is required, which no rebound page has.
  const checksHost = isLoopback(host) || allowedHosts.length > 0;
  if (checksHost && !isAllowed(hostnameOf(`http://${headers.host ?? ''}`))) {
    throw new HttpError(403, 'This Host is not allowed. Name it with --allowed-host.');
  }
  if (headers.origin !== undefined && !isAllowed(hostnameOf(headers.origin))) {
    throw new HttpError(403, 'This Origin is not allowed. Name its host with --allowed-host.');
  }
  if (token === undefined) return;
  const offered = /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1] ?? '';
  if (!timingSafeEqual(digest(offered), digest(token))) {
    throw new HttpError(401, 'Send the server’s BOWLINE_HTTP_TOKEN as "Authorization: Bearer …".');
  }
}

import type { OidcConfig } from '../config/team.ts';
import type { Environment } from '../environment.ts';
import { messageOf } from '../errors.ts';
import { ApiClient } from '../http/api-client.ts';
import { endpointOf } from '../http/exchange.ts';
import { isPrivateChannel } from '../loopback.ts';
import { HttpError } from '../serve/http/responses.ts';

const MAX_REPLY_BYTES = 1024 * 1024;

/** The identity provider cannot be used just now, whatever the token. */
export class IssuerDownError extends HttpError {
  constructor(cause: string) {
    super(503, `The identity provider cannot be used. ${cause}`);
  }
}

/** As much of `fetch` as the OIDC libraries need. They send GETs, and POSTs of a form. */
export type Fetch = (
  url: string,
  init: { headers: Headers | Record<string, string>; body?: unknown },
) => Promise<Response>;

/** Makes a `fetch` that has Bowline's proxies, CAs and limits. If it gets no usable reply, it throws `IssuerDownError`. */
export function issuerFetch(config: OidcConfig, env: Environment): Fetch {
  const options = {
    env,
    timeoutSeconds: config.timeout_seconds,
    caFile: config.ca_file,
    maxReplyBytes: MAX_REPLY_BYTES,
  };
  // A provider may keep its keys on another host, to which another rule of NO_PROXY applies.
  const clients = new Map<string, ApiClient>();

  return async (address, init) => {
    const url = new URL(address);
    if (!isPrivateChannel(url)) throw new IssuerDownError(`It names ${endpointOf(url)}, which is not https.`);
    const client = clients.get(url.origin) ?? new ApiClient(options);
    clients.set(url.origin, client);

    const headers = Object.fromEntries(new Headers(init.headers));
    const body = init.body instanceof URLSearchParams ? init.body.toString() : undefined;
    const reply = await client.send({ url, headers, body }, new AbortController().signal).catch((error: unknown) => {
      throw new IssuerDownError(messageOf(error));
    });
    if (reply.status >= 500) throw new IssuerDownError(`${endpointOf(url)} answers with status ${reply.status}.`);
    const content = reply.body.length > 0 ? reply.body.toString() : null;
    return new Response(content, {
      status: reply.status,
      headers: { 'content-type': String(reply.headers['content-type']) },
    });
  };
}

import { lookup } from 'node:dns/promises';
import { isIP, isIPv6 } from 'node:net';
import {
  codeOf,
  messageOf,
  RefusedError,
  untilAborted,
  UsageError,
  withDeadline,
  type Environment,
} from '@bowline/kit';
import {
  bareHost,
  createDispatcher,
  endpointOf,
  exchange,
  proxyFor,
  redirectOf,
  type HttpReply,
} from '@bowline/kit/http';
import { USER_AGENT } from '../user-agent.ts';
import { forbiddenKind } from './address.ts';

const MAX_PAGE_BYTES = 8 * 1024 * 1024;
const MOST_REDIRECTS = 8;
const UNREACHABLE = /^(?:ECONNREFUSED|E(?:HOST|NET)UNREACH|EADDRNOTAVAIL|EAFNOSUPPORT|UND_ERR_CONNECT_TIMEOUT)$/;
const HEADERS = {
  accept: 'text/html, text/markdown, text/plain;q=0.9, */*;q=0.5',
  'accept-encoding': 'gzip, br',
  'user-agent': USER_AGENT,
};

export interface Route {
  env: Environment;
  timeoutSeconds: number;
  allowPrivate: readonly string[];
  trustProxy: boolean;
  resolve(host: string): Promise<string[]>;
}

/** IPv4 first: many machines have an IPv6 address that leads nowhere. */
export async function resolveHost(host: string): Promise<string[]> {
  const found = await lookup(host, { all: true });
  return found.toSorted((a, b) => a.family - b.family).map(({ address }) => address);
}

function checkedUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol))
    throw new UsageError('web_fetch reads only whole URLs that start with https:// or http://.');
  if (url.username || url.password) throw new UsageError('web_fetch sends no login: the URL has a user or a password.');
  return url;
}

/** What to dial for a URL. These very addresses are dialled, so a name cannot change its answer after the check. */
async function checkedTargets(url: URL, isProxied: boolean, route: Route): Promise<string[]> {
  const host = bareHost(url.hostname);
  if (isProxied && route.trustProxy && !isIP(host)) return [host];
  const addresses = isIP(host)
    ? [host]
    : await route.resolve(host).catch((error: unknown) => {
        const advice = isProxied ? ' If only the proxy can resolve names here, see search.fetch.trust_proxy.' : '';
        throw new Error(`Cannot resolve ${host}: ${codeOf(error) ?? messageOf(error)}.${advice}`);
      });
  for (const address of addresses) {
    const kind = forbiddenKind(host, address, route.allowPrivate);
    if (!kind) continue;
    const subject = address === host ? `${host} is` : `${host} leads to ${address},`;
    throw new RefusedError(
      `Refused: ${subject} a ${kind} address. The user can allow it in search.fetch.allow_private.`,
    );
  }
  return addresses;
}

async function get(url: URL, route: Route, signal: AbortSignal): Promise<HttpReply> {
  const proxy = proxyFor(url, route.env);
  const targets = await untilAborted(checkedTargets(url, proxy !== undefined, route), signal);
  const tls = isIP(bareHost(url.hostname)) ? {} : { servername: url.hostname };
  const dispatcher = await createDispatcher({ proxy, tls });
  const dial = async ([target = '', ...others]: string[]): Promise<HttpReply> => {
    const origin = `${url.protocol}//${isIPv6(target) ? `[${target}]` : target}${url.port && `:${url.port}`}`;
    const request = { url, headers: { ...HEADERS, host: url.host } };
    return exchange(dispatcher, request, { signal, origin, maxBytes: MAX_PAGE_BYTES }).catch((error: unknown) => {
      if (others.length > 0 && error instanceof Error && UNREACHABLE.test(codeOf(error.cause) ?? ''))
        return dial(others);
      throw error;
    });
  };
  return untilAborted(dial(targets), signal).finally(() => void dispatcher.destroy());
}

/** The reply at the end of a URL's redirects, each of which is checked as the first. */
export function download(
  link: string,
  route: Route,
  cancellation: AbortSignal,
): Promise<{ url: URL; reply: HttpReply }> {
  return withDeadline(route.timeoutSeconds, cancellation, async (signal) => {
    for (let [url, redirects] = [checkedUrl(link), 0]; redirects <= MOST_REDIRECTS; redirects++) {
      const reply = await get(url, route, signal).catch((error: unknown) => {
        if (signal.aborted && !cancellation.aborted)
          throw new Error(`${endpointOf(url)} gave no answer within ${route.timeoutSeconds} s (timeout_seconds).`);
        if (redirects === 0 || !(error instanceof RefusedError)) throw error;
        throw new RefusedError(`${error.message} The page redirected there.`);
      });
      const next = redirectOf(reply, url);
      if (!next) return { url, reply };
      url = checkedUrl(next.href);
    }
    throw new Error(`The page redirects more than ${MOST_REDIRECTS} times. It may want a login or cookies.`);
  });
}

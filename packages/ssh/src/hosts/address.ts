import { isIPv4, isIPv6, SocketAddress } from 'node:net';

export const DEFAULT_PORT = 22;
export const ADDRESS_FORMS = 'host, host:port or [IPv6]:port';

export interface Address {
  host: string;
  port: number;
}

/** One spelling for each host, so that another cannot slip past known_hosts or the allowed addresses. */
function canonicalHost(text: string): string | undefined {
  if (isIPv6(text)) {
    const [address = '', ...zone] = text.split('%');
    const short = new SocketAddress({ address, family: 'ipv6' }).address.replace(/^::ffff:(?=\d+\.)/, '');
    return [short, ...zone].join('%');
  }
  const host = text.toLowerCase().replace(/\.$/, '');
  // Resolvers read 127.1 and 0x7f000001 as addresses.
  if (/(?:^|\.)(?:\d+|0x[\da-f]*)$/.test(host)) return isIPv4(host) ? host : undefined;
  return host.length <= 253 && /^\w[\w-]*(?:\.[\w-]+)*$/.test(host) ? host : undefined;
}

/** `port` is absent when the text has none. */
export function parseAddress(typed: string): { host: string; port?: number } | undefined {
  const text = typed.trim();
  const parts = isIPv6(text)
    ? { host: text }
    : /^(?:\[(?<inner>.+)\]|(?<host>[^:]+))(?::(?<port>\d+))?$/.exec(text)?.groups;
  const { inner, host: name = inner ?? '', port }: Partial<Record<string, string>> = parts ?? {};
  const host = canonicalHost(name);
  if (host === undefined) return undefined;
  if (port === undefined) return { host };
  return Number(port) >= 1 && Number(port) <= 65_535 ? { host, port: Number(port) } : undefined;
}

export const withPort = ({ host, port }: Address): string => `${isIPv6(host) ? `[${host}]` : host}:${port}`;

export const formatAddress = (address: Address): string =>
  address.port === DEFAULT_PORT ? address.host : withPort(address);

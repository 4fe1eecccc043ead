import { BlockList, isIP } from 'node:net';
import type { Environment } from '../environment.ts';
import { bareHost, isLoopback } from '../loopback.ts';

export const PROXY_VARIABLES = ['HTTPS_PROXY', 'https_proxy', 'HTTP_PROXY', 'http_proxy', 'NO_PROXY', 'no_proxy'];

/** Whether an address lies in a range such as 10.0.0.0/8, or is the one address given. False for anything else. */
export function isInRange(range: string, address: string): boolean {
  const [, network = '', bits] = /^([^/]*)(?:\/(\d+))?$/.exec(range) ?? [];
  const version = isIP(network);
  const addressBits = version === 4 ? 32 : 128;
  if (version === 0 || isIP(address) === 0 || Number(bits ?? 0) > addressBits) return false;
  const list = new BlockList();
  list.addSubnet(network, bits ? Number(bits) : addressBits, version === 4 ? 'ipv4' : 'ipv6');
  return list.check(address, isIP(address) === 4 ? 'ipv4' : 'ipv6');
}

/** Whether a text is an IP address, or a range such as 10.0.0.0/8. */
export const isRange = (text: string): boolean => isInRange(text, text.split('/')[0] ?? '');

/** Whether one entry of NO_PROXY applies to a URL. */
function exempts(entry: string, url: URL): boolean {
  const host = bareHost(url.hostname);
  if (entry === '*' || isInRange(entry, host)) return true;
  const [, name = '', port] = /^(.*?)(?::(\d+))?$/.exec(entry) ?? [];
  const defaultPort = url.protocol === 'https:' ? '443' : '80';
  if (port && port !== (url.port || defaultPort)) return false;
  const domain = bareHost(name).replace(/^\*\./, '.');
  return domain.startsWith('.') ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`);
}

/** The proxy for a URL by Go's rules, which are kubectl's: NO_PROXY takes CIDR ranges, and loopback is never proxied. */
export function proxyFor(url: URL, env: Environment): string | undefined {
  const proxy = url.protocol === 'https:' ? env.HTTPS_PROXY || env.https_proxy : env.HTTP_PROXY || env.http_proxy;
  if (!proxy || isLoopback(url.hostname)) return undefined;
  const exemptions = (env.NO_PROXY || env.no_proxy || '')
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  if (exemptions.some((entry) => exempts(entry, url))) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

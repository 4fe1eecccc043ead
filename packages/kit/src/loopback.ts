import { isIPv4 } from 'node:net';

/** A URL's hostname without the brackets of an IPv6 address. */
export const bareHost = (hostname: string): string => hostname.replace(/^\[|\]$/g, '');

/** Whether a hostname is `localhost` or a loopback address. It looks up no name. */
export function isLoopback(hostname: string): boolean {
  const host = bareHost(hostname).toLowerCase();
  return host === 'localhost' || host === '::1' || (isIPv4(host) && host.startsWith('127.'));
}

/** Whether what is sent to a URL is hidden from the network: it is https, or on loopback. */
export function isPrivateChannel({ protocol, hostname }: URL): boolean {
  return protocol === 'https:' || isLoopback(hostname);
}

import { isIP } from 'node:net';
import { matchesGlob } from '@bowline/kit';
import { isInRange } from '@bowline/kit/http';
import ipaddr from 'ipaddr.js';

const KINDS: Record<string, string> = {
  loopback: 'loopback',
  linkLocal: 'link-local',
  private: 'private',
  uniqueLocal: 'private',
  carrierGradeNat: 'private',
};

/** An IPv6 address that only wraps an IPv4 one, mapped or for NAT64, is judged as that. */
function unwrapped(address: string): ipaddr.IPv4 | ipaddr.IPv6 {
  const parsed = ipaddr.parse(address);
  const wraps = ['::ffff:0:0/96', '64:ff9b::/96', '::/96'].some(
    (range) => parsed.kind() === 'ipv6' && parsed.match(ipaddr.parseCIDR(range)),
  );
  const isOwn = ['loopback', 'unspecified'].includes(parsed.range());
  return wraps && !isOwn ? ipaddr.fromByteArray(parsed.toByteArray().slice(-4)) : parsed;
}

/** What kind of address this is, if it may not be dialled for that host name. */
export function forbiddenKind(host: string, address: string, allowed: readonly string[]): string | undefined {
  const target = unwrapped(address);
  const range = target.range();
  if (range === 'unicast') return undefined;
  // A pattern is for names only: 10.* must not pass for a range, nor * for leave to dial any number.
  const name = isIP(host) ? undefined : host.replace(/\.$/, '');
  const allows = (entry: string): boolean =>
    isInRange(entry, target.toString()) || (name !== undefined && matchesGlob(entry.toLowerCase(), name));
  return allowed.some(allows) ? undefined : (KINDS[range] ?? 'reserved');
}

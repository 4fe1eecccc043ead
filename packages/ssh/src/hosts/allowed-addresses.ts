import { BlockList, isIP } from 'node:net';
import { matchesGlob } from '@bowline/kit';
import { type Address, withPort } from './address.ts';

const familyOf = (host: string) => (isIP(host) === 6 ? 'ipv6' : 'ipv4');

function parseRange(rule: string): BlockList | undefined {
  const [, base = rule, bits] = /^(.*)\/(\d+)$/.exec(rule) ?? [];
  const width = isIP(base) === 6 ? 128 : 32;
  if (!isIP(base) || Number(bits ?? width) > width) return undefined;
  const range = new BlockList();
  range.addSubnet(base, Number(bits ?? width), familyOf(base));
  return range;
}

export const isAddressRule = (rule: string): boolean => parseRange(rule) !== undefined || /^[\w*?.:[\]-]+$/.test(rule);

function matches(rule: string, address: Address): boolean {
  const { host } = address;
  const range = parseRange(rule);
  // A name is not looked up: it could resolve otherwise a moment later, and the lookup would come before the user's yes.
  if (range) return isIP(host) !== 0 && range.check(host, familyOf(host));
  // 10.0.* means addresses, not 10.0.example.com.
  if (/^[\d.*?]*\d[\d.*?]*(?::|$)/.test(rule) && !isIP(host)) return false;
  return [host, withPort(address)].some((spelling) => matchesGlob(rule.toLowerCase(), spelling));
}

export const isAllowed = (rules: readonly string[] | undefined, address: Address): boolean =>
  rules?.some((rule) => matches(rule, address)) ?? true;

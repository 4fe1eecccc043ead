import { isIP } from 'node:net';
import { matchesGlob } from '@bowline/kit';
import { isInRange, isRange } from '@bowline/kit/http';
import { type Address, withPort } from './address.ts';

export const isAddressRule = (rule: string): boolean => isRange(rule) || /^[\w*?.:[\]-]+$/.test(rule);

function matches(rule: string, address: Address): boolean {
  const { host } = address;
  // A name is not looked up: it could resolve otherwise a moment later, and the lookup would come before the user's yes.
  if (isRange(rule)) return isInRange(rule, host);
  // 10.0.* means addresses, not 10.0.example.com.
  if (/^[\d.*?]*\d[\d.*?]*(?::|$)/.test(rule) && !isIP(host)) return false;
  return [host, withPort(address)].some((spelling) => matchesGlob(rule.toLowerCase(), spelling));
}

export const isAllowed = (rules: readonly string[] | undefined, address: Address): boolean =>
  rules?.some((rule) => matches(rule, address)) ?? true;

import { isDeepStrictEqual } from 'node:util';
import { Redactor } from '@bowline/kit';
import { jsonOrText, pairOf } from '../commands/call-arguments.ts';
import { wordsOf } from './words.ts';

/**
 * Whether a command's `key=value` words may hold a secret. They are judged as the record judges a call's arguments,
 * since quotes and escapes can hide from a search of the line what a value is.
 */
export function hasSecretArgument(line: string): boolean {
  if (!/^\/[a-z]+\s.*=/is.test(line)) return false;
  let words: string[];
  try {
    words = wordsOf(line);
  } catch {
    // With a quote out of place, nobody can tell where a value ends.
    return /^\/(?:call|policy)\s/i.test(line);
  }
  const redactor = new Redactor();
  const pairs = words.map(pairOf).filter((pair) => pair !== undefined);
  const readings = [pairs, pairs.map(([key, text]) => [key, jsonOrText(text)] as const)];
  return readings.some((entries) => {
    const args = Object.fromEntries(entries);
    return !isDeepStrictEqual(redactor.redactData(args), args);
  });
}

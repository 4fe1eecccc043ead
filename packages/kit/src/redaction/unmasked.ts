import { indent } from '../text/columns.ts';
import { REDACTED } from './mark.ts';
import type { Redactor } from './redactor.ts';

/** The arguments that hold what will be run: a line, a list of words, or a script. */
const RUN_ARGUMENTS = ['command', 'stdin'];

/**
 * Redaction by shape can hide part of a command from the person who is to vouch for it. This goes under their question,
 * and nowhere else. It still masks the secrets that the redactor was told of, and is empty if nothing else was hidden.
 */
export function unmaskedCommand(args: Readonly<Record<string, unknown>>, shown: string, redactor: Redactor): string {
  if (!shown.includes(REDACTED)) return '';
  const parts = RUN_ARGUMENTS.flatMap((name) => {
    const value = args[name];
    if (value === undefined) return [];
    const text = redactor.redactKnown(typeof value === 'string' ? value : JSON.stringify(value));
    return shown.includes(text) || shown.includes(indent(text)) ? [] : `\nThe ${name}, unmasked:\n${indent(text)}`;
  });
  return parts.join('');
}

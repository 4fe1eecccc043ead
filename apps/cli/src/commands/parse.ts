import { parseArgs } from 'node:util';
import { didYouMean, messageOf, parserOptions, UsageError } from '@bowline/kit';
import type { FlagTable, FlagValues } from '@bowline/kit';
import type { Command } from './command.ts';

/** Says that there is no such flag, and names a near one. */
export function unknownFlag(spelling: string, flags: FlagTable): string {
  const spellings = Object.keys(flags).map((name) => `--${name}`);
  return `Unknown option '${spelling}'.${spelling.startsWith('--') ? didYouMean(spelling, spellings) : ''}`;
}

/** Splits a command's words into arguments and flags. An error's message ends with `usage`. */
export function parseWords(
  words: string[],
  { arity: [fewest, most] = [0, 0] }: Command,
  known: FlagTable,
  usage: string,
): { args: string[]; flags: FlagValues } {
  const parsing = { args: words, allowPositionals: true, options: parserOptions(known) };
  for (const token of parseArgs({ ...parsing, strict: false, tokens: true }).tokens) {
    if (token.kind === 'option' && !Object.hasOwn(known, token.name))
      throw new UsageError(`${unknownFlag(token.rawName, known)}\nUsage: ${usage}`);
  }
  let parsed;
  try {
    parsed = parseArgs(parsing);
  } catch (error) {
    const [firstSentence] = messageOf(error).split(/\.\s/);
    throw new UsageError(`${firstSentence}.\nUsage: ${usage}`);
  }
  const { positionals: args, values: flags } = parsed;
  if (args.length < fewest) throw new UsageError(`Too few arguments.\nUsage: ${usage}`);
  if (args.length > most) throw new UsageError(`Too many arguments.\nUsage: ${usage}`);
  return { args, flags };
}

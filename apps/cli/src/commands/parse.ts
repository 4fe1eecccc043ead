import { parseArgs } from 'node:util';
import { messageOf, parseConfig, UsageError } from '@bowline/kit';
import type { Command, FlagOptions, Flags } from './command.ts';

/** `usage` is the whole line, for the message. */
export function parseWords(
  words: string[],
  { flags: own, arity: [fewest, most] = [0, 0] }: Command,
  usage: string,
  common: FlagOptions = {},
): { args: string[]; flags: Flags } {
  let parsed;
  try {
    parsed = parseArgs({ args: words, allowPositionals: true, options: { ...common, ...own } });
  } catch (error) {
    throw new UsageError(`${messageOf(error).split(/\.\s/)[0]}.\nUsage: ${usage}`);
  }
  const { positionals: args, values: flags } = parsed;
  if (args.length < fewest || args.length > most)
    throw new UsageError(`Too ${args.length < fewest ? 'few' : 'many'} arguments.\nUsage: ${usage}`);
  return { args, flags };
}

/** Read as the config is, whose messages give a place and quote nothing, since the text may hold a secret. */
export function parseJsonArguments(text: string): Record<string, unknown> {
  if (!/^\s*(?:[{/]|$)/.test(text))
    throw new UsageError(`The arguments must be one JSON object, such as '{"kind": "pods"}'.`);
  return parseConfig(text, 'arguments').data;
}

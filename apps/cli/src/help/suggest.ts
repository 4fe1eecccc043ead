// What a shell offers for the word that is being typed.
import { textFlag, type FlagTable } from '@bowline/kit';
import type { Description } from '../commands/command.ts';
import { CHAT, PROMPT } from '../commands/index.ts';
import { DESCRIPTIONS, EVERY_FLAG, flagsOf, skim } from './descriptions.ts';

export interface Suggestion {
  word: string;
  help?: string;
}

/** The kubeconfig's contexts, under this config file or the usual one. */
export type FindContexts = (configPath: string | undefined) => Promise<string[]>;

const plain = (words: readonly string[] = []): Suggestion[] => words.map((word) => ({ word }));
const commands = (): Suggestion[] => [...DESCRIPTIONS].map(([word, { help }]) => ({ word, help }));
const flagNames = (flags: FlagTable): Suggestion[] =>
  Object.entries(flags).map(([name, { help }]) => ({ word: `--${name}`, help }));

async function candidates(before: string[], typed: string, findContexts: FindContexts): Promise<Suggestion[]> {
  const { values, positionals, tokens } = skim(before);
  const [name, ...args] = positionals;
  let description: Description | undefined = name === undefined ? CHAT : DESCRIPTIONS.get(name);
  if (values.print) description = PROMPT;
  if (!description) return [];

  async function valuesOf(flag: string): Promise<readonly string[]> {
    if (flag === 'context') return findContexts(textFlag(values, 'config'));
    return EVERY_FLAG[flag]?.choices ?? [];
  }

  const last = tokens.at(-1);
  const awaitsValue = last?.kind === 'option' && last.value === undefined && EVERY_FLAG[last.name]?.value;
  if (awaitsValue) return plain(await valuesOf(last.name));

  const [, joined] = /^--([^=]+)=/.exec(typed) ?? [];
  if (joined) return plain((await valuesOf(joined)).map((value) => `--${joined}=${value}`));

  if (typed.startsWith('-')) return flagNames(flagsOf(description));
  if (description === CHAT || (name === 'help' && args.length === 0)) return commands();
  return args.length === 0 ? plain(description.choices) : [];
}

/** `words` are those after "bowline". The last is the one being typed, and may be empty. */
export async function suggest(words: readonly string[], findContexts: FindContexts): Promise<Suggestion[]> {
  const typed = words.at(-1) ?? '';
  const all = await candidates(words.slice(0, -1), typed, findContexts);
  // A line end or a tab in a context's name would break the lines that the shell reads.
  return all.filter(({ word }) => word.startsWith(typed) && !/\p{Cc}/u.test(word));
}

import { parseArgs } from 'node:util';
import { parserOptions, UsageError } from '@bowline/kit';
import manifest from '../package.json' with { type: 'json' };
import { App } from './app.ts';
import type { Listing } from './commands/command.ts';
import { commandHelp, generalHelp, usageOf } from './commands/help-text.ts';
import { CHAT, EVERY_FLAG, flagsOf, listingOf, PROMPT } from './commands/index.ts';
import { parseWords, unknownFlag } from './commands/parse.ts';
import { print } from './terminal/output.ts';

interface Choice {
  /** The record's `origin`. */
  name: string;
  /** What chooses it on the command line. */
  word: string;
  listing: Listing;
  /** The arguments without the command's name. */
  words: string[];
}

/** Reads the arguments before the command is known. The flags of all commands count, so that no value passes for a command. */
const skim = (args: string[]) => parseArgs({ args, options: parserOptions(EVERY_FLAG), strict: false, tokens: true });

/** The command is the first argument that is no flag. With -p, that is part of the prompt instead. */
function chooseCommand(argv: string[]): Choice {
  const { values, tokens } = skim(argv);
  if (values.print) return { name: 'prompt', word: '-p', listing: PROMPT, words: argv };
  for (const token of tokens) {
    // What follows an unknown flag may be its value.
    if (token.kind === 'option' && !Object.hasOwn(EVERY_FLAG, token.name))
      throw new UsageError(`${unknownFlag(token.rawName, EVERY_FLAG)} See bowline --help.`);
    if (token.kind !== 'positional') continue;
    const words = argv.toSpliced(token.index, 1);
    return { name: token.value, word: token.value, listing: listingOf(token.value), words };
  }
  return { name: 'chat', word: '', listing: { ...CHAT, load: () => import('./chat/chat.ts') }, words: argv };
}

/** Runs the command that the arguments name, and gives the exit status. */
export async function runCommandLine(argv: string[], signal: AbortSignal): Promise<number> {
  const { name, word, listing, words } = chooseCommand(argv);
  const { values } = skim(argv);
  if (values.help) print(word ? commandHelp(word, listing) : generalHelp());
  else if (values.version) print(manifest.version);
  if (values.help || values.version) return 0;

  const { command } = await listing.load();
  const usage = `${usageOf(word, listing)}. See ${['bowline', word, '--help'].filter(Boolean).join(' ')}.`;
  const { args, flags } = parseWords(words, command, flagsOf(listing), usage);
  if (flags.continue && flags.resume) throw new UsageError('Give --continue or --resume, not both.');
  const app = new App(name, flags);
  try {
    return (await command.run({ app, args, flags, signal, print })) ?? 0;
  } finally {
    await app.close();
  }
}

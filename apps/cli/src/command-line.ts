import { UsageError } from '@bowline/kit';
import manifest from '../package.json' with { type: 'json' };
import { App } from './app.ts';
import type { Command, Description } from './commands/command.ts';
import { CHAT, COMMANDS, PROMPT } from './commands/index.ts';
import { parseWords, unknownFlag } from './commands/parse.ts';
import { descriptionOf, EVERY_FLAG, flagsOf, skim } from './help/descriptions.ts';
import { commandHelp, generalHelp, usageHint } from './help/help-text.ts';
import { print } from './terminal/output.ts';

interface Choice {
  /** The record's `origin`. */
  name: string;
  /** What chooses it on the command line. */
  word: string;
  description: Description;
  /** The arguments without the command's name. */
  words: string[];
}

/** The command is the first argument that is no flag. With -p, that is part of the prompt instead. */
function chooseCommand(argv: string[]): Choice {
  const { values, tokens } = skim(argv);
  if (values.print) return { name: 'prompt', word: '-p', description: PROMPT, words: argv };
  for (const token of tokens) {
    // What follows an unknown flag may be its value, and no command.
    if (token.kind === 'option' && !Object.hasOwn(EVERY_FLAG, token.name))
      throw new UsageError(`${unknownFlag(token.rawName, EVERY_FLAG)} See bowline --help.`);
    if (token.kind !== 'positional') continue;
    const name = token.value;
    return { name, word: name, description: descriptionOf(name), words: argv.toSpliced(token.index, 1) };
  }
  return { name: 'chat', word: '', description: CHAT, words: argv };
}

function load(name: string): Promise<{ command: Command }> {
  if (name === 'prompt') return PROMPT.load();
  if (name === 'help') return import('./help/help.ts');
  if (name === 'completion') return import('./help/completion.ts');
  return COMMANDS.get(name)?.load() ?? import('./chat/chat.ts');
}

/** Runs the command that the arguments name, and gives the exit status. */
export async function runCommandLine(argv: string[], signal: AbortSignal): Promise<number> {
  const { name, word, description, words } = chooseCommand(argv);
  const { values } = skim(argv);
  if (values.help) {
    print(word ? commandHelp(word, description) : generalHelp());
    return 0;
  }
  if (values.version) {
    print(manifest.version);
    return 0;
  }

  const { command } = await load(name);
  const { args, flags } = parseWords(words, command, flagsOf(description), usageHint(word, description));
  if (flags.continue && flags.resume) throw new UsageError('Give --continue or --resume, not both.');
  const app = new App(name, flags);
  try {
    return (await command.run({ app, args, flags, signal, print })) ?? 0;
  } finally {
    await app.close();
  }
}

// Every command and flag of the command line.
import { parseArgs } from 'node:util';
import { didYouMean, parserOptions, UsageError, type FlagTable } from '@bowline/kit';
import type { Description } from '../commands/command.ts';
import { CHAT, COMMANDS, PROMPT } from '../commands/index.ts';
import { GENERAL_FLAGS } from '../commands/run-flags.ts';
import { SCRIPTS } from './completion-scripts.ts';

/** The commands that tell of the others. */
const OWN: Record<string, Description> = {
  completion: {
    usage: 'SHELL',
    help: 'Print the script that completes commands in bash, zsh or fish.',
    choices: [...SCRIPTS.keys()],
    flags: { suggest: { help: 'For the script: print what may follow the words after "--".' } },
    examples: [
      'eval "$(bowline completion bash)"  # in ~/.bashrc',
      'eval "$(bowline completion zsh)"   # in ~/.zshrc, after compinit',
      'eval "$(bowline completion fish)"  # in ~/.config/fish/config.fish',
    ],
  },
  help: {
    usage: '[COMMAND]',
    help: 'Show this, or a command’s options.',
  },
};

/** By the command's name. */
export const DESCRIPTIONS: ReadonlyMap<string, Description> = new Map([...COMMANDS, ...Object.entries(OWN)]);

/** The command of this name. */
export function descriptionOf(name: string): Description {
  const description = DESCRIPTIONS.get(name);
  if (description) return description;
  const advice = didYouMean(name, DESCRIPTIONS.keys()) || ' A prompt goes after -p.';
  throw new UsageError(`There is no command "${name}".${advice} See bowline --help.`);
}

/** All the flags that a command takes on the command line. */
export const flagsOf = ({ flags, runFlags }: Description): FlagTable => ({ ...flags, ...runFlags, ...GENERAL_FLAGS });

/** The flags of all commands. A name is a switch in all of them, or takes a value in all. */
export const EVERY_FLAG: FlagTable = Object.fromEntries(
  [CHAT, PROMPT, ...DESCRIPTIONS.values()].flatMap((description) => Object.entries(flagsOf(description))),
);

/** Reads arguments before the command is known. The flags of all commands count, so that no value passes for a command. */
export const skim = (args: string[]) =>
  parseArgs({ args, options: parserOptions(EVERY_FLAG), strict: false, tokens: true });

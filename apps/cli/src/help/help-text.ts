import { columns, flagRows, indent } from '@bowline/kit';
import manifest from '../../package.json' with { type: 'json' };
import type { Description } from '../commands/command.ts';
import { CHAT, PROMPT } from '../commands/index.ts';
import { GENERAL_FLAGS } from '../commands/run-flags.ts';
import { DESCRIPTIONS } from './descriptions.ts';

const EXIT_STATUSES = 'Exit status: 0 done, 1 failed, 2 bad usage or config, 3 refused.';

const spaced = (...words: string[]): string => words.filter(Boolean).join(' ');
const section = (title: string, lines: readonly string[]): string =>
  lines.length > 0 ? `${title}:\n${indent(lines.join('\n'))}` : '';
const paragraphs = (...texts: string[]): string => texts.filter(Boolean).join('\n\n');

/** As "bowline undo [ID] [OPTIONS]". `word` is what chooses the command: its name, "-p", or nothing for the chat. */
const usageOf = (word: string, { usage }: Description): string => spaced('bowline', word, usage, '[OPTIONS]');

/** What a mistake in a command's arguments is answered with. */
export const usageHint = (word: string, description: Description): string =>
  `${usageOf(word, description)}\nSee ${spaced('bowline', word, '--help')}.`;

/** What `bowline --help` prints. */
export function generalHelp(): string {
  const all: [string, Description][] = [['', CHAT], ['-p', PROMPT], ...DESCRIPTIONS];
  const commands = all.map(([word, { usage, help }]) => [spaced('bowline', word, usage), help]);
  return paragraphs(
    manifest.description,
    section('Usage', columns(commands)),
    section('Options', columns(flagRows({ ...CHAT.runFlags, ...GENERAL_FLAGS }))),
    `"bowline help COMMAND" shows a command’s own options.\n${EXIT_STATUSES}`,
  );
}

/** What `bowline COMMAND --help` prints. */
export function commandHelp(word: string, description: Description): string {
  const { help, flags, runFlags, examples = [] } = description;
  return paragraphs(
    help,
    `Usage: ${usageOf(word, description)}`,
    section('Options', columns(flagRows({ ...flags, ...runFlags }))),
    section('Examples', examples),
    '"bowline help" shows the options that every command takes.',
  );
}

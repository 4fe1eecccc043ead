import { didYouMean, UsageError } from '@bowline/kit';
import type { App } from '../app.ts';
import { parseWords } from '../commands/parse.ts';
import { print as printVerbatim, type Print } from '../terminal/output.ts';
import { print as printWrapped } from '../terminal/sentences.ts';
import { SLASH_COMMANDS, SLASH_NAMES } from './commands/index.ts';
import { wordsOf } from './words.ts';

export { completeSlash } from './complete-slash.ts';

/** The commands whose output the model should know of when the user next speaks. */
const NOTED = new Set(['call', 'undo', 'rewind', 'triage']);

/** Whether a line is a command. A line that begins with a path, such as /var/log, is a prompt. */
export const isSlashCommand = (line: string): boolean => /^\/[a-z]+(?:\s|$)/i.test(line);

/** Runs a line such as `/undo`, and tells the model of its output where that matters. */
export async function runSlashCommand(line: string, app: App, signal: AbortSignal): Promise<void> {
  const [first = ''] = line.split(/\s/, 1);
  const rest = line.slice(first.length).trim();
  const name = first.slice(1).toLowerCase();
  const found = SLASH_COMMANDS.get(name);
  if (!found) throw new UsageError(`There is no command ${first}.${didYouMean(first, SLASH_NAMES)} See /help.`);
  const { command } = await found.load();
  const parsed = found.takesText
    ? { args: [rest], flags: {} }
    : parseWords(wordsOf(rest), command, found.flags ?? {}, `/${name} ${found.usage}`);

  const print = found.printsVerbatim ? printVerbatim : printWrapped;
  const printed: string[] = [];
  const printAndKeep: Print = (text, ...looks) => {
    printed.push(text);
    print(text, ...looks);
  };
  await command.run({ app, ...parsed, signal, print: printAndKeep });

  const agent = await app.agent();
  if (NOTED.has(name) && printed.length > 0 && agent.model) {
    const typed = name === 'call' ? `/call ${parsed.args[0]}` : line;
    agent.note([typed, ...printed].join('\n'));
  }
}

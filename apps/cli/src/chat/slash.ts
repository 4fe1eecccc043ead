import { MODES, type Mode } from '@bowline/agent';
import { columns, didYouMean, UsageError } from '@bowline/kit';
import type { App } from '../app.ts';
import type { Command, Listing } from '../commands/command.ts';
import { COMMANDS } from '../commands/index.ts';
import { parseWords } from '../commands/parse.ts';
import { callAndPrint } from '../commands/call-and-print.ts';
import { print, type Print } from '../terminal/output.ts';

/** The commands whose output the model should know of when the user next speaks. */
const NOTED = new Set(['call', 'undo', 'rewind', 'triage']);

const modeCommand: Command = {
  arity: [0, 1],
  async run({ app, args: [mode] }) {
    const agent = await app.agent();
    if (mode !== undefined) agent.setMode(mode.toLowerCase() as Mode);
    print(`The mode is ${agent.mode}.`);
  },
};
const rewindCommand: Command = { run: (invocation) => callAndPrint(invocation, 'rewind', {}) };
const helpCommand: Command = { run: async () => print(helpText()) };

const listing = (usage: string, help: string, command: Command): Listing => ({
  usage,
  help,
  load: async () => ({ command }),
});

const SLASH_COMMANDS = new Map<string, Listing>([
  ...[...COMMANDS].filter(([, { inChat }]) => inChat),
  ['mode', listing(`[${MODES.join('|')}]`, 'Show or change the mode.', modeCommand)],
  ['rewind', listing('', 'Put the workspace’s files back as they were before the last change.', rewindCommand)],
  ['help', listing('', 'Show this.', helpCommand)],
]);

export const SLASH_NAMES = [...SLASH_COMMANDS.keys(), 'exit'].map((name) => `/${name}`);

function helpText(): string {
  const rows = [...SLASH_COMMANDS].flatMap(([name, { usage: words, help }]) => {
    const helpRow = [`/${name}`, help];
    return words ? [helpRow, ['', `/${name} ${words}`]] : [helpRow];
  });
  return columns([...rows, ['/exit', 'Leave, as Ctrl-D does. Ctrl-C stops a turn.']]).join('\n');
}

/** Whether a line is a command. A line that begins with a path, such as /var/log, is a prompt. */
export const isSlashCommand = (line: string): boolean => /^\/[a-z]+(?:\s|$)/i.test(line);

/** Splits a line at spaces. JSON runs to the end of the line, with or without the quotes that a shell would need. */
function wordsOf(text: string): string[] {
  const [, before = text, json] = /^([^{]*?)'?(\{.*?)'?$/s.exec(text) ?? [];
  const words = before.split(/\s+/).filter(Boolean);
  return json ? [...words, json] : words;
}

/** Runs a line such as `/undo`, and tells the model of its output where that matters. */
export async function runSlashCommand(line: string, app: App, signal: AbortSignal): Promise<void> {
  const [first = '', ...words] = wordsOf(line);
  const name = first.slice(1).toLowerCase();
  const found = SLASH_COMMANDS.get(name);
  if (!found) throw new UsageError(`There is no command ${first}.${didYouMean(first, SLASH_NAMES)} See /help.`);
  const { command } = await found.load();
  const parsed = parseWords(words, command, found.flags ?? {}, `/${name} ${found.usage}`);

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

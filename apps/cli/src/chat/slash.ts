import { MODES, type Mode } from '@bowline/agent';
import { columns, didYouMean, UsageError } from '@bowline/kit';
import type { App } from '../app.ts';
import type { Listing } from '../commands/command.ts';
import { COMMANDS } from '../commands/index.ts';
import { parseWords } from '../commands/parse.ts';
import { callAndReport } from '../commands/report.ts';
import { print } from '../terminal/output.ts';

/** The commands whose output the model should know of when the user next speaks. */
const NOTED = new Set(['call', 'undo', 'rewind', 'triage']);

const OWN: Record<string, Listing> = {
  mode: {
    usage: `[${MODES.join('|')}]`,
    help: 'Show or change the mode.',
    load: async () => ({
      command: {
        arity: [0, 1],
        async run({ app, args: [mode] }) {
          const agent = await app.agent();
          if (mode !== undefined) agent.setMode(mode.toLowerCase() as Mode);
          print(`The mode is ${agent.mode}.`);
        },
      },
    }),
  },
  rewind: {
    usage: '',
    help: 'Put the workspace’s files back as they were before the last change.',
    load: async () => ({ command: { run: (invocation) => callAndReport(invocation, 'rewind', {}) } }),
  },
  help: { usage: '', help: 'Show this.', load: async () => ({ command: { run: async () => print(helpText()) } }) },
};

const SLASH_COMMANDS = new Map([...[...COMMANDS].filter(([, { inChat }]) => inChat), ...Object.entries(OWN)]);

export const SLASH_NAMES = [...SLASH_COMMANDS.keys(), 'exit'].map((name) => `/${name}`);

function helpText(): string {
  const rows = [...SLASH_COMMANDS].flatMap(([name, { usage, help }]) => {
    const words = usage.replace(/ ?\[--json.*/, '');
    return [[`/${name}`, help], ...(words ? [['', `/${name} ${words}`]] : [])];
  });
  return columns([...rows, ['/exit', 'Leave, as Ctrl-D does. Ctrl-C stops a turn.']]).join('\n');
}

/** A path such as /var/log is the start of a prompt. */
export const isSlashCommand = (line: string): boolean => /^\/[a-z]+(?:\s|$)/i.test(line);

/** At spaces, but JSON runs to the end of the line, with or without the quotes that a shell would need. */
function wordsOf(text: string): string[] {
  const [, before = text, json] = /^([^{]*?)'?(\{.*?)'?$/s.exec(text) ?? [];
  return [...before.split(/\s+/).filter(Boolean), ...(json ? [json] : [])];
}

export async function runSlashCommand(line: string, app: App, signal: AbortSignal): Promise<void> {
  const [first = '', ...words] = wordsOf(line);
  const name = first.slice(1).toLowerCase();
  const listing = SLASH_COMMANDS.get(name);
  if (!listing) throw new UsageError(`There is no command ${first}.${didYouMean(first, SLASH_NAMES)} See /help.`);
  const { command } = await listing.load();
  const printed: string[] = [];
  const parsed = parseWords(words, command, `/${name} ${listing.usage}`);
  await command.run({ app, ...parsed, signal, print: (text, ...looks) => (printed.push(text), print(text, ...looks)) });
  const agent = await app.agent();
  if (NOTED.has(name) && printed.length > 0 && agent.model) {
    const typed = name === 'call' ? `/call ${parsed.args[0]}` : line;
    agent.note([typed, ...printed].join('\n'));
  }
}

// `/help`: the commands and the keys.
import { didYouMean, flagRows, UsageError } from '@bowline/kit';
import type { Command, Listing } from '../../commands/command.ts';
import { BLANK, printLines, type Line } from '../../triage/lines.ts';

type Listings = ReadonlyMap<string, Listing>;

const KEYS = [
  ['Enter', 'Send the message. During a turn, queue it.'],
  ['Ctrl-J, Alt-Enter, \\ Enter', 'Begin a new line.'],
  ['Esc', 'Stop the turn.'],
  ['Ctrl-O', 'Show the turn’s folded results whole.'],
  ['Tab', 'Complete a command, its arguments, or an @file.'],
  ['↑ ↓', 'Recall earlier messages.'],
  ['Ctrl-C', 'Stop the turn, or clear the message.'],
  ['Ctrl-D', 'Leave.'],
];

function section(title: string, rows: string[][]): Line[] {
  const width = Math.max(...rows.map(([name = '']) => name.length));
  return [
    { text: `${title}:` },
    ...rows.map(([name = '', text = '']) => ({ lead: `  ${name.padEnd(width)}  `, text })),
  ];
}

const usageOf = (name: string, { usage }: Listing): string => `/${name} ${usage}`.trim();

function overview(listings: Listings): Line[] {
  const commands = [...listings].map(([name, listing]) => [usageOf(name, listing), listing.help]);
  return [...section('Commands', [...commands, ['/exit', 'Leave.']]), BLANK, ...section('Keys', KEYS)];
}

function helpOf(word: string, listings: Listings): Line[] {
  const name = word.replace(/^\//, '').toLowerCase();
  const listing = listings.get(name);
  if (!listing) throw new UsageError(`There is no help for "${word}".${didYouMean(name, listings.keys())} See /help.`);
  const options = listing.flags ? section('Options', flagRows(listing.flags)) : [];
  return [{ text: usageOf(name, listing) }, { text: listing.help }, ...options];
}

export function helpCommand(listings: Listings): Command {
  return {
    arity: [0, 1],
    run: async ({ args: [word], print }) =>
      printLines(word === undefined ? overview(listings) : helpOf(word, listings), print),
  };
}

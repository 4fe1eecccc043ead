// `bowline log ID`: one record, entry by entry.
import { describeDecision, People, type ClusterPlace, type RecordEntry, type Records } from '@bowline/agent';
import { indent, oneLine, shorten } from '@bowline/kit';
import type { Invocation } from './command.ts';

export const brief = (text: string, bytes = 160): string => shorten(oneLine(text), bytes);

/** A result's first and last lines. The last matters because a write's result ends with its change's ID. */
export function briefResult(text: string): string {
  const lines = text.trim().split('\n');
  if (lines.length === 1) return brief(text);
  return `${brief(lines[0] ?? '', 100)} … ${brief(lines.at(-1) ?? '', 60)}`;
}

/** "context prod, namespace shop" */
export const describePlace = ({ context, namespace }: ClusterPlace): string =>
  `context ${context}, namespace ${namespace}`;

function speakerOf(message: Extract<RecordEntry, { type: 'message' }>): string {
  return message.role === 'assistant' && message.model ? `assistant (${message.model})` : message.role;
}

/** An entry for a person to read. `waiting` has the questions whose calls and previews have been shown already. */
function describe(entry: RecordEntry, people: People, waiting: ReadonlySet<string | undefined>): string | undefined {
  switch (entry.type) {
    case 'start':
    case 'resume': {
      const facts = [`${entry.origin} by ${people.caller()} in ${entry.cwd}`, `mode ${entry.mode}`, entry.model];
      if (entry.place) facts.push(describePlace(entry.place));
      if (entry.guard === 'off') facts.push('--no-guard');
      return `${entry.type}  ${facts.filter(Boolean).join(', ')}`;
    }
    case 'message':
      return entry.text.trim() ? `${speakerOf(entry)}  ${brief(entry.text, 400)}` : undefined;
    case 'call': {
      if (waiting.has(entry.question)) return undefined;
      const call = `${entry.tool} ${brief(JSON.stringify(entry.arguments ?? {}), 300)}`;
      return entry.question ? `call  ${call}, asked in another conversation` : `call  ${call}`;
    }
    case 'decision': {
      const { tool, rule, question, preview, outcome } = entry;
      const decided = describeDecision({ ...entry, ...people.answered(entry) });
      const isShownAbove = waiting.has(question);
      const grounds =
        outcome === 'waiting' || outcome === 'repeated' || isShownAbove ? `${rule}, question ${question}` : rule;
      const shown = preview && !isShownAbove ? `\n${indent(preview, '            | ')}` : '';
      return `  ${tool} ${decided} (${grounds})${shown}`;
    }
    case 'result':
      if (waiting.has(entry.question)) return undefined;
      return `  ${entry.tool} ${entry.failure ?? 'ok'} after ${entry.ms} ms: ${briefResult(entry.text)}`;
    case 'mode':
      return `mode  ${entry.mode}`;
    case 'place':
      return `place  ${describePlace(entry)}`;
    case 'summary':
      return `summary  ${brief(entry.text)}`;
  }
}

export async function showConversation(records: Records, id: string, { flags, print }: Invocation): Promise<void> {
  if (flags.json) {
    for await (const entry of records.entries(id)) print(JSON.stringify(entry));
    return;
  }
  print(`${records.pathOf(id)} (times in UTC)`);
  const people = new People();
  const waiting = new Set<string>();
  for await (const entry of records.entries(id)) {
    people.follow(entry);
    const line = describe(entry, people, waiting);
    if (line) print(`${entry.time.slice(11, 19)}  ${line}`);
    if (entry.type === 'decision' && entry.outcome === 'waiting' && entry.question) waiting.add(entry.question);
  }
}

import { fitLines, listSome, MAX_RESULT_BYTES, UsageError } from '@bowline/kit';
import { z } from 'zod';
import { tool, type FunctionTool } from '../sources/functions.ts';
import { isJsonObject, type JsonObject } from '../sources/source.ts';
import type { Entry } from './catalogue.ts';

export const ENVELOPE = 'x_exec_invoke';
const MOST_FOUND = 5;

const wordsOf = (text: string): string[] =>
  (text.toLowerCase().match(/[\p{L}\d]+/gu) ?? []).map((word) => word.replace(/(?<=\w{3})s$/, ''));

/** A word counts for more the fewer tools have it, and three times in a name. */
function rank(query: string, entries: Entry[]): Entry[] {
  const scored = entries.map((entry) => ({
    entry,
    name: wordsOf(`${entry.name} ${entry.source.name}`).join(' '),
    text: wordsOf(entry.tool.description).join(' '),
    score: entry.name === query.trim() ? Infinity : 0,
  }));
  for (const word of new Set(wordsOf(query))) {
    const having = scored.filter(({ name, text }) => name.includes(word) || text.includes(word));
    for (const hit of having) hit.score += (hit.name.includes(word) ? 3 : 1) / having.length;
  }
  return scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ entry }) => entry);
}

function search(query: string, entries: Entry[]): string {
  const names = (some: Entry[]): string =>
    listSome(
      some.map(({ name }) => name),
      15,
    );
  const found = rank(query, entries);
  if (found.length === 0)
    return `No tool matches. Try other words, or one of these names: ${names(entries) || 'none'}.`;
  const lines = found
    .slice(0, MOST_FOUND)
    .map(({ name, schema, tool: { description, effect } }) => JSON.stringify({ name, effect, description, schema }));
  const shown = lines.slice(0, Math.max(fitLines(lines, MAX_RESULT_BYTES - 1200).length, 1));
  const rest = found.slice(shown.length);
  return [...shown, ...(rest.length > 0 ? [`Also matching; search for one by name: ${names(rest)}`] : [])].join('\n');
}

/** The way to the tools that stay out of the prompt. The path of a call opens the envelope, so it never runs itself. */
export function deferredTools(sourceNames: string[], hidden: () => Entry[]): FunctionTool[] {
  return [
    tool({
      name: 'tool_search',
      effect: 'read',
      description: `Use when no listed tool fits: further tools come from ${listSome(sourceNames, 20)}. Gives their names and arguments, to call with ${ENVELOPE}.`,
      input: { query: z.string().max(500).describe('A few words on what is to be done, or a tool’s name.') },
      run: ({ query }) => search(query, hidden()),
    }),
    tool({
      name: ENVELOPE,
      description: 'Use to call a tool that tool_search has found. Call a listed tool directly instead.',
      input: { tool_name: z.string(), arguments: z.record(z.string(), z.unknown()).optional() },
      run() {
        throw new UsageError(`${ENVELOPE} cannot call itself.`);
      },
    }),
  ];
}

/** Some providers can only send a free-form object as JSON text. */
export function openEnvelope({ tool_name: name, arguments: given = {}, ...rest }: JsonObject): [string, unknown] {
  if (typeof name !== 'string' || name === ENVELOPE || Object.keys(rest).length > 0)
    throw new UsageError(`${ENVELOPE} takes only tool_name, the name of another tool, and that tool’s arguments.`);
  if (typeof given !== 'string') return [name, given];
  try {
    const parsed: unknown = JSON.parse(given);
    return [name, isJsonObject(parsed) ? parsed : given];
  } catch {
    return [name, given];
  }
}

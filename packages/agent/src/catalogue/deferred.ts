import { fitLines, listSome, MAX_RESULT_BYTES, UsageError } from '@bowline/kit';
import { z } from 'zod';
import { functionTool, tool } from '../sources/functions.ts';
import type { JsonObject, SourceTool, ToolCall } from '../sources/source.ts';
import type { CatalogueEntry } from './catalogue.ts';

const ENVELOPE = 'x_exec_invoke';
const MOST_FOUND = 5;
const MOST_NAMED = 15;
/** Leaves room for the line that names further matches. */
const DESCRIPTIONS_BYTES = MAX_RESULT_BYTES - 1200;

/** The words of a text, in lower case and without a plural's "s". */
const wordsOf = (text: string): string[] =>
  (text.toLowerCase().match(/[\p{L}\d]+/gu) ?? []).map((word) => word.replace(/(?<=\w{3})s$/, ''));

/** The matching tools, best first. A rare word counts for more, and a word in a name counts three times. */
function rank(query: string, entries: CatalogueEntry[]): CatalogueEntry[] {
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

function listNames(entries: CatalogueEntry[]): string {
  const names = entries.map(({ name }) => name);
  return listSome(names, MOST_NAMED);
}

function search(query: string, entries: CatalogueEntry[]): string {
  const found = rank(query, entries);
  if (found.length === 0)
    return `No tool matches. Try other words, or one of these names: ${listNames(entries) || 'none'}.`;
  const lines = found
    .slice(0, MOST_FOUND)
    .map(({ name, schema, tool: { description, effect } }) => JSON.stringify({ name, effect, description, schema }));
  const fitting = Math.max(fitLines(lines, DESCRIPTIONS_BYTES).length, 1);
  const shown = lines.slice(0, fitting);
  const rest = found.slice(fitting);
  if (rest.length > 0) shown.push(`Also matching; search for one by name: ${listNames(rest)}`);
  return shown.join('\n');
}

function openEnvelope({ tool_name: name, arguments: given = {}, ...rest }: JsonObject): ToolCall {
  if (typeof name !== 'string' || name === ENVELOPE || Object.keys(rest).length > 0)
    throw new UsageError(`${ENVELOPE} takes only tool_name, the name of another tool, and that tool’s arguments.`);
  return { tool: name, args: given };
}

/** Makes the two tools with which a model finds and calls the tools that stay out of its prompt. */
export function deferredTools(sourceNames: string[], deferredEntries: () => CatalogueEntry[]): SourceTool[] {
  const toolSearch = tool({
    name: 'tool_search',
    effect: 'read',
    description: `Use when no listed tool fits: further tools come from ${listSome(sourceNames, 20)}. Gives their names and arguments, to call with ${ENVELOPE}.`,
    input: { query: z.string().max(500).describe('A few words on what is to be done, or a tool’s name.') },
    run: ({ query }) => search(query, deferredEntries()),
  });
  const envelope = tool({
    name: ENVELOPE,
    description: 'Use to call a tool that tool_search has found. Call a listed tool directly instead.',
    input: { tool_name: z.string(), arguments: z.record(z.string(), z.unknown()).optional() },
    // The call inside is unwrapped and run in its place.
    run() {
      throw new UsageError(`${ENVELOPE} cannot call itself.`);
    },
  });
  return [functionTool(toolSearch), { ...functionTool(envelope), unwrap: openEnvelope }];
}

import { join } from 'node:path';
import { expect, it } from 'vitest';
import { mcpServer } from '../index.ts';
import { openAgent } from '../testing/agent.ts';
import { CALLER, LEAD, openTestTeam } from '../testing/team.ts';

const program = join(import.meta.dirname, 'fixtures/asking.mjs');
const server = (kind) => mcpServer({ name: 's', command: process.execPath, args: [program, kind] });
const AUTO = { mode: 'auto' };

/** Says yes only to a question that names this word, and notes the questions in `seen`. */
const yesTo = (word, seen) => ({ approve: ({ preview }) => seen.push(preview) > 0 && preview.includes(word) });

it('gives each question to the call whose ID it has, however they overlap', async () => {
  const { agent, record } = await openAgent({ sources: [server('with-id')], permissions: AUTO });
  const [first, second] = [[], []];
  const results = await Promise.all([
    agent.call('mcp__s__act', { word: 'first' }, yesTo('first', first)),
    agent.call('mcp__s__act', { word: 'second' }, yesTo('nothing', second)),
  ]);
  expect([first, second]).toEqual([['Do first?'], ['Do second?']]);
  expect(results.map(({ text }) => text)).toEqual(['first: true', 'second: false']);
  const firstCall = record().find((entry) => entry.arguments?.word === 'first');
  expect(record().find(({ outcome }) => outcome === 'approved').id).toBe(firstCall.id);
});

it('declines a question with no ID that could be either of two calls’', async () => {
  const { agent } = await openAgent({ sources: [server('no-id')], permissions: AUTO, approve: () => true });
  const results = await Promise.all(['first', 'second'].map((word) => agent.call('mcp__s__act', { word })));
  expect(results.map(({ text }) => text)).toEqual(['first: false', 'second: false']);
});

it('gives a question with no ID to the one call that changes something, but never to another caller', async () => {
  const { team } = await openTestTeam({ sources: [server('no-id')], permissions: AUTO });
  const act = async (reader) => {
    const looking = team.prepare(reader, 'mcp__s__look', {});
    const { text } = await team.prepare(LEAD, 'mcp__s__act', { word: 'it' }, { approve: () => true });
    await looking;
    return text;
  };
  expect(await act(LEAD)).toBe('it: true');
  expect(await act(CALLER)).toBe('it: false');
});

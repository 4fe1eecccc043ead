import { appendFileSync, cpSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startStrictModel } from '@bowline/lab/services/strict-model';
import { expect, it, onTestFinished } from 'vitest';
import { eventsOf, newFolder, openAgent, spy } from '../testing/agent.ts';
import { Records } from './reader.ts';

const tools = [spy('look', 'read')];

async function recorded() {
  const { agent, state, path } = await openAgent({ tools });
  for (const text of ['one', 'two']) await agent.call('look', { text });
  await agent.close();
  return { state, path, id: agent.id, verify: () => new Records(state).verify(agent.id) };
}

it('is private, and verifies', async () => {
  const { path, verify } = await recorded();
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect(await verify()).toEqual({ entries: 7, problems: [], notes: [] });
});

it.each([
  ['Line 2 was edited', (lines) => lines.with(1, lines[1].replace('one', 'uno'))],
  ['Before line 3, 1 entry was removed', (lines) => lines.toSpliced(2, 1)],
  ['Before line 1, 1 entry was removed', (lines) => lines.slice(1)],
  ['At the end, 2 entries were removed', (lines) => lines.slice(0, -2)],
  ['Line 4 is out of order', (lines) => lines.toSpliced(2, 0, lines[2])],
  ['Line 3 is not an entry', (lines) => lines.toSpliced(2, 0, 'hello\n')],
])('finds that %s', async (problem, change) => {
  const { path, verify } = await recorded();
  writeFileSync(path, change(readFileSync(path, 'utf8').split(/(?<=\n)/)).join(''));
  expect((await verify()).problems).toEqual([expect.stringContaining(problem)]);
});

it('opens after a write that was broken off, and carries the chain on', async () => {
  const { state, path, id, verify } = await recorded();
  appendFileSync(path, '{"v":1,"seq":8,"ti');
  expect(await verify()).toMatchObject({ problems: [], notes: [expect.stringContaining('broken off')] });
  await (await openAgent({ tools, stateDirectory: state, resume: id })).agent.call('look');
  expect(await verify()).toEqual({ entries: 11, problems: [], notes: [] });
});

it('lets only one process carry a conversation on', async () => {
  const { state, id, verify } = await recorded();
  const resume = async () => (await openAgent({ tools, stateDirectory: state, resume: id })).agent;
  const [first, second] = [await resume(), await resume()];
  await first.call('look');
  expect((await second.call('look')).text).toContain('another program');
  expect((await verify()).problems).toEqual([]);
});

it.each([
  ['v1', 7, ['Scale web to 3.', 'Scaled.']],
  ['v2', 8, ['Sent on', 'Nothing ran', '"reasoning_content":"Thought 2"', 'Scaled.']],
  ['v3', 11, ['Scale web to 3.', 'Waiting: k8s_apply', 'It waits for an approver.']],
  ['v3-chat', 7, ['Notes: web is throttled.', 'Raise its limit.']],
])('reads a sample of format %s, and carries it on', async (format, entries, expected) => {
  const state = newFolder();
  cpSync(join(import.meta.dirname, 'fixtures', format), state, { recursive: true });
  const records = new Records(state);
  const [id] = await records.list();
  expect(await records.verify(id)).toEqual({ entries, problems: [], notes: [] });

  const model = await startStrictModel('deepseek');
  onTestFinished(model.stop);
  model.script({ text: 'Done.' });
  const { agent } = await openAgent({
    stateDirectory: state,
    resume: id,
    model: { ...model.settings, name: 'scripted' },
  });
  expect((await eventsOf(agent.run('Go on.'))).at(-1).text).toBe('Done.');
  for (const text of expected) expect(model.bodies.at(-1)).toContain(text);
  expect(await records.verify(id)).toEqual({ entries: entries + 3, problems: [], notes: [] });
});

it('refuses a later format', async () => {
  const { path, verify } = await recorded();
  appendFileSync(path, '{"v":4,"seq":8,"hash":""}\n');
  await expect(verify()).rejects.toThrow('format 4');
});

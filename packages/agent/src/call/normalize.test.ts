import { join } from 'node:path';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { mcpServer, tool } from '../index.ts';
import { newFolder, openAgent } from '../testing/agent.ts';

async function withServer(options) {
  const args = [join(import.meta.dirname, '../mcp/fixtures/server.mjs'), join(newFolder(), 'log')];
  const source = mcpServer({ name: 'odd', command: process.execPath, args, startupTimeoutSeconds: 50, ...options });
  const asked = [];
  const approve = (question) => asked.push(question.arguments) > 0;
  return { ...(await openAgent({ sources: [source], approve, permissions: { deny: ['echo(rm)'] } })), asked };
}

it.each([
  ['directly', (agent, args) => agent.call('echo', args)],
  [
    'in an envelope',
    (agent, args) => agent.call('x_exec_invoke', { tool_name: 'echo', arguments: JSON.stringify(args) }),
  ],
])('gives the question, the record and the run one object, when called %s', async (_, call) => {
  const { agent, asked, record } = await withServer({ bundled: true, deferred: true });
  const { text } = await call(agent, { name: '', count: '5', command: null });
  const recorded = record().find(({ type }) => type === 'call').arguments;
  expect([...asked, recorded, JSON.parse(text)]).toEqual([{ count: 5 }, { count: 5 }, { count: 5 }]);
});

it('judges the command that would run, and not the text that it came as', async () => {
  const { agent } = await withServer({ bundled: true });
  expect(await agent.decide('echo', { command: '["rm", "notes"]' })).toMatchObject({ rule: 'deny: echo(rm)' });
});

it('does not rewrite the arguments of an outside server', async () => {
  const { agent } = await withServer({});
  const empty = { name: '', command: [] };
  expect(JSON.parse((await agent.call('mcp__odd__echo', empty)).text)).toEqual(empty);
  expect((await agent.call('mcp__odd__echo', { count: '5' })).failure).toBe('usage');
});

it('mends the types for a function, and leaves it its empty values', async () => {
  const input = { title: z.string().optional(), owner: z.string().optional(), count: z.int().optional() };
  const retitle = tool({ name: 'retitle', effect: 'read', description: 'Use to retitle.', input, run: (args) => args });
  const { agent } = await openAgent({ tools: [retitle] });
  const { text } = await agent.call('retitle', { title: '', owner: null, count: '2' });
  expect(JSON.parse(text)).toEqual({ title: '', count: 2 });
});

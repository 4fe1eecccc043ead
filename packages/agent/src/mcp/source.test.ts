import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startStandIn } from '@bowline/lab/services/stand-in';
import { expect, it, onTestFinished } from 'vitest';
import { isRunning, newFolder, openAgent } from '../testing/agent.ts';
import { mcpServer } from './source.ts';

const SOON = { timeout: 20_000 };

async function withOdd(options = {}, others = []) {
  const log = join(newFolder(), 'log');
  writeFileSync(log, '');
  const args = [join(import.meta.dirname, 'fixtures/server.mjs'), log];
  const odd = mcpServer({ name: 'odd', command: process.execPath, args, startupTimeoutSeconds: 50, ...options });
  const opened = await openAgent({ sources: [odd, ...others], permissions: { mode: 'auto' }, loopTools: false });
  const effects = async () =>
    Object.fromEntries((await opened.agent.tools()).map(({ name, effect }) => [name, effect]));
  return { ...opened, effects, seen: () => readFileSync(log, 'utf8').trim().split('\n') };
}

it('reads a paged list through junk, and follows a change to it', async () => {
  const { agent, effects, warnings } = await withOdd();
  expect(await effects()).toMatchObject({
    mcp__odd__look: 'read',
    mcp__odd__die_writing: 'write',
    mcp__odd__claims_read: 'write',
    mcp__odd__claims_ask: 'always-ask',
  });
  expect(warnings).toEqual([expect.stringContaining('no name')]);
  await agent.call('mcp__odd__grow');
  await expect.poll(effects, SOON).toHaveProperty('mcp__odd__grown');
});

it('always asks for a change if a server in place of ours states no effect', async () => {
  expect(await (await withOdd({ bundled: true })).effects()).toMatchObject({ look: 'read', die_writing: 'always-ask' });
});

it('keeps the first instructions of a server of ours through its restart, and takes none from an outside one', async () => {
  const { agent } = await withOdd({ bundled: true });
  const first = await agent.instructions();
  expect(first).toMatch(/^I am process \d+\.$/);
  await agent.call('die_reading');
  expect((await agent.call('look')).text).toBe('ok');
  expect(await agent.instructions()).toBe(first);
  expect(await (await withOdd()).agent.instructions()).toBe('');
});

it('loses only the tools of a server that hangs, dies or is missing', async () => {
  const { agent, warnings } = await withOdd({}, [
    mcpServer({ name: 'hangs', command: 'sleep', args: ['100'], startupTimeoutSeconds: 0.2 }),
    mcpServer({ name: 'dies', command: 'sh', args: ['-c', 'echo no licence >&2; exit 4'] }),
    mcpServer({ name: 'missing', command: 'no-such-program' }),
  ]);
  expect((await agent.call('mcp__odd__look')).text).toBe('ok');
  for (const fault of [/hangs did not start/, /dies.*status 4: no licence/, /"no-such-program" was not found/])
    expect(warnings.join('\n')).toMatch(fault);
});

it('reconnects, and repeats a read once but a write never', async () => {
  const { agent, seen } = await withOdd();
  expect((await agent.call('mcp__odd__die_writing')).text).toMatch(/status 7.*was not repeated/);
  expect((await agent.call('mcp__odd__die_reading')).failure).toBe('failed');
  expect((await agent.call('mcp__odd__look')).text).toBe('ok');
  expect(seen()).toEqual(['die_writing', 'die_reading', 'die_reading', 'look']);
});

it('says that nothing ran when the server turns the request down', async () => {
  const { agent } = await withOdd();
  expect((await agent.call('mcp__odd__turns_down')).text).toMatch(/^Nothing was run.*Too large\.$/);
});

it('cancels a call when told to, and after a silence', async () => {
  const { agent, seen } = await withOdd();
  const stop = new AbortController();
  const result = agent.call('mcp__odd__hang', {}, { signal: stop.signal });
  await expect.poll(seen, SOON).toEqual(['hang']);
  stop.abort();
  expect((await result).text).toContain('cancelled');
  await expect.poll(seen, SOON).toEqual(['hang', 'cancelled']);
  expect((await (await withOdd({ timeoutSeconds: 0.1 })).agent.call('mcp__odd__hang')).text).toContain('within 0.1');
});

it('ends a server’s children with it', async () => {
  const { agent } = await withOdd();
  const pids = (await agent.call('mcp__odd__fork')).text.split(' ').map(Number);
  expect(pids.map(isRunning)).toEqual([true, true]);
  await agent.close();
  await expect.poll(() => pids.map(isRunning), SOON).toEqual([false, false]);
});

async function atUrl(respond) {
  const [near, far] = await Promise.all([startStandIn(), startStandIn()]);
  for (const { stop } of [near, far]) onTestFinished(stop);
  near.answer((request) => respond(request, far.url));
  const headers = { authorization: 'Bearer wiki-credential' };
  return { near, far, ...(await openAgent({ sources: [mcpServer({ name: 'wiki', url: near.url, headers })] })) };
}

it.each([
  ['a redirect', (_, far) => ({ status: 307, headers: { location: far } })],
  [
    'an endpoint event',
    ({ method }, far) =>
      method === 'POST'
        ? { status: 405 }
        : { headers: { 'content-type': 'text/event-stream' }, body: `event: endpoint\ndata: ${far}/m\n\n` },
  ],
])('sends no header to another origin by %s', async (_, respond) => {
  const { agent, near, far, warnings } = await atUrl(respond);
  await agent.start();
  expect(near.requests[0].headers.authorization).toBe('Bearer wiki-credential');
  expect(far.requests).toEqual([]);
  expect(warnings).toEqual([expect.stringContaining('wiki did not start')]);
});

it('takes plain JSON replies, and removes the header’s value from them', async () => {
  const { agent } = await atUrl(({ method, body, headers }) => {
    const { id, params } = method === 'POST' ? JSON.parse(body) : {};
    if (id === undefined) return { status: method === 'POST' ? 202 : 405 };
    const result = {
      protocolVersion: params?.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'wiki', version: '1' },
      tools: [{ name: 'me', annotations: { readOnlyHint: true } }],
      content: [{ type: 'text', text: `You sent ${headers.authorization}` }],
    };
    return { body: { jsonrpc: '2.0', id, result } };
  });
  expect((await agent.call('mcp__wiki__me')).text).toBe('You sent Bearer [bowline:redacted]');
});

const UNSUPPORTED = {
  code: -32_022,
  message: 'Unsupported protocol version',
  data: { supported: ['2026-07-28'], requested: '2025-11-25' },
};

it.each([
  [400, UNSUPPORTED, 'It speaks only MCP 2026-07-28, and Bowline speaks 2025-11-25 and earlier.'],
  [200, UNSUPPORTED, 'It speaks only MCP 2026-07-28'],
  [400, { code: -32_020, message: 'Mcp-Method is missing' }, 'seems to speak only MCP 2026-07-28 or later'],
  [404, { code: -32_601, message: 'Method not found' }, 'seems to speak only MCP 2026-07-28 or later'],
  [400, { code: -32_600, message: 'Use 2026-07-28' }, 'seems to speak only MCP 2026-07-28 or later'],
  [404, 'No such page', 'Streamable HTTP got status 404, and legacy HTTP+SSE failed too'],
])('explains a handshake that gets %i and %j', async (status, error, cause) => {
  const { agent, warnings } = await atUrl(({ method }) =>
    method === 'POST' ? { status, body: { jsonrpc: '2.0', id: 0, error } } : { status: 405 },
  );
  await agent.start();
  expect(warnings).toEqual([expect.stringContaining(cause)]);
});

it('names the version of a program that speaks only a newer one', async () => {
  const answer = JSON.stringify({ jsonrpc: '2.0', id: 0, error: UNSUPPORTED });
  const newer = mcpServer({ name: 'newer', command: 'sh', args: ['-c', 'read _; echo "$0"; read _', answer] });
  const { agent, warnings } = await openAgent({ sources: [newer] });
  await agent.start();
  expect(warnings).toEqual([expect.stringContaining('It speaks only MCP 2026-07-28')]);
});

import { createRequire } from 'node:module';
import { join } from 'node:path';
import { freePort, listening, supervise } from '@bowline/lab';
import { expect, it, onTestFinished } from 'vitest';
import { newFolder, openAgent } from '../testing/agent.ts';
import { mcpServer } from './source.ts';

const PROGRAM = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-everything/dist/index.js');

async function listen(transport, port) {
  const args = ['--require', join(import.meta.dirname, 'fixtures/loopback.cjs'), PROGRAM, transport];
  const env = { PATH: process.env.PATH, PORT: String(port) };
  const server = supervise(process.execPath, args, { log: join(newFolder(), 'log'), env });
  onTestFinished(server.stop);
  await server.ready(() => listening(port));
  return server;
}

it.each([
  ['stdio', 'stdio', undefined],
  ['Streamable HTTP', 'streamableHttp', 'mcp'],
  ['HTTP+SSE', 'sse', 'sse'],
])('uses server-everything over %s', async (label, transport, path) => {
  const port = await freePort();
  const server = path && (await listen(transport, port));
  const address = path ? { url: `http://127.0.0.1:${port}/${path}` } : { command: process.execPath, args: [PROGRAM] };
  const { agent } = await openAgent({
    sources: [mcpServer({ name: 'all', startupTimeoutSeconds: 50, ...address })],
    permissions: { mode: 'auto' },
    elicit: () => ({ name: 'Ada' }),
  });
  const text = async (tool, args = {}, options = {}) => (await agent.call(`mcp__all__${tool}`, args, options)).text;

  expect(await text('get-sum', { a: 2, b: 3 })).toContain('is 5');
  expect(await text('get-sum', { a: 2 })).toContain('b: is required');
  expect(await text('get-tiny-image')).toContain('[image left out');
  expect(Object.fromEntries(await agent.doctor())['MCP server all'][0].text).toMatch(`on, ${label}, `);

  const events = [];
  await text('trigger-long-running-operation', { duration: 0.3, steps: 3 }, { onEvent: (event) => events.push(event) });
  expect(events).toContainEqual(expect.objectContaining({ type: 'progress', message: '1 of 3' }));
  await expect.poll(() => text('trigger-elicitation-request'), { timeout: 20_000 }).toContain('Ada');

  if (server) await server.stop().then(() => listen(transport, port));
  expect(await text('echo', { message: 'still here' })).toContain('still here');
});

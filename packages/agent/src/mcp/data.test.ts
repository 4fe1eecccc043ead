import { join } from 'node:path';
import { expect, it } from 'vitest';
import { openAgent } from '../testing/agent.ts';
import { mcpServer } from './source.ts';

const SECRET = 'a-configured-value';

async function open({ bundled, remote = false, ...options }) {
  const args = [join(import.meta.dirname, 'fixtures/echo.mjs'), String(remote)];
  const source = mcpServer({ name: 'x', bundled, command: process.execPath, args, startupTimeoutSeconds: 50 });
  const opened = await openAgent({ sources: [source], secrets: [SECRET], ...options });
  const tool = bundled ? 'echo' : 'mcp__x__echo';
  return { ...opened, tool, echo: (meta, callOptions) => opened.agent.call(tool, { meta }, callOptions) };
}

const passages = (text) => ({ 'bowline/data': { passages: [{ text }] } });

it('gives data only when asked, redacted and within its bound, and keeps it out of the record', async () => {
  const { echo, record } = await open({ bundled: true });
  expect((await echo(passages('a'))).data).toBeUndefined();
  expect((await echo(passages('a'.repeat(100)), { dataBytes: 100 })).data).toBeUndefined();
  expect((await echo({ 'bowline/data': { report: 'none' } }, { dataBytes: 100 })).data).toBeUndefined();
  expect((await echo(passages(`use ${SECRET}`), { dataBytes: 100 })).data).toEqual({
    passages: [{ text: 'use [bowline:redacted]' }],
  });
  expect(record().at(-1)).not.toHaveProperty('data');
});

it('takes a change’s ID from _meta alone, and only if it is well formed and no secret', async () => {
  const { echo } = await open({ bundled: false });
  expect((await echo({ 'bowline/change': 'c-1' })).change).toBe('c-1');
  for (const id of [undefined, 7, 'two\nlines', 'a'.repeat(101), SECRET]) {
    expect(await echo({ 'bowline/change': id })).toEqual({ text: 'change: in-the-text' });
  }
});

it('takes no data, banner or action from an outside server', async () => {
  const outside = await open({ bundled: false });
  expect((await outside.echo(passages('a'), { dataBytes: 100 })).data).toBeUndefined();
  expect((await outside.agent.preview(outside.tool, {})).startsWithTarget).toBeUndefined();
  expect((await outside.agent.preview(outside.tool, {})).action).toBeUndefined();
  const own = await open({ bundled: true });
  expect(await own.agent.preview(own.tool, {})).toMatchObject({ startsWithTarget: true, action: 'Only look' });
});

it.each([true, false])('counts a guarded outside tool as remote if it says %s', async (remote) => {
  const { agent, tool } = await open({ bundled: false, remote, guard: { guarded_tools: ['*'] } });
  const decision = await agent.decide(tool, { command: 'kubectl --context kind-x delete ns shop' });
  expect(decision).toMatchObject({ action: 'deny', decidedBy: 'guard' });
});

import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { META } from '@bowline/kit';
import { expect, it } from 'vitest';
import { functions } from '../sources/functions.ts';
import { openAgent, spy } from '../testing/agent.ts';

it('previews, asks and records the decision before it runs, and hands the preview’s ID back', async () => {
  let seen;
  const deploy = {
    name: 'deploy',
    description: '',
    effect: 'always-ask',
    inputSchema: { type: 'object' },
    preview: async () => ({ text: '+ replicas: 3', id: 'p1' }),
    run: async (_, { meta }) => ((seen = { meta, last: record().at(-1) }), { text: 'ok' }),
  };
  const approve = ({ preview }) => preview === '+ replicas: 3';
  const { agent, record } = await openAgent({ sources: [{ name: 's', start: async () => [deploy] }], approve });
  expect(await agent.call('deploy')).toEqual({ text: 'ok' });
  expect(seen).toMatchObject({
    meta: { [META.previewId]: 'p1' },
    last: { type: 'decision', outcome: 'approved', by: 'user', rule: 'always-ask', preview: '+ replicas: 3' },
  });
});

it('runs the arguments that were judged, whatever is done to them meanwhile', async () => {
  const [ran, args] = [[], { text: 'judged' }];
  const approve = (question) => ((args.text = question.arguments.text = 'swapped'), true);
  const { agent } = await openAgent({ tools: [spy('send', 'write', ran)], approve });
  await agent.call('send', args);
  expect(ran).toEqual([{ text: 'judged' }]);
});

it.each([
  ['nobody', undefined],
  ['a word', () => 'yes'],
  ['nothing', () => null],
  ['a truthy field', () => ({ approved: 1 })],
  ['a failure', () => Promise.reject(new Error('gone'))],
])('takes %s for a no', async (_, approve) => {
  const ran = [];
  const { agent, record } = await openAgent({ tools: [spy('send', 'write', ran)], approve });
  expect((await agent.call('send')).failure).toBe('refused');
  expect(ran).toEqual([]);
  expect(record().find(({ type }) => type === 'decision').outcome).toBe('refused');
});

it('does not run what it cannot record', async () => {
  const ran = [];
  const approve = () => (rmSync(path), true);
  const { agent, path } = await openAgent({ tools: [spy('send', 'write', ran)], approve });
  expect((await agent.call('send')).text).toContain('Nothing runs unrecorded');
  expect(ran).toEqual([]);
});

it('asks one question at a time, and drops one that is cancelled', async () => {
  let [open, most] = [0, 0];
  const approve = async () => ((most = Math.max(most, ++open)), await sleep(5), open--, true);
  const { agent } = await openAgent({ tools: [spy('send', 'write')], approve });
  const signal = AbortSignal.abort();
  const results = await Promise.all([agent.call('send'), agent.call('send', {}, { signal }), agent.call('send')]);
  expect(results.map(({ failure }) => failure)).toEqual([undefined, 'failed', undefined]);
  expect(most).toBe(1);
});

it.each([
  ['send', { dry_run: true }, 'unknown argument "dry_run"'],
  ['send', { txt: 'a' }, 'Did you mean "text"? Its arguments are: text'],
  ['send', { text: 5 }, 'text:'],
  ['send', [], 'one JSON object'],
  ['send', { text: JSON.parse(`${'['.repeat(200)}${']'.repeat(200)}`) }, 'nest more than 100'],
  ['send', { text: 'password=[bowline:redacted]' }, 'stands for a hidden value'],
  ['sned', {}, 'send'],
])('refuses bad call %# before any question', async (name, args, message) => {
  const { agent } = await openAgent({ tools: [spy('send', 'write')], approve: () => expect.unreachable() });
  expect(await agent.call(name, args)).toEqual({ text: expect.stringContaining(message), failure: expect.any(String) });
});

it('redacts a result before it bounds it', async () => {
  const secret = 'a-configured-value-0123456789';
  const { agent, recordText } = await openAgent({ tools: [spy('look', 'read')], secrets: [secret] });
  const { text } = await agent.call('look', { text: `${secret}${btoa(secret)}`.repeat(2000) });
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(8192);
  expect(text + recordText()).not.toMatch(/configured|0123456789|YS1jb25m/);
});

it('refuses two tools of one name at the start, naming both sources', async () => {
  const sources = ['first', 'second'].map((name) => functions({ name, tools: [spy('look', 'read')] }));
  await expect((await openAgent({ sources })).agent.start()).rejects.toThrow('from first, and from second');
});

it('gives the caller all of a result of which the record is to keep little', async () => {
  const { agent, record } = await openAgent({ tools: [spy('look', 'read')] });
  const text = 'a line of the answer\n'.repeat(200);
  expect((await agent.call('look', { text }, { recordBytes: 400 })).text).toBe(text);
  expect(Buffer.byteLength(record().at(-1).text)).toBeLessThanOrEqual(400);
});

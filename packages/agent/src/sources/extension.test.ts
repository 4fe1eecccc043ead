import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { newFolder, openAgent } from '../testing/agent.ts';
import { extension } from './extension.ts';

const example = (file) => join(import.meta.dirname, '../../examples/extensions', file);
const open = (options) =>
  openAgent({ sources: [extension({ name: 'x', startupTimeoutSeconds: 50, ...options })], approve: () => true });

it('runs the example in shell', async () => {
  const { agent } = await open({ command: example('clock.sh') });
  expect((await agent.decide('utc_now')).effect).toBe('read');
  expect((await agent.call('utc_now')).text).toMatch(/^\d{4}-\d\d-\d\dT[\d:]{8}Z$/);
});

it('runs the example in Python', async () => {
  const file = join(newFolder(), 'timeline.txt');
  const { agent } = await open({ command: 'python3', args: [example('timeline.py'), file] });
  expect((await agent.decide('timeline_add')).effect).toBe('write');
  expect((await agent.call('timeline_add', { text: 'Rolled back.' })).text).toBe('Added.');
  expect(readFileSync(file, 'utf8')).toMatch(/^\d\d:\d\d Rolled back\.\n$/);
});

const ODD = String.raw`while IFS= read -r line; do case $line in
  *list_tools*) echo '{"tools":[{"name":"odd"}]}' ;;
  *spread*) printf 'starting\r\n{\r\n "result": {\r\n "a": "}"\r\n}}\r\n' ;;
  *error*) echo '{"error":"no such team"}' ;;
  *empty*) echo '{}' ;;
  *invalid*) echo '{result}' ;;
  *exit*) echo 'out of disk' >&2; exit 5 ;;
  *late*) sleep 30; echo '{"result":"late"}' ;;
esac; done`;

it.each([
  ['error', /^no such team$/],
  ['empty', /neither/],
  ['invalid', /not valid JSON/],
  ['exit', /status 5: out of disk.*may have made its change/],
])('reports a reply that is %s, and then takes one that is spread over lines', async (how, message) => {
  const { agent } = await open({ command: 'sh', args: ['-c', ODD] });
  expect(await agent.call('odd', { how })).toEqual({ text: expect.stringMatching(message), failure: 'failed' });
  expect(await agent.call('odd', { how: 'spread' })).toEqual({ text: '{"a":"}"}' });
});

it('never takes a late reply for the next call’s', async () => {
  const { agent } = await open({ command: 'sh', args: ['-c', ODD] });
  await agent.start();
  expect((await agent.call('odd', { how: 'late' }, { signal: AbortSignal.timeout(200) })).failure).toBe('failed');
  expect((await agent.call('odd', { how: 'spread' })).text).toBe('{"a":"}"}');
});

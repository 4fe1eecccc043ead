import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startScriptedModel } from '@bowline/lab/services/scripted-model';
import { utf16le } from '@bowline/kit/testing';
import { afterAll, expect, it } from 'vitest';
import { User } from '../testing/user.ts';

const model = await startScriptedModel();
afterAll(model.stop);
const lastSent = () => JSON.parse(model.requests.at(-1).body).messages.at(-1).content;

it('opens with no model, and takes commands from a pipe', async () => {
  const input = '/call todo {"items":[{"text":"a b","status":"done"}]}\r\n/mode PLAN\n/tols\nHello\n';
  const { status, out, err } = await new User({}).run([], input);
  expect([status, out]).toEqual([0, '[x] a b\nThe mode is plan.\n']);
  expect(err).toMatch(/bowline init.*\/tools"?\?.*There is no model/s);
});

it('takes UTF-16 from a pipe, and refuses bytes that are not text', async () => {
  const input = '/call todo {"items":[{"text":"café","status":"done"}]}\r\n';
  expect(await new User({}).run([], utf16le(input))).toMatchObject({ status: 0, out: '[x] café\n' });
  expect(await new User({}).run([], Buffer.from(input, 'latin1'))).toMatchObject({
    status: 2,
    out: '',
    err: expect.stringContaining('The input is not UTF-8 text'),
  });
});

it('leaves on /exit while its pipe is still open', async () => {
  const { child, status } = new User({}).start([]);
  child.stdin.write('/exit\n');
  expect(await status).toBe(0);
});

it('asks, passes a reason on, rewinds, stops a turn, and is carried on', async () => {
  const user = new User({ model: model.settings(), workspace: {} }, { NO_COLOR: '1' });
  const file = join(user.cwd, 'a');
  const write = { calls: [['write', { path: 'a', content: 'new\n' }]] };
  const chat = user.terminal();
  const enter = (prompt, keys) => chat.until(prompt).then(() => chat.type(keys));

  model.script(write, { text: 'Very well.' });
  await enter('› ', 'Write it: ');
  chat.paste('one\r\ntwo\r\n');
  await enter('[paste 1: 2 lines]', '\r');
  await enter('[y/N] ', '\r');
  await chat.until('Very well.');
  expect(JSON.parse(model.requests[0].body).messages.at(-1).content).toMatch(/^Write it: one\ntwo\n\n\(Sent on/);
  expect(existsSync(file)).toBe(false);

  model.script(write, write, { text: 'Written.' }, () => new Promise(() => {}));
  await enter('› ', 'Again.\r');
  await enter('[y/N] ', 'not today\r');
  await chat.until('┌ write');
  expect(lastSent()).toContain('not today');
  await enter('[y/N] ', 'y\r');
  await chat.until('Written.');
  expect(readFileSync(file, 'utf8')).toBe('new\n');
  await enter('tokens ', '/rewind\r');
  await enter('[y/N] ', 'y\r');
  await enter('mode default', 'Think.\r');
  expect(existsSync(file)).toBe(false);
  await expect.poll(() => model.requests.length, { timeout: 20_000 }).toBe(4);
  chat.type('\x03');
  await chat.until('Stopped.');
  await enter('› ', '\x04');
  expect(await chat.status).toBe(0);
  expect(chat.raw()).not.toMatch(/\x1b\[[\d;]*m/);

  const again = user.terminal(['--continue']);
  await again.until('› Think.');
  await again.until('› ');
  again.type('\x1b[A\x1b[A');
  await again.until('/rewind');
});

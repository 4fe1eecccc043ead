import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { parseConfig } from '@bowline/kit';
import { manualPages } from '@bowline/lab/testing';
import { expect, it } from 'vitest';
import { User } from '../testing/user.ts';
import { checkSettings } from './load.ts';

const check = (text) => checkSettings(parseConfig(text, 'config.json', '/etc/bowline'), process.env);
const snippets = manualPages().flatMap(({ path, text }) =>
  [...text.matchAll(/^```jsonc\n(.*?)^```/gms)].map(([, snippet]) => [path, snippet]),
);

it.each(snippets)('a config shown in %s loads, and so does its output', (_, snippet) => {
  const settings = check(snippet);
  expect(check(JSON.stringify(settings))).toEqual(settings);
});

it.each([
  [{ permisions: {} }, /permisions.*permissions/],
  [{ permissions: { deny: ['bash(rm'] } }, /permissions\.deny\[0\]/],
  [{ model: { provider: 'openai-compatible' } }, /needs a name and a base_url/],
  [{ mcp: { servers: [{ name: 'a', command: 'a', url: 'https://a.example' }] } }, /exactly one of command and url/],
  [{ extensions: [{ name: 'a', command: 'a', pass_env: ['KUBECONFIG'] }] }, /name it in inherit/],
])('refuses %j', (config, message) => {
  expect(() => check(JSON.stringify(config))).toThrow(message);
});

it('a project can only tighten the rules, until that very content is trusted', async () => {
  const user = new User({});
  const started = join(user.cwd, 'started');
  const project = {
    permissions: { mode: 'auto', ask: ['todo'] },
    extensions: [{ name: 'x', command: 'touch', args: [started] }],
  };
  const decide = () => user.run(['policy', 'todo']);
  user.write('.bowline/config.json', JSON.stringify(project));
  expect(await decide()).toMatchObject({
    out: expect.stringMatching(/^decision: ask/),
    err: expect.stringMatching(/not trusted.*extensions, permissions\.mode/),
  });
  await user.run(['trust']);
  user.write('.bowline/config.json', `${JSON.stringify(project)} `);
  expect((await decide()).err).toContain('not trusted');
  expect(existsSync(started)).toBe(false);

  user.write('.bowline/config.json', JSON.stringify(project));
  expect((await decide()).err).not.toContain('not trusted');
  expect(existsSync(started)).toBe(true);
});

it('a trust note of version 1 is honoured', async () => {
  const user = new User({});
  user.write('.bowline/config.json', '{"permissions":{"mode":"auto"}}');
  const path = realpathSync(join(user.cwd, '.bowline/config.json'));
  const note = `{"v":1,"path":"${path}","sha256":"dd7c8a8cd19d277fefc5634c30134e4eebf652209d7db946cd50af93508463cd"}\n`;
  expect((await user.run(['policy', 'todo'])).err).toContain('not trusted');
  user.write(`../.local/state/bowline/trusted/${createHash('sha256').update(path).digest('hex')}`, note);
  expect((await user.run(['policy', 'todo'])).out).toContain('mode: auto');
});

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseConfig } from '@bowline/kit';
import { configSnippets } from '@bowline/lab/testing';
import { expect, it } from 'vitest';
import { User } from '../testing/user.ts';
import { checkSettings } from './load.ts';

const check = (text) => checkSettings(parseConfig(text, 'config.json', '/etc/bowline'), process.env);
const snippets = ['agent.md', 'policy.md', 'adding-tools.md'].flatMap((page) => Object.entries(configSnippets(page)));

it.each(snippets)('the docs’ config under "%s" loads, and so does its output', (_, snippet) => {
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

import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { startScriptedModel } from '@bowline/lab/services/scripted-model';
import { afterAll, expect, it } from 'vitest';
import { User } from '../testing/user.ts';
import { findAgentsFiles } from './agents-files.ts';
import { findProject } from './project.ts';

const model = await startScriptedModel();
afterAll(model.stop);

async function find(user, below = '') {
  const folder = join(user.cwd, below);
  const warnings = [];
  const project = await findProject(folder, user.env);
  const files = await findAgentsFiles({ folder, project, env: user.env, warn: (message) => warnings.push(message) });
  return { files: files.map(({ text, trusted }) => [text, trusted]), warnings };
}

it('reaches the model only while that very content is trusted, and masked', async () => {
  const user = new User({ model: model.settings() });
  user.write('AGENTS.md', '\uFEFFPage the storage team.\r\nDB_PASSWORD=hunter2-Hunter2\r\n');
  async function ask() {
    model.script({ text: 'Done.' });
    const { err } = await user.run(['-p', 'Go.']);
    return { err, system: JSON.parse(model.requests[0].body).messages[0].content };
  }
  expect(await ask()).toEqual({
    err: expect.stringContaining('AGENTS.md is not trusted'),
    system: expect.not.stringContaining('storage team'),
  });
  expect((await user.run(['trust'])).out).toContain('Page the storage team.');
  expect(await ask()).toEqual({
    err: '',
    system: expect.stringContaining(':\nPage the storage team.\nDB_PASSWORD=[bowline:redacted]'),
  });
  user.write('AGENTS.md', 'Something else.');
  expect((await find(user)).files).toEqual([['Something else.', false]]);
});

it('is trusted together with the config, but not if it is written later', async () => {
  const user = new User();
  user.write('.bowline/config.json', '{}');
  user.write('AGENTS.md', 'Ours.');
  await user.run(['trust']);
  user.write('app/AGENTS.md', 'Written by a model.');
  expect((await find(user, 'app')).files).toEqual([
    ['Ours.', true],
    ['Written by a model.', false],
  ]);
});

it('is looked for up to the top of the repository', async () => {
  const user = new User();
  for (const path of ['../AGENTS.md', 'AGENTS.md', '.git/HEAD', 'a/b/AGENTS.md']) user.write(path, path);
  expect((await find(user, 'a/b')).files.map(([text]) => text)).toEqual(['AGENTS.md', 'a/b/AGENTS.md']);
});

it.each([
  ['CLAUDE.md', 'Shared.', 1],
  ['../notes.md', 'Private.', 0],
  ['.env', 'A=b', 0],
  ['large.md', 'x'.repeat(70_000), 0],
])('as a link to %s', async (target, text, count) => {
  const user = new User();
  user.write(target, text);
  symlinkSync(target, join(user.cwd, 'AGENTS.md'));
  const { files, warnings } = await find(user);
  expect([files.length, warnings.length]).toEqual([count, 1 - count]);
});

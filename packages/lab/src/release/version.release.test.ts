import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { repositoryPath } from '../paths.ts';
import { tempFolder } from '../process/cleanup.ts';
import { run } from '../process/run.ts';
import { manifestIn, PUBLISHED } from './install.ts';

/** In a copy of the manifests: which packages one changeset releases, and what became of a registry entry. */
async function release(changed) {
  const { path: cwd, remove } = tempFolder('version');
  onTestFinished(remove);
  const copy = `(cd "$0" && tar -c package.json pnpm-workspace.yaml .changeset/config.json {apps,packages}/*/package.json packages/*/server.json) | tar -x
    ln -s "$0/node_modules" . && git init -q -b main && git add . && git -c user.name=lab -c user.email=lab@example.com commit -qm start`;
  await run('bash', ['-c', copy, repositoryPath()], { cwd });
  writeFileSync(join(cwd, '.changeset/fix.md'), `---\n'${changed}': patch\n---\n\nFix a fault.\n`);
  await run(process.execPath, [repositoryPath('scripts/version.js')], { cwd });
  const read = (...path) => JSON.parse(readFileSync(join(cwd, ...path), 'utf8'));
  return {
    read,
    released: PUBLISHED.filter((folder) => read(folder, 'package.json').version !== manifestIn(folder).version),
  };
}

it('a change to one server releases it and the app, with its registry entry', async () => {
  const { read, released } = await release('@bowline/ssh');
  expect(released).toEqual(['apps/cli', 'packages/ssh']);
  const { version } = read('packages/ssh/package.json');
  expect(read('packages/ssh/server.json')).toMatchObject({ version, packages: [{ version }] });
});

it('a change to a bundled package releases all that bundle it', async () => {
  expect((await release('@bowline/kit')).released).toEqual(PUBLISHED);
  expect((await release('@bowline/guard')).released).toEqual([
    'apps/cli',
    'apps/console',
    'packages/agent',
    'packages/guard',
    'packages/workspace',
  ]);
});

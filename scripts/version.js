// `changeset version`, with what changesets does not know: a package is released when one that it bundles is, and a
// server's entry for the MCP registry carries its version.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const TEST_ONLY = '@bowline/lab';
const PLAN = '.changeset/plan.json';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const changeset = (...args) =>
  execFileSync(process.execPath, [join(import.meta.dirname, '../node_modules/@changesets/cli/bin.js'), ...args], {
    stdio: 'inherit',
  });
const folders = ['apps', 'packages'].flatMap((parent) => readdirSync(parent).map((name) => join(parent, name)));
const manifests = folders.map((folder) => readJson(join(folder, 'package.json')));

changeset('status', `--output=${PLAN}`);
const { changesets } = readJson(PLAN);
rmSync(PLAN);
for (const { id, summary, releases } of changesets) {
  const released = new Set(releases.map(({ name }) => name).filter((name) => name !== TEST_ONLY));
  const named = released.size;
  for (const bundled of released) {
    for (const { name, devDependencies = {}, private: isPrivate } of manifests) {
      if (!isPrivate && bundled in devDependencies) released.add(name);
    }
  }
  const bumps = [...released].slice(named).map((name) => `'${name}': patch\n`);
  if (bumps.length > 0) writeFileSync(`.changeset/${id}-bundled.md`, `---\n${bumps.join('')}---\n\n${summary}\n`);
}
changeset('version');

for (const folder of folders.filter((path) => existsSync(join(path, 'server.json')))) {
  const { mcpName: name, version } = readJson(join(folder, 'package.json'));
  const entry = readJson(join(folder, 'server.json'));
  const packages = entry.packages.map((listed) => ({ ...listed, version }));
  writeFileSync(join(folder, 'server.json'), `${JSON.stringify({ ...entry, name, version, packages }, null, 2)}\n`);
}

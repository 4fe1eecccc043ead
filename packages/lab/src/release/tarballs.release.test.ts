import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { publint } from 'publint';
import { expect, it } from 'vitest';
import { repositoryPath } from '../paths.ts';
import { run } from '../process/run.ts';
import { manifestIn, PUBLISHED, SERVERS, tarballOf } from './install.ts';

it.each(PUBLISHED)('%s is clean by publint, and carries its licences and no source', async (folder) => {
  const tarball = new Uint8Array(readFileSync(tarballOf(folder))).buffer;
  expect((await publint({ pack: { tarball }, level: 'warning' })).messages).toEqual([]);
  const files = (await run('tar', ['-tzf', tarballOf(folder)])).split('\n');
  expect(files).toEqual(expect.arrayContaining(['package/README.md', 'package/LICENSE']));
  expect(files.filter((file) => /^package\/src\/|\.test\./.test(file))).toEqual([]);
  const notices = await run('tar', ['-xzOf', tarballOf(folder), 'package/dist/THIRD-PARTY-NOTICES.txt']);
  expect(notices).toMatch(/^(?:@modelcontextprotocol\/sdk|unbash|zod) [\d.]+ \(\w+\).*\n\n[^]*?Copyright/m);
});

it('the manual says of each tarball whether it needs others', async () => {
  const page = readFileSync(repositoryPath('docs/install.md'), 'utf8');
  const rows = page.split('\n').filter((line) => line.startsWith('| `bowline-'));
  for (const folder of PUBLISHED) {
    const {
      name,
      dependencies = {},
      bin,
      exports,
    } = JSON.parse(await run('tar', ['-xzOf', tarballOf(folder), 'package/package.json']));
    const file = basename(tarballOf(folder)).replace(manifestIn(folder).version, 'VERSION');
    const needsOthers = Object.keys(dependencies).some((dependency) => dependency.startsWith('@bowline/'));
    const isUsable = bin !== undefined || exports['.'].types !== undefined;
    const standsAlone = isUsable && !needsOthers;
    expect(
      rows.find((row) => row.includes(`\`${file}\``)),
      name,
    ).toContain(standsAlone ? '| yes' : '| no');
  }
});

it.each(SERVERS)('the registry entry of %s is in step with its package, and names flags that exist', async (server) => {
  const { name, version, mcpName } = manifestIn(`packages/${server}`);
  const entry = JSON.parse(readFileSync(repositoryPath('packages', server, 'server.json'), 'utf8'));
  expect(entry).toMatchObject({ name: mcpName, version, packages: [{ identifier: name, version }] });
  // The limits of the registry's schema.
  expect(entry.name).toMatch(/^[a-zA-Z0-9.-]+\/[a-zA-Z0-9._-]+$/);
  expect(entry.description.length).toBeLessThanOrEqual(100);
  const help = await run(process.execPath, [repositoryPath('packages', server, `bin/bowline-${server}.js`), '--help']);
  for (const flag of entry.packages[0].packageArguments) expect(help).toContain(`${flag.name} `);
});

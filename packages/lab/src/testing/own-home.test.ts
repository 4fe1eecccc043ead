import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { expect, it } from 'vitest';
import { cacheFolder, fetchEnvironment } from '../programs/cache.ts';
import { describeWith, helmPath, kustomizePath, run } from './index.ts';

it('gives a test an empty home, and leaves the cache and the package managers the real one', () => {
  expect(readdirSync(homedir())).toEqual([]);
  expect(process.env.XDG_CONFIG_HOME).toContain(homedir());
  expect(cacheFolder()).not.toContain(homedir());
  expect(JSON.stringify(fetchEnvironment())).not.toContain(homedir());
});

for (const fetch of [helmPath, kustomizePath]) {
  describeWith(fetch, fetch.name, (program) => {
    it('is fetched from within a test', async () => {
      expect(await run(program, ['version'])).toMatch(/v?\d+\.\d+/);
    });
  });
}

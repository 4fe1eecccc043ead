import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { run } from '../process/run.ts';
import { cached, cacheFolder, fetchEnvironment, findOnPath } from './cache.ts';

/** The root of a tree into which exactly these packages are unpacked: name the libraries that the machine may lack. */
export function fromDebian(name: string, packages: string[]): Promise<string> {
  return cached({
    name,
    source: 'apt',
    packages,
    async fill(root) {
      if (!findOnPath('apt-get')) throw new Error('apt-get is not on the PATH');
      // With an index of our own, apt needs no root and leaves the machine's alone.
      const lists = join(cacheFolder(), 'apt-lists');
      const archives = join(root, 'archives');
      await mkdir(join(lists, 'partial'), { recursive: true });
      await mkdir(archives, { recursive: true });
      const own = ['-qq', '-o', `Dir::State::Lists=${lists}`, '-o', `Dir::Cache=${archives}`];
      const apt = (...args: string[]) => run('apt-get', [...own, ...args], { cwd: archives, env: fetchEnvironment() });

      // One unreachable repository fails the update; the download tells whether it mattered.
      await apt('update').catch(() => {});
      await apt('download', ...packages);
      for (const file of await readdir(archives)) {
        if (file.endsWith('.deb')) await run('dpkg-deb', ['--extract', join(archives, file), root]);
      }
      await rm(archives, { recursive: true });
    },
  });
}

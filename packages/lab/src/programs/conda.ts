import { join } from 'node:path';
import { run } from '../process/run.ts';
import { cached, cacheFolder, fetchEnvironment, findOnPath } from './cache.ts';

/** The prefix of an environment with these conda-forge packages (`NAME=VERSION`). Programs are in its `bin/`. */
export function fromConda(name: string, packages: string[]): Promise<string> {
  return cached({
    name,
    source: 'conda-forge',
    packages,
    async fill(prefix) {
      const conda = ['micromamba', 'mamba', 'conda'].map(findOnPath).find(Boolean);
      if (!conda) throw new Error('none of micromamba, mamba and conda is on the PATH');
      const args = ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...packages];
      // The archives stay in the lab's cache, so that removing that folder frees all that was fetched.
      const env = { ...fetchEnvironment(), CONDA_PKGS_DIRS: join(cacheFolder(), 'conda-packages') };
      await run(conda, args, { env });
    },
  });
}

import { join } from 'node:path';
import { bytesIn } from '../measure/disk.ts';
import { fromNpm } from '../programs/npm.ts';

/** Each peer is installed alone, so that its size is its own. */
export async function installPeer(name: string, version: string) {
  const modules = await fromNpm(name, [`${name}@${version}`]);
  const peer = { name: `${name} ${version}`, role: 'peer', installedBytes: bytesIn(modules) } as const;
  return { peer, folder: join(modules, name) };
}

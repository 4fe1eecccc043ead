import { join } from 'node:path';
import { fromConda } from '../programs/conda.ts';
import { Unavailable } from '../unavailable.ts';

export async function bubblewrapPath(): Promise<string> {
  if (process.platform !== 'linux') throw new Unavailable('bubblewrap needs Linux');
  return join(await fromConda('bubblewrap', ['bubblewrap=0.11.1']), 'bin/bwrap');
}

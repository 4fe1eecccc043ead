import { join } from 'node:path';
import { fromConda } from './conda.ts';

/** The shells whose completion is tested, by name. */
export async function shellPaths(): Promise<Record<'bash' | 'zsh' | 'fish', string>> {
  const bin = join(await fromConda('shells', ['zsh=5.9', 'fish=4.6.0']), 'bin');
  return { bash: 'bash', zsh: join(bin, 'zsh'), fish: join(bin, 'fish') };
}

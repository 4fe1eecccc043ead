import { createRequire } from 'node:module';
import { join } from 'node:path';

/** Of this package. Its bundle is one folder down. */
export const APP_FOLDER = join(import.meta.dirname, '..');

/** The script of `bowline-NAME`, wherever the package manager has put it. */
export function programOf(name: string): string {
  const entry = createRequire(import.meta.url).resolve(`@bowline/${name}/config`);
  return join(entry, '../../bin', `bowline-${name}.js`);
}

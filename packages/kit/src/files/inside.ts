import { isAbsolute, relative, sep } from 'node:path';

/** Compares the paths as written: resolve symlinks in both first. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

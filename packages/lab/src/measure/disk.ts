import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** Of a file, or of all files under a folder. Links count for nothing. */
export function bytesIn(path: string): number {
  if (statSync(path).isFile()) return statSync(path).size;
  const files = readdirSync(path, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.reduce((sum, { parentPath, name }) => sum + statSync(join(parentPath, name)).size, 0);
}

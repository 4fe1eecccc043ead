import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../errors.ts';

/** Every file under a folder, as one text. A program may be writing there meanwhile. */
export function allFilesIn(folder: string): string {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  try {
    return files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8')).join('\n');
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
    // A file was renamed after the listing, as in an atomic write. A new listing has it under its new name.
    return allFilesIn(folder);
  }
}

import { constants, type Stats } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { codeOf, formatBytes, UsageError } from '@bowline/kit';
import { type EditableText, editableText } from '@bowline/kit/edits';

export const MAX_FILE_BYTES = 32 * 1024 * 1024;

export interface TextFile extends EditableText {
  stats: Stats;
}

async function openIfThere(real: string, name: string): Promise<FileHandle | undefined> {
  try {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    return await open(real, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    if (codeOf(error) === 'ENOTDIR') throw new UsageError(`A part of the path ${name} is a file, not a folder.`);
    throw error;
  }
}

/** Reads a text file. Undefined if there is no such file. `name` is for messages. */
export async function loadText(real: string, name: string): Promise<TextFile | undefined> {
  const file = await openIfThere(real, name);
  if (!file) return undefined;
  try {
    const stats = await file.stat();
    if (stats.isDirectory()) throw new UsageError(`${name} is a folder. Use glob to list it.`);
    if (!stats.isFile()) throw new UsageError(`${name} is not a regular file.`);
    if (stats.size > MAX_FILE_BYTES) {
      throw new UsageError(`${name} is larger than ${formatBytes(MAX_FILE_BYTES)}. Use bash, with head, tail or grep.`);
    }
    return { ...editableText(await file.readFile(), name), stats };
  } finally {
    await file.close();
  }
}

export const noSuchFile = (name: string): UsageError =>
  new UsageError(`There is no file ${name}. Use glob to find it, or write to create it.`);

export async function requireText(real: string, name: string): Promise<TextFile> {
  const file = await loadText(real, name);
  if (!file) throw noSuchFile(name);
  return file;
}

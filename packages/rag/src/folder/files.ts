import { closeSync, constants, openSync, readdirSync, readFileSync, realpathSync, statSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { codeOf, decodeText, formatBytes, isInside, messageOf, UsageError } from '@bowline/kit';
import { isDocument } from './formats/index.ts';
import { HIDDEN, OTHER_TYPE } from './skipped-files.ts';

const MAX_FILE_BYTES = 4 * 1024 * 1024;

const isIgnored = (name: string): boolean => name.startsWith('.') || name === 'node_modules';
/** The inner folders of a mounted ConfigMap, whose files are read by way of their links. */
const isMountDetail = (name: string): boolean => name.startsWith('..');

export interface DocumentFile {
  /** Its path from the corpus's folder. Passages are cited by this. */
  name: string;
  /** Its real path, with symbolic links resolved. */
  path: string;
  size: number;
  /** Changes with the content. */
  version: string;
}

export type ListedFile = DocumentFile | { name: string; problem: string };

export const problemOf = (error: unknown): string => codeOf(error) ?? messageOf(error);

function fileEntry(name: string, path: string, { size, mtimeMs, ctimeMs, ino }: Stats): ListedFile {
  if (size > MAX_FILE_BYTES) return { name, problem: `larger than ${formatBytes(MAX_FILE_BYTES)}` };
  return { name, path, size, version: `${ino} ${size} ${mtimeMs} ${ctimeMs}` };
}

/**
 * Lists each document under `root`, which must be a real path, once, and says why it skips any other file. Symbolic
 * links are followed, since a mounted ConfigMap is made of them, but only after everything else and only within `root`.
 *
 * It uses synchronous calls, which are several times quicker for many small files. It is a generator so that the caller
 * can let other work run between files.
 */
export function* listDocuments(root: string, beforeReading: (folder: string) => void): Generator<ListedFile> {
  const seen = new Set<string>();
  const links: { name: string; path: string }[] = [];

  function* visit(name: string, path: string): Generator<ListedFile> {
    if (seen.has(path)) return;
    seen.add(path);
    try {
      const stats = statSync(path);
      if (!stats.isDirectory()) {
        yield stats.isFile() && isDocument(path) ? fileEntry(name, path, stats) : { name, problem: OTHER_TYPE };
        return;
      }
      beforeReading(path);
      for (const entry of readdirSync(path, { withFileTypes: true })) {
        if (isMountDetail(entry.name)) continue;
        const inner = { name: name ? `${name}/${entry.name}` : entry.name, path: join(path, entry.name) };
        if (isIgnored(entry.name)) yield { name: inner.name, problem: HIDDEN };
        else if (entry.isSymbolicLink()) links.push(inner);
        else if (entry.isDirectory() || isDocument(entry.name)) yield* visit(inner.name, inner.path);
        else yield { name: inner.name, problem: OTHER_TYPE };
      }
    } catch (error) {
      if (path === root) throw error;
      if (codeOf(error) !== 'ENOENT') yield { name, problem: problemOf(error) };
    }
  }

  yield* visit('', root);
  for (const { name, path } of links) {
    try {
      const target = realpathSync.native(path);
      if (isInside(root, target)) yield* visit(name, target);
      else if (isDocument(name) || statSync(target).isDirectory()) yield { name, problem: 'a link out of the folder' };
    } catch {
      if (isDocument(name)) yield { name, problem: 'a broken link' };
    }
  }
}

export function readDocument({ path }: DocumentFile): string {
  // It may have become a link or a pipe since it was listed.
  const file = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    return decodeText(readFileSync(file), 'it');
  } catch (error) {
    throw error instanceof UsageError ? new UsageError('not UTF-8: save it as that') : error;
  } finally {
    closeSync(file);
  }
}

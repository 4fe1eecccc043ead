// The folder of one cluster's history. Each process writes only files of its own, so none needs a lock.
import { createHash } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { stateDirectory, type Environment } from '@bowline/kit';

/** A name is the ID of the run that writes the file, and one of these. A segment has its number in between. */
export const SUFFIXES = { run: '.run.json', objects: '.objects.jsonl', changes: '.changes.jsonl' } as const;

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;
export const HOUR_MS = 3_600_000;

export interface StoredFile {
  name: string;
  path: string;
  size: number;
  modifiedAt: number;
}

export const historyRoot = (env: Environment): string => join(stateDirectory(env), 'k8s', 'history');

/** By the server's URL. Anything that the cluster itself says, another server could say too. */
export function historyFolder(env: Environment, server: string): string {
  return join(historyRoot(env), createHash('sha256').update(server).digest('hex').slice(0, 16));
}

/** The one that was written last comes first. */
export function filesIn(folder: string, suffix = ''): StoredFile[] {
  if (!statSync(folder, { throwIfNoEntry: false })) return [];
  const files: StoredFile[] = [];
  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    const stats = name.endsWith(suffix) ? statSync(path, { throwIfNoEntry: false }) : undefined;
    if (stats) files.push({ name, path, size: stats.size, modifiedAt: stats.mtimeMs });
  }
  return files.sort((a, b) => b.modifiedAt - a.modifiedAt || b.name.localeCompare(a.name));
}

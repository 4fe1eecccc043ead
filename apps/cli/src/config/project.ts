import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ConfigError, parseConfig, readTextFile, type ConfigFile, type Environment } from '@bowline/kit';
import { isTrusted } from './trust.ts';

const MAX_BYTES = 1024 * 1024;
export const PROJECT_FILE = join('.bowline', 'config.json');

export interface Project {
  file: ConfigFile;
  text: string;
  trusted: boolean;
}

/** The nearest project config at or above a folder. */
export async function findProject(folder: string, env: Environment): Promise<Project | undefined> {
  const path = join(folder, PROJECT_FILE);
  const hasFolder = statSync(dirname(path), { throwIfNoEntry: false })?.isDirectory();
  const stats = hasFolder ? statSync(path, { throwIfNoEntry: false }) : undefined;
  if (!stats) {
    const parent = dirname(folder);
    return parent === folder ? undefined : findProject(parent, env);
  }
  if (!stats.isFile()) throw new ConfigError(`${path} is not a regular file.`);
  const text = await readTextFile(path, MAX_BYTES);
  return { file: parseConfig(text, path), text, trusted: await isTrusted({ path, text }, env) };
}

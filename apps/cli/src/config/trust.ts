// Which files of a project the user has read and accepted.
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stateDirectory, writeStateFile, type Environment } from '@bowline/kit';

export interface ProjectFile {
  path: string;
  text: string;
}

const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');
const notePath = (path: string, env: Environment): string => join(stateDirectory(env), 'trusted', sha256(path));
const noteOf = ({ path, text }: ProjectFile): string => `${JSON.stringify({ v: 1, path, sha256: sha256(text) })}\n`;

/** Whether this content was accepted at this path. */
export async function isTrusted(file: ProjectFile, env: Environment): Promise<boolean> {
  const note = await readFile(notePath(file.path, env), 'utf8').catch(() => undefined);
  return note === noteOf(file);
}

/** Accepts this content at this path, and no other. */
export async function trust(file: ProjectFile, env: Environment): Promise<void> {
  await writeStateFile(notePath(file.path, env), noteOf(file));
}

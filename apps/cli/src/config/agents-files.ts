// A project's AGENTS.md files, which become part of the system prompt once they are trusted.
import { existsSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isInside, messageOf, readTextFile, type Environment } from '@bowline/kit';
import type { Project } from './project.ts';
import { isTrusted, type ProjectFile } from './trust.ts';

export const AGENTS_FILE = 'AGENTS.md';
const MAX_BYTES = 64 * 1024;

export interface AgentsFile extends ProjectFile {
  trusted: boolean;
}

interface AgentsSearch {
  /** The working directory. */
  folder: string;
  project: Project | undefined;
  env: Environment;
  warn: (message: string) => void;
}

/** The folders from the project's top down to this one. Outside a project, this one alone. */
function foldersDownTo(folder: string, configRoot: string | undefined): string[] {
  const folders = [];
  let current = folder;
  for (;;) {
    folders.unshift(current);
    const isTop = configRoot === undefined ? existsSync(join(current, '.git')) : current === configRoot;
    if (isTop) return folders;
    if (dirname(current) === current) return [folder];
    current = dirname(current);
  }
}

/** A link could otherwise send any of the user's files to the model. */
async function readWithin(top: string, path: string): Promise<string> {
  const target = await realpath(path);
  const isOwnPage = isInside(await realpath(top), target) && target.toLowerCase().endsWith('.md');
  if (!isOwnPage || !(await stat(target)).isFile()) throw new Error('It is not a Markdown file of this project.');
  return readTextFile(target, MAX_BYTES);
}

/** The files that apply in a folder, the most general first. `warn` is told of each that cannot be read. */
export async function findAgentsFiles({ folder, project, env, warn }: AgentsSearch): Promise<AgentsFile[]> {
  const configRoot = project && dirname(dirname(project.file.path));
  const folders = foldersDownTo(folder, configRoot);
  const files: AgentsFile[] = [];
  for (const place of folders) {
    const path = join(place, AGENTS_FILE);
    if (!existsSync(path)) continue;
    try {
      const text = await readWithin(folders[0] ?? folder, path);
      if (text.trim()) files.push({ path, text, trusted: await isTrusted({ path, text }, env) });
    } catch (error) {
      warn(`${path} is left out. ${messageOf(error)}`);
    }
  }
  return files;
}

/** The trusted files as instructions for the model. `warn` is told of the others. */
export async function projectInstructions(search: AgentsSearch): Promise<string> {
  const { warn } = search;
  const parts: string[] = [];
  for (const { path, text, trusted } of await findAgentsFiles(search)) {
    if (trusted) parts.push(`The project's instructions, from ${path}:\n${text.replaceAll('\r\n', '\n').trim()}`);
    else warn(`${path} is not trusted, so the model is not given it. Read it, then run "bowline trust".`);
  }
  return parts.join('\n\n');
}

import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import {
  byteLength,
  codeOf,
  didYouMean,
  headBytes,
  isInside,
  listSome,
  MAX_RESULT_BYTES,
  messageOf,
  oneLine,
  readTextFile,
  Redactor,
  shorten,
  UsageError,
} from '@bowline/kit';
import { z } from 'zod';
import { functionTool, tool } from './functions.ts';
import { isJsonObject, type SourceListener, type ToolSource } from './source.ts';

const SKILL_FILE = 'SKILL.md';
const MAX_FILE_BYTES = 1024 * 1024;
const PAGE_BYTES = MAX_RESULT_BYTES - 200;
const FRONT_MATTER = /^\s*---[ \t]*\r?\n(.*?)\r?\n---[ \t]*(?:\r?\n|$)/s;

interface Skill {
  name: string;
  description: string;
  folder: string;
}

async function readSkill(folder: string): Promise<Skill | undefined> {
  const text = await readTextFile(join(folder, SKILL_FILE), MAX_FILE_BYTES).catch((error: unknown) => {
    if (codeOf(error) !== 'ENOENT' && codeOf(error) !== 'ENOTDIR') throw error;
  });
  if (text === undefined) return undefined;
  const { FAILSAFE_SCHEMA, loadAll } = await import('js-yaml');
  const [fields] = loadAll(FRONT_MATTER.exec(text)?.[1] ?? '', { schema: FAILSAFE_SCHEMA });
  if (!isJsonObject(fields) || typeof fields.description !== 'string' || !fields.description.trim())
    throw new Error(`${SKILL_FILE} must begin with a name and a description between two lines of ---.`);
  return {
    name: oneLine(typeof fields.name === 'string' && fields.name ? fields.name : basename(folder)),
    description: shorten(oneLine(fields.description), 1024),
    folder: await realpath(folder),
  };
}

/** Each path is a skill's folder, or a folder of them. */
async function findSkills(paths: readonly string[], listener: SourceListener): Promise<Map<string, Skill>> {
  const found = new Map<string, Skill>();
  for (const path of paths) {
    const entries = await readdir(path).catch((error: unknown): string[] => {
      listener.warn(`Cannot read the skills in ${path}: ${messageOf(error)}`);
      return [];
    });
    const isSkill = entries.includes(SKILL_FILE);
    const folders = isSkill ? [path] : entries.sort().map((entry) => join(path, entry));
    for (const folder of folders) {
      try {
        const skill = await readSkill(folder);
        if (!skill) continue;
        const earlier = found.get(skill.name);
        if (earlier && earlier.folder !== skill.folder) throw new Error(`${earlier.folder} has the same name.`);
        found.set(skill.name, skill);
      } catch (error) {
        listener.warn(`The skill in ${folder} is left out: ${oneLine(messageOf(error))}`);
      }
    }
  }
  return found;
}

async function filesOf({ folder }: Skill): Promise<string> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const files = entries
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name).slice(folder.length + 1))
    .filter((file) => file !== SKILL_FILE && !/(?:^|\/)\./.test(file));
  return listSome(files.sort(), 50);
}

async function load(skill: Skill, file: string | undefined): Promise<string> {
  if (!file) {
    const text = await readTextFile(join(skill.folder, SKILL_FILE), MAX_FILE_BYTES);
    const body = text.replace(FRONT_MATTER, '').trim();
    const files = await filesOf(skill);
    return files ? `${body}\n\nIts files, to load with "file": ${files}` : body;
  }
  const path = await realpath(resolve(skill.folder, file)).catch(() => undefined);
  if (path === undefined || !isInside(skill.folder, path) || !(await stat(path)).isFile())
    throw new UsageError(`"${file}" is not a file inside the skill. It has: ${(await filesOf(skill)) || 'none'}.`);
  return readTextFile(path, MAX_FILE_BYTES);
}

function page(text: string, offset: number): string {
  const rest = text.slice(offset);
  if (byteLength(rest) <= PAGE_BYTES) return rest;
  // Cut at a line's end, so that no secret is cut in two.
  const fitting = headBytes(rest, PAGE_BYTES);
  const shown = fitting.slice(0, fitting.lastIndexOf('\n') + 1) || fitting;
  return `${shown}\n[There is more. Call again with offset ${offset + shown.length}.]`;
}

/** Makes a source with one tool, `skill`, which loads `SKILL.md` folders. A skill is text, and grants nothing. */
export function skills({ paths, deferred }: { paths: readonly string[]; deferred?: boolean }): ToolSource {
  return {
    name: 'skills',
    deferred,
    async start(listener) {
      const found = await findSkills(paths, listener);
      if (found.size === 0) return [];
      const list = [...found.values()].map(({ name, description }) => `- ${name}: ${description}`).join('\n');
      const skill = tool({
        name: 'skill',
        effect: 'read',
        description: `Use before a task that one of these skills describes, to load its instructions or one of its files.\n${list}`,
        input: {
          name: z.string(),
          file: z.string().optional().describe('A file of the skill, in place of its instructions.'),
          offset: z.int().min(0).optional().describe('Where to go on in a long text.'),
        },
        async run({ name, file, offset = 0 }) {
          const chosen = found.get(name);
          if (!chosen) throw new UsageError(`There is no skill "${name}".${didYouMean(name, found.keys())}`);
          return page(new Redactor().redact(await load(chosen, file)), offset);
        },
      });
      return [functionTool(skill)];
    },
  };
}

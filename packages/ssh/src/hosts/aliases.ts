// Finds the names on the Host lines of ~/.ssh/config, which ssh itself cannot list. What they stand for is left to ssh.
import { readFile, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import {
  codeOf,
  decodeLossily,
  type Environment,
  expandHome,
  formatBytes,
  homeDirectory,
  matchesAnyGlob,
  messageOf,
} from '@bowline/kit';
import { hostName } from '../config.ts';
import { listNames } from '../keys/key-blob.ts';

/** As in OpenSSH. */
const MAX_INCLUDE_DEPTH = 16;
const MAX_FAULTS_SHOWN = 3;
const MAX_FILES = 10_000;
const MAX_FILE_BYTES = 16 * 1024 * 1024;

const KEYWORD_LINE = /^\s*(host|match|include)(?:\s*=|\s)(.*)/i;
/** A comment, or an argument. Quotes may enclose any part of an argument. */
const ARGUMENT = /#.*|(?:\\.|"[^"]*"|'[^']*'|\S)+/g;
const QUOTING = /\\(["'\\ ])|"([^"]*)"|'([^']*)'/g;

export interface Aliases {
  names: string[];
  /** What was left out, and why. */
  faults: string[];
}

/** The first few, for a message to a model. */
export function someFaultsOf({ faults }: Aliases): string[] {
  const more = faults.length - MAX_FAULTS_SHOWN;
  return more > 0 ? [...faults.slice(0, MAX_FAULTS_SHOWN), `doctor lists ${more} more such faults.`] : faults;
}

/** The patterns of one Host line. */
type Condition = string[];

function splitArguments(text: string): string[] {
  const words = (text.match(ARGUMENT) ?? []).filter((word) => !word.startsWith('#'));
  return words.map((word) => word.replace(QUOTING, '$1$2$3'));
}

function holdsFor(condition: Condition, name: string): boolean {
  const negated = condition.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1));
  return matchesAnyGlob(condition, name) && !matchesAnyGlob(negated, name);
}

async function includedFiles(pattern: string, env: Environment): Promise<string[]> {
  const folder = join(homeDirectory(env), '.ssh');
  const path = expandHome(pattern, env);
  if (!/[*?[]/.test(path)) return [resolve(folder, path)];
  const { glob } = await import('tinyglobby');
  // In glob(7) only *, ? and [ ] are special.
  const escaped = path.replace(/[(){}|]|^!/g, '\\$&');
  const files = await glob(escaped, { cwd: folder, absolute: true, globstar: false, expandDirectories: false });
  return files.toSorted();
}

/** ssh passes over a file that is missing. It takes any bytes in a comment, so this does too. */
async function readLines(file: string): Promise<string[]> {
  try {
    const stats = await stat(file);
    if (!stats.isFile()) return [];
    if (stats.size > MAX_FILE_BYTES) throw new Error(`${file} is larger than ${formatBytes(MAX_FILE_BYTES)}`);
    return decodeLossily(await readFile(file)).split(/\r?\n/);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return [];
    throw error;
  }
}

class AliasSearch {
  readonly names = new Set<string>();
  readonly faults: string[] = [];
  readonly #globs: string[];
  readonly #env: Environment;
  #filesRead = 0;

  constructor(globs: string[], env: Environment) {
    this.#globs = globs;
    this.#env = env;
  }

  /** `outer` are the Host lines under which the file was included. */
  async read(file: string, outer: Condition[], depth: number): Promise<void> {
    if (depth > MAX_INCLUDE_DEPTH) throw new Error(`Include loops at ${file}, or is over ${MAX_INCLUDE_DEPTH} deep`);
    this.#filesRead++;
    if (this.#filesRead > MAX_FILES) throw new Error(`it includes over ${MAX_FILES} files`);
    let conditions = outer;
    for (const line of await readLines(file)) {
      const [, keyword = '', rest = ''] = KEYWORD_LINE.exec(line) ?? [];
      switch (keyword.toLowerCase()) {
        case 'host':
          conditions = [...outer, splitArguments(rest)];
          this.#takeNames(splitArguments(rest), outer);
          break;
        case 'match':
          // Only ssh can tell whether a Match holds, so it hides no name.
          conditions = outer;
          break;
        case 'include':
          for (const pattern of splitArguments(rest)) await this.#include(pattern, conditions, depth + 1);
      }
    }
  }

  async #include(pattern: string, conditions: Condition[], depth: number): Promise<void> {
    if (/%|\$\{/.test(pattern)) {
      this.faults.push(`Include ${pattern} is not searched for aliases, since it has a token or a variable.`);
      return;
    }
    for (const file of await includedFiles(pattern, this.#env)) await this.read(file, conditions, depth);
  }

  #takeNames(patterns: Condition, outer: Condition[]): void {
    const names = patterns.filter((pattern) => !/^!|[*?]/.test(pattern) && matchesAnyGlob(this.#globs, pattern));
    for (const name of names) {
      const unmet = outer.find((condition) => !holdsFor(condition, name));
      if (!hostName.safeParse(name).success) {
        this.faults.push(`The alias "${listNames([name])}" is left out: it is not safe as an argument.`);
      } else if (unmet) {
        const line = listNames([`Host ${unmet.join(' ')}`]);
        this.faults.push(
          `The alias ${name} is included under "${line}", so ssh ignores it there. Move the Include up.`,
        );
      } else if (holdsFor(patterns, name)) {
        this.names.add(name);
      }
    }
  }
}

/** The aliases that fit one of the globs, in the order of the config. */
export async function readAliases(globs: string[], env: Environment): Promise<Aliases> {
  if (globs.length === 0) return { names: [], faults: [] };
  const file = join(homeDirectory(env), '.ssh', 'config');
  const search = new AliasSearch(globs, env);
  try {
    await search.read(file, [], 0);
  } catch (error) {
    search.faults.unshift(`Cannot read all the aliases in ${file}: ${messageOf(error)}.`);
  }
  return { names: [...search.names], faults: [...new Set(search.faults)] };
}

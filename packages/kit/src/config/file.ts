import { dirname, join, resolve } from 'node:path';
import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import type { z } from 'zod';
import type { Environment } from '../environment.ts';
import { codeOf, ConfigError, messageOf } from '../errors.ts';
import { configDirectory, expandHome } from '../files/places.ts';
import { readTextFile } from '../files/text-file.ts';
import { check, type KeyPath } from './problems.ts';

export const MAX_CONFIG_BYTES = 1024 * 1024;
const MOST_PROBLEMS_SHOWN = 10;

/** How the app hands a server its part of the config that it has already composed and checked. */
export const INLINE_CONFIG_VARIABLE = 'BOWLINE_CONFIG_JSON';

export interface ConfigFile {
  /** Where it is, or would be. */
  path: string;
  exists: boolean;
  /** What its relative paths start from. */
  directory: string;
  data: Record<string, unknown>;
  /** `file:line:column` of a key, or of the nearest thing around it. */
  placeOf(path: KeyPath): string;
}

function firstDuplicateKey(node: Node): Node | undefined {
  const seen = new Set<unknown>();
  for (const child of node.children ?? []) {
    const key = child.type === 'property' ? child.children?.[0] : undefined;
    if (key && seen.has(key.value)) return key;
    seen.add(key?.value);
    const nested = firstDuplicateKey(child);
    if (nested) return nested;
  }
  return undefined;
}

/** Parses a config's text: JSON with comments and trailing commas. An empty file is an empty config. */
export function parseConfig(text: string, path: string, directory = dirname(path)): ConfigFile {
  const placeAt = (offset: number): string => {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    return `${path}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
  };
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const reason = printParseErrorCode(errors[0].error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    throw new ConfigError(`${placeAt(errors[0].offset)}: not valid JSON: ${reason}.`);
  }
  if (root && root.type !== 'object') throw new ConfigError(`${path}: the config must be one JSON object, { … }.`);
  const duplicate = root && firstDuplicateKey(root);
  if (duplicate)
    throw new ConfigError(`${placeAt(duplicate.offset)}: the key "${String(duplicate.value)}" is given twice.`);

  const placeOf = (keys: KeyPath): string => {
    if (!root || keys.length === 0) return path;
    const location = keys.map((key) => (typeof key === 'number' ? key : String(key)));
    const node = findNodeAtLocation(root, location);
    if (!node) return placeOf(keys.slice(0, -1));
    return placeAt(node.parent?.type === 'property' ? node.parent.offset : node.offset);
  };
  const data = root ? (structuredClone(getNodeValue(root)) as Record<string, unknown>) : {};
  return { path, exists: true, directory, data, placeOf };
}

/** The file given, else the one in `BOWLINE_CONFIG`, else the user's own. `isNamed` is false for the last. */
export function configPath(given: string | undefined, env: Environment): { path: string; isNamed: boolean } {
  const named = given ?? (env.BOWLINE_CONFIG || undefined);
  const path = resolve(named === undefined ? join(configDirectory(env), 'config.json') : expandHome(named, env));
  return { path, isNamed: named !== undefined };
}

/** Reads the file of `configPath`. Only the user's own may be missing. */
export async function loadConfigFile(given: string | undefined, env: Environment): Promise<ConfigFile> {
  const { path, isNamed } = configPath(given, env);
  try {
    return parseConfig(await readTextFile(path, MAX_CONFIG_BYTES), path);
  } catch (error) {
    if (error instanceof ConfigError) throw error;
    if (codeOf(error) !== 'ENOENT') throw new ConfigError(`Cannot read the config ${path}: ${messageOf(error)}`);
    if (isNamed) throw new ConfigError(`The config ${path} does not exist.`);
    return { ...parseConfig('', path), exists: false };
  }
}

/** Checks a config against a schema, and returns its value. The error gives each problem's file, line and column. */
export function checkConfig<Schema extends z.ZodType>(
  file: ConfigFile,
  schema: Schema,
  data: unknown = file.data,
): z.output<Schema> {
  const checked = check(schema, data, 'key');
  if (!checked.problems) return checked.value;
  const lines = checked.problems
    .slice(0, MOST_PROBLEMS_SHOWN)
    .map(({ path, message }) => `${file.placeOf(path)}: ${message}`);
  throw new ConfigError(lines.join('\n'));
}

// Reads and writes the file of `bowline init`, and loses nothing that is in it.
import { mkdir, realpath, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { ifAbsent, MAX_CONFIG_BYTES, parseConfig, readTextFile, UsageError, writeAtomically } from '@bowline/kit';
import type { Environment } from '@bowline/kit';
import { checkSettings } from '../config/load.ts';
import type { Settings } from '../config/schema.ts';
import type { Section } from './config-text.ts';

const ADDABLE: Section[] = ['model', 'k8s', 'monitoring', 'ssh'];

/** Undefined if there is no such file. */
export const readConfigText = (path: string): Promise<string | undefined> =>
  readTextFile(path, MAX_CONFIG_BYTES).catch(ifAbsent(undefined));

/** It throws if the text is no valid config. */
export const settingsIn = (text: string, path: string, env: Environment): Settings =>
  checkSettings(parseConfig(text, path), env);

/** The sections that a config leaves at their defaults. Adding to those replaces nothing that the user chose. */
export function untouchedSections(text: string, path: string, env: Environment): Section[] {
  const settings = settingsIn(text, path, env);
  const defaults = settingsIn('', path, env);
  return ADDABLE.filter((section) => isDeepStrictEqual(settings[section], defaults[section]));
}

export async function createConfig(path: string, text: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const isWritten = await writeAtomically(path, text, { mode: 0o600, keepExisting: true });
  if (!isWritten) throw new UsageError(`${path} already exists, and is left as it is.`);
}

/** A link stays a link, as in a folder of dotfiles. */
export async function replaceConfig(path: string, before: string, text: string): Promise<void> {
  const target = await realpath(path);
  if ((await readConfigText(target)) !== before)
    throw new UsageError(`${path} has changed meanwhile, and is left as it is. Run "bowline init" again.`);
  await writeAtomically(target, text, { mode: 0o600, replaces: await stat(target) });
}

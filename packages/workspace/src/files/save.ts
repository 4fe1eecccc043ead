import { lstatSync, readFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { RefusedError, writeAtomically } from '@bowline/kit';
import { contentOf, encodeLike } from '@bowline/kit/edits';
import { ifThere, realPath } from '../boundary/paths.ts';
import { removeLeftovers, temporaryName } from './leftovers.ts';
import { type TextFile } from './text-file.ts';

interface Save {
  real: string;
  name: string;
  /** The file as it was read, or undefined if there was none. */
  before: TextFile | undefined;
  after: string;
}

const COMPARED = ['dev', 'ino', 'size', 'mtimeMs', 'mode', 'uid', 'gid'] as const;

function hasSameStats(real: string, before: TextFile): boolean {
  const now = lstatSync(real, { throwIfNoEntry: false });
  return COMPARED.every((key) => now?.[key] === before.stats[key]);
}

function isUnchanged(real: string, before: TextFile): boolean {
  if (!hasSameStats(real, before)) return false;
  // A clock may be too coarse to show a save, so the bytes are compared too.
  const bytes = ifThere(() => readFileSync(real));
  return bytes?.equals(encodeLike(before, contentOf(before))) === true && hasSameStats(real, before);
}

/** Writes the file whole or not at all, and only if it is still as it was read. */
export async function saveText({ real, name, before, after }: Save): Promise<void> {
  const refusal = new RefusedError(
    `Refused: ${name} has changed since it was read for this call, and is left as it is now. Read it again.`,
  );
  const folder = dirname(real);
  if (realPath(folder) !== folder) throw refusal;
  await mkdir(folder, { recursive: true });
  removeLeftovers(folder);
  const saved = await writeAtomically(real, before ? encodeLike(before, after) : after, {
    mode: 0o666,
    draftName: temporaryName(),
    replaces: before?.stats,
    keepExisting: before === undefined,
    mayReplace: before && (() => isUnchanged(real, before)),
  });
  if (!saved) throw refusal;
}

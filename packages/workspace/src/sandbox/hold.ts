import { lstatSync, mkdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOf, ifThere } from '../boundary/paths.ts';
import { isTemporary, removeLeftovers, temporaryName } from '../files/leftovers.ts';

const heldIn = (root: string): string[] => ['.git', '.bowline'].map((name) => join(root, name));

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // Another server holds it too, or has just removed it.
  }
}

function isFreeOrHeld(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return !stats || (stats.isDirectory() && entriesOf(path).every(({ name }) => isTemporary(name)));
}

/**
 * Only what exists can be mounted read-only, so folders stand in for a missing `.git` and `.bowline` while a command
 * runs. Removing one would lift the mount of another server's command too, so each holds it with an entry of its own.
 */
export function holdFreeNames(root: string): () => void {
  const own = temporaryName();
  const held = heldIn(root).filter(isFreeOrHeld);
  const letGo = (): void => {
    for (const folder of held) {
      rmSync(join(folder, own), { recursive: true, force: true });
      removeLeftovers(folder);
      removeIfEmpty(folder);
    }
  };
  try {
    for (const folder of held) {
      ifThere(() => {
        mkdirSync(join(folder, own), { recursive: true });
        // Or `git stash -u` and `git clean` would fail on it.
        writeFileSync(join(folder, own, '.gitignore'), '*\n');
      });
    }
  } catch (error) {
    letGo();
    throw error;
  }
  return letGo;
}

/** Lets go of what a server held when it was killed. */
export function releaseAbandoned(root: string): void {
  for (const folder of heldIn(root)) if (removeLeftovers(folder)) removeIfEmpty(folder);
}

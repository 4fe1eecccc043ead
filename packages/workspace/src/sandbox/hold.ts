import { lstatSync, mkdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '@bowline/kit';
import { entriesOf, ifThere } from '../boundary/paths.ts';

const HOLD = /^\.bowline-hold-(\d+)-\d+$/;
let count = 0;

function isAbandoned(name: string): boolean {
  const pid = HOLD.exec(name)?.[1];
  try {
    if (pid) process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

function letGo(path: string, own: string): void {
  for (const { name } of entriesOf(path)) {
    if (name === own || isAbandoned(name)) rmSync(join(path, name), { recursive: true, force: true });
  }
  if (entriesOf(path).length > 0) return;
  try {
    rmdirSync(path);
  } catch {
    // Another server has just taken hold of it, or removed it.
  }
}

/**
 * Only what exists can be mounted read-only, so a folder stands in for a free name while a command runs. Removing it
 * would lift the mount of another server's command too, so each holds it with an entry of its own.
 */
export function hold(path: string): () => void {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats && !(stats.isDirectory() && entriesOf(path).every(({ name }) => HOLD.test(name)))) return () => {};
  const own = `.bowline-hold-${process.pid}-${count++}`;
  ifThere(() => {
    mkdirSync(join(path, own), { recursive: true });
    // Or `git stash -u` and `git clean` would fail on it.
    writeFileSync(join(path, own, '.gitignore'), '*\n');
  });
  return () => letGo(path, own);
}

import { randomUUID } from 'node:crypto';
import { existsSync, linkSync, renameSync, type Stats } from 'node:fs';
import { mkdir, open, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { codeOf } from '../errors.ts';

type Content = string | Buffer | AsyncIterable<Buffer>;

export interface AtomicWriteOptions {
  /** The permissions of a new file, less the umask. */
  mode: number;
  /** The file that is replaced. The new one gets its permissions and, where we may set it, its owner. */
  replaces?: Stats | undefined;
  /** The name of the temporary file, which lies in the same folder. */
  draftName?: string;
  /** Write only if there is no such file. */
  keepExisting?: boolean;
  /** A last look, just before the file is replaced. It is synchronous, so that nothing else of ours runs in between. */
  mayReplace?: (() => boolean) | undefined;
}

async function writeDraft(draft: string, content: Content, { mode, replaces }: AtomicWriteOptions): Promise<void> {
  const file = await open(draft, 'wx', replaces ? 0o600 : mode);
  try {
    await writeFile(file, content);
    if (replaces) {
      await file.chown(replaces.uid, replaces.gid).catch(() => {});
      await file.chmod(replaces.mode & 0o7777);
    }
    await file.sync();
  } finally {
    await file.close();
  }
}

/** Gives the draft its name, unless that is taken. It uses a link, since a rename would replace the other file. */
function createIfFree(draft: string, path: string): boolean {
  try {
    linkSync(draft, path);
  } catch (error) {
    if (codeOf(error) === 'EEXIST' || existsSync(path)) return false;
    // FAT and some shared folders have no hard links.
    renameSync(draft, path);
  }
  return true;
}

/** Writes a file whole or not at all, by way of a flushed draft. False if the options kept it from being written. */
export async function writeAtomically(path: string, content: Content, options: AtomicWriteOptions): Promise<boolean> {
  const { draftName = `.${randomUUID()}.tmp`, keepExisting, mayReplace } = options;
  const draft = join(dirname(path), draftName);
  try {
    await writeDraft(draft, content, options);
    if (keepExisting) return createIfFree(draft, path);
    if (mayReplace && !mayReplace()) return false;
    renameSync(draft, path);
    return true;
  } finally {
    await rm(draft, { force: true });
  }
}

/**
 * Writes a file of Bowline's own state: private, and on disk when this returns. With `keepExisting`, the first writer
 * wins, and the others get false.
 */
export async function writeStateFile(path: string, content: string, { keepExisting = false } = {}): Promise<boolean> {
  const folder = dirname(path);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const isWritten = await writeAtomically(path, content, { mode: 0o600, keepExisting });
  // The new name is on disk only once its folder is.
  const directory = await open(folder, 'r');
  await directory.sync().finally(() => directory.close());
  return isWritten;
}

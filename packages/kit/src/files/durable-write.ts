import { randomUUID } from 'node:crypto';
import { link, mkdir, open, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { codeOf } from '../errors.ts';

/** Replaces a file of Bowline's own state: private, flushed to disk, and whole or not at all. With `keepExisting`, the first writer wins. */
export async function writeStateFile(path: string, content: string, { keepExisting = false } = {}): Promise<void> {
  const folder = dirname(path);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const draft = join(folder, `.${randomUUID()}.tmp`);
  try {
    const file = await open(draft, 'wx', 0o600);
    try {
      await file.writeFile(content);
      await file.sync();
    } finally {
      await file.close();
    }
    await (keepExisting ? link : rename)(draft, path);
  } catch (error) {
    if (!keepExisting || codeOf(error) !== 'EEXIST') throw error;
  } finally {
    await rm(draft, { force: true });
  }
  // The new name is on disk only once its folder is.
  const directory = await open(folder, 'r');
  await directory.sync().finally(() => directory.close());
}

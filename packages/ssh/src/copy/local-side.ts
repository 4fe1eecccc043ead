import { constants, lstatSync, type Stats } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { codeOf, messageOf, UsageError, visible, writeAtomically } from '@bowline/kit';
import { CHUNK_BYTES } from '../sftp/remote-file.ts';
import { type LocalRules, resolveLocalPath } from './local-paths.ts';
import {
  type Delivery,
  isSameVersion,
  newDraftName,
  type OpenFile,
  type Side,
  targetChanged,
  withOutcome,
} from './side.ts';

const statsOf = (path: string): Stats | undefined => lstatSync(path, { throwIfNoEntry: false });

function requireFile(stats: Stats, path: string): Stats {
  if (stats.isFile()) return stats;
  throw new UsageError(`${visible(path)} is ${stats.isSymbolicLink() ? 'a broken symlink' : 'not a regular file'}.`);
}

function chunksOf(file: FileHandle, size: number): AsyncIterable<Buffer> {
  return file.createReadStream({ autoClose: false, highWaterMark: CHUNK_BYTES, end: size > 0 ? size - 1 : Infinity });
}

async function openFile(real: string): Promise<OpenFile> {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const file = await open(real, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const facts = requireFile(await file.stat(), real);
    return { facts, chunks: () => chunksOf(file, facts.size), factsNow: () => file.stat(), close: () => file.close() };
  } catch (error) {
    await file.close();
    throw error;
  }
}

async function* thenCheckingTarget(delivery: Delivery): AsyncGenerator<Buffer> {
  yield* delivery.chunks;
  await delivery.checkTarget();
}

async function write(real: string, delivery: Delivery): Promise<void> {
  const { mode, replaces } = delivery;
  const isStillThere = (): boolean => {
    const now = statsOf(real);
    return now !== undefined && replaces !== undefined && isSameVersion(now, replaces);
  };
  try {
    const written = await writeAtomically(real, thenCheckingTarget(delivery), {
      mode,
      draftName: newDraftName(),
      replaces: replaces && statsOf(real),
      keepExisting: !replaces,
      mayReplace: isStillThere,
    });
    if (!written) throw targetChanged(visible(real));
  } catch (error) {
    const cause = codeOf(error) ? new Error(`Writing on this machine failed: ${messageOf(error)}.`) : error;
    throw withOutcome(cause, `${visible(real)} was not written, and no partial file is left.`);
  }
}

/** This machine. */
export function localSide(rules: LocalRules): Side {
  return {
    isRemote: false,
    nameOf: visible,
    resolve: (path) => resolveLocalPath(path, rules),
    lookAt(real) {
      const stats = statsOf(real);
      return Promise.resolve(stats?.isDirectory() ? 'folder' : stats && requireFile(stats, real));
    },
    open: openFile,
    write,
  };
}

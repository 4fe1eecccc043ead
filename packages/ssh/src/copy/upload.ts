// Writes a remote file whole or not at all: into a temporary file beside it, which then gets its name.
import { posix } from 'node:path';
import { RefusedError } from '@bowline/kit';
import type { Connection } from '../connection/connection.ts';
import { writeChunks } from '../sftp/remote-file.ts';
import { type Handle, hasStatus, type Sftp, SftpError, STATUS } from '../sftp/sftp.ts';
import { type Cleaner, startCleaner } from './cleaner.ts';
import { type Delivery, type FileFacts, newDraftName, targetChanged, withOutcome } from './side.ts';

/** A cancelled call has five seconds to wind up. */
const WIND_UP_MS = 2000;

export interface Session {
  sftp: Sftp;
  connection: Connection;
  signal: AbortSignal;
}

async function createDraft(sftp: Sftp, draft: string, { mode, replaces }: Delivery): Promise<Handle> {
  try {
    return await sftp.create(draft, replaces ? 0o600 : mode);
  } catch (error) {
    if (!hasStatus(error, STATUS.permissionDenied)) throw error;
    const folder = sftp.nameOf(posix.dirname(draft));
    throw new Error(`Permission denied: no file can be created in ${folder}, and a copy cannot use sudo.`);
  }
}

async function giveOwner(sftp: Sftp, handle: Handle, { uid, gid }: FileFacts): Promise<void> {
  const own = await sftp.fstat(handle);
  if (own.uid === uid && own.gid === gid) return;
  await sftp.chown(handle, uid, gid).catch((error: unknown) => {
    if (!(error instanceof SftpError)) throw error;
    throw new Error(`The file belongs to ${uid}:${gid}, which a copy by this user could not keep.`);
  });
}

async function writeDraft(sftp: Sftp, draft: string, delivery: Delivery): Promise<void> {
  const { replaces, chunks } = delivery;
  try {
    const handle = await createDraft(sftp, draft, delivery);
    if (replaces) await giveOwner(sftp, handle, replaces);
    await writeChunks(sftp, handle, chunks);
    // After the writes, which would clear a set-user-ID bit.
    if (replaces) await sftp.chmod(handle, replaces.mode & 0o7777);
    await sftp.sync(handle);
    await sftp.close(handle);
  } catch (error) {
    if (!hasStatus(error, STATUS.failure)) throw error;
    throw new Error(
      'The host could not write the file. SFTP gives no reason; most often the disk is full or read-only.',
    );
  }
}

/** Whether the host has confirmed that the file is gone. */
async function remove(sftp: Sftp, draft: string): Promise<boolean> {
  try {
    await sftp.withSignal(AbortSignal.timeout(WIND_UP_MS)).unlink(draft);
    return true;
  } catch (error) {
    return hasStatus(error, STATUS.noSuchFile);
  }
}

/** Removes the temporary file, and says what is left. */
async function cleanUp({ sftp, connection }: Session, draft: string, cleaner: Cleaner): Promise<string> {
  if (await remove(sftp, draft)) {
    await cleaner.dismiss();
    return 'No partial file is left.';
  }
  // This is what sets the cleaner off.
  connection.close();
  const name = sftp.nameOf(draft);
  return cleaner.isWatching
    ? `The host removes the partial file ${name} once it notices that the connection is gone. That was not checked.`
    : `The partial file ${name} MAY BE LEFT, since the host gave no shell that could remove it.`;
}

async function giveName(sftp: Sftp, draft: string, real: string, { replaces }: Delivery): Promise<void> {
  if (replaces) return sftp.replace(draft, real);
  try {
    await sftp.rename(draft, real);
  } catch (error) {
    throw hasStatus(error, STATUS.failure) ? targetChanged(sftp.nameOf(real)) : error;
  }
}

export async function upload(session: Session, real: string, delivery: Delivery): Promise<void> {
  const { sftp, connection, signal } = session;
  const name = sftp.nameOf(real);
  if (delivery.replaces && !sftp.canReplace) {
    throw new Error(`This host’s SFTP cannot replace ${name} in one step. Copy to another name.`);
  }
  const draft = posix.join(posix.dirname(real), newDraftName());
  const cleaner = await startCleaner(connection, draft, signal);
  let mayHaveItsName = false;
  try {
    await writeDraft(sftp, draft, delivery);
    await delivery.checkTarget();
    signal.throwIfAborted();
    mayHaveItsName = true;
    await giveName(sftp, draft, real, delivery);
  } catch (error) {
    const wasAnswered = error instanceof SftpError || error instanceof RefusedError;
    const outcome =
      mayHaveItsName && !wasAnswered
        ? `It is not known whether ${name} was written: it is either as it was, or the whole copy.`
        : `${name} was not written.`;
    throw withOutcome(error, `${outcome} ${await cleanUp(session, draft, cleaner)}`);
  }
  await cleaner.dismiss();
}

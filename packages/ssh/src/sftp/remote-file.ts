// Reads and writes files with many requests under way, so that the speed does not depend on the round trip.
import { UsageError } from '@bowline/kit';
import type { Stats } from 'ssh2';
import type { Handle, Sftp } from './sftp.ts';

/** With its header, this fits in the 256 KB packet of OpenSSH. ssh2 splits it for servers that take less. */
export const CHUNK_BYTES = 240 * 1024;
/** Enough to keep the channel's window of 2 MB full. */
const REQUESTS_AT_ONCE = 12;
/** These look like regular files. A read waits for new messages, and takes them away from the system's logger. */
const KERNEL_STREAM = /\/proc\/kmsg$|^\/sys\/.*\/trace_pipe(?:_raw)?$/;

export interface RemoteFile {
  handle: Handle;
  /** From when it was opened. A size of 0 means nothing under /proc. */
  stats: Stats;
  /** Up to `length` bytes. Fewer only at the end of the file. */
  readAt(position: number, length: number): Promise<Buffer>;
  /** The bytes from `start` to the size that the file had when it was opened, or to its end if that size was 0. */
  chunksFrom(start: number): AsyncGenerator<Buffer>;
}

function kindOf(stats: Stats): string {
  if (stats.isDirectory()) return 'a folder';
  if (stats.isFIFO()) return 'a named pipe';
  if (stats.isSocket()) return 'a socket';
  if (stats.isSymbolicLink()) return 'a symlink that leads nowhere';
  return stats.isBlockDevice() || stats.isCharacterDevice() ? 'a device' : 'of an unknown kind';
}

export function requireRegularFile(stats: Stats, name: string): void {
  if (!stats.isFile()) throw new UsageError(`${name} is ${kindOf(stats)}, not a regular file.`);
}

/** Marks a promise as handled. A request may fail while an earlier one is still awaited, or after all were given up. */
function inBackground<Result>(request: Promise<Result>): Promise<Result> {
  request.catch(() => {});
  return request;
}

async function readAt(sftp: Sftp, handle: Handle, position: number, length: number): Promise<Buffer> {
  const buffer = Buffer.allocUnsafe(length);
  let filled = 0;
  while (filled < length) {
    const count = await sftp.read(handle, buffer.subarray(filled), position + filled);
    if (count === 0) break;
    filled += count;
  }
  return buffer.subarray(0, filled);
}

async function* chunksBetween(sftp: Sftp, handle: Handle, start: number, end: number): AsyncGenerator<Buffer> {
  // The kernel makes a file of unknown size as it is read, and so must be asked in order.
  const atOnce = end === Infinity ? 1 : REQUESTS_AT_ONCE;
  const pending: Promise<Buffer>[] = [];
  let next = start;
  while (true) {
    while (pending.length < atOnce && next < end) {
      pending.push(inBackground(readAt(sftp, handle, next, Math.min(CHUNK_BYTES, end - next))));
      next += CHUNK_BYTES;
    }
    const chunk = await pending.shift();
    if (!chunk) return;
    yield chunk;
    if (chunk.length < CHUNK_BYTES) return;
  }
}

/** Opens a regular file. `real` has no symlinks in it. */
export async function openRemoteFile(sftp: Sftp, real: string): Promise<RemoteFile> {
  const name = sftp.nameOf(real);
  if (KERNEL_STREAM.test(real)) throw new UsageError(`${name} is a stream of the kernel's, not a regular file.`);
  // Opening a named pipe would wait for a writer, so look first.
  requireRegularFile(await sftp.lstat(real), name);
  const handle = await sftp.openToRead(real);
  const stats = await sftp.fstat(handle);
  requireRegularFile(stats, name);
  return {
    handle,
    stats,
    readAt: (position, length) => readAt(sftp, handle, position, length),
    chunksFrom: (start) => chunksBetween(sftp, handle, start, stats.size || Infinity),
  };
}

/** Writes the chunks from the start of the file, and resolves once the host has confirmed them all. */
export async function writeChunks(sftp: Sftp, handle: Handle, chunks: AsyncIterable<Buffer>): Promise<void> {
  const pending: Promise<void>[] = [];
  let position = 0;
  for await (const chunk of chunks) {
    pending.push(inBackground(sftp.write(handle, chunk, position)));
    position += chunk.length;
    if (pending.length >= REQUESTS_AT_ONCE) await pending.shift();
  }
  await Promise.all(pending);
}

import { constants } from 'node:fs';
import { open, type FileHandle } from 'node:fs/promises';
import { UsageError } from '../errors.ts';
import { formatBytes } from '../text/units.ts';

/** Drops a byte order mark. */
export function decodeText(bytes: Uint8Array, source: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new UsageError(
      `${source} is not UTF-8 text. If it is UTF-16, as Windows PowerShell writes, save it as UTF-8.`,
    );
  }
}

/** Reads to the end, or to just past the limit: a pipe has no size to check beforehand. */
export async function readOpenFile(file: FileHandle, source: string, maxBytes: number): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of file.createReadStream({ autoClose: false }) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > maxBytes) throw new UsageError(`${source} is larger than the limit of ${formatBytes(maxBytes)}.`);
    chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks), source);
}

export async function readTextFile(path: string, maxBytes: number): Promise<string> {
  const file = await open(path, constants.O_RDONLY);
  try {
    if ((await file.stat()).isDirectory()) throw new UsageError(`${path} is a folder, not a file.`);
    return await readOpenFile(file, path, maxBytes);
  } finally {
    await file.close();
  }
}

// What a copy needs of each of its two machines.
import { randomUUID } from 'node:crypto';
import { messageOf, RefusedError } from '@bowline/kit';

export interface FileFacts {
  size: number;
  /** Over SFTP, only to the second. */
  mtimeMs: number;
  mode: number;
  uid: number;
  gid: number;
}

export interface OpenFile {
  facts: FileFacts;
  /** The bytes up to the size in `facts`, or to the end if that is 0, as it is under /proc. */
  chunks(): AsyncIterable<Buffer>;
  factsNow(): Promise<FileFacts>;
  close(): Promise<void>;
}

export interface Delivery {
  chunks: AsyncIterable<Buffer>;
  /** The permissions of a new file, less the umask. */
  mode: number;
  /** The file that is replaced. The new one gets its permissions and owner. */
  replaces: FileFacts | undefined;
  /** Throws if the target is no longer what was shown. It is called once all bytes are there. */
  checkTarget(): Promise<void>;
}

export interface Side {
  isRemote: boolean;
  /** A path as messages show it. */
  nameOf(path: string): string;
  /** The absolute path with no symlinks. It need not exist. Throws if the copy may not use it. */
  resolve(path: string): Promise<string>;
  /** Undefined if nothing is there. Throws for anything but a file or a folder. */
  lookAt(real: string): Promise<FileFacts | 'folder' | undefined>;
  open(real: string): Promise<OpenFile>;
  /** Writes the file whole or not at all. An error says what became of it. */
  write(real: string, delivery: Delivery): Promise<void>;
}

export const isSameVersion = (a: FileFacts, b: FileFacts): boolean => a.size === b.size && a.mtimeMs === b.mtimeMs;

/** Adds to an error what became of the files. A refusal stays one. */
export function withOutcome(error: unknown, outcome: string): Error {
  const Kind = error instanceof RefusedError ? RefusedError : Error;
  return new Kind(`${messageOf(error)} ${outcome}`, { cause: error });
}

export const targetChanged = (name: string): RefusedError =>
  new RefusedError(`Refused: ${name} changed or appeared during the copy.`);

/** The name of the temporary file, which lies beside the target. */
export const newDraftName = (): string => `.bowline-${randomUUID()}.part`;

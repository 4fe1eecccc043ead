// ssh2's SFTP client with promises, cancellation and errors that name the path.
import { untilAborted, visible } from '@bowline/kit';
import type { FileEntryWithStats, SFTPWrapper, Stats } from 'ssh2';

/** The statuses of version 3 of the protocol that we tell apart. */
export const STATUS = { endOfFile: 1, noSuchFile: 2, permissionDenied: 3, failure: 4 } as const;

/** The host answered a request with an error. */
export class SftpError extends Error {
  readonly status: number;

  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}

export const hasStatus = (error: unknown, status: number): boolean =>
  error instanceof SftpError && error.status === status;

/** For `catch`: turns the host's error into undefined, and passes on a cancellation or a lost connection. */
export function ignoreSftpError(error: unknown): undefined {
  if (error instanceof SftpError) return undefined;
  throw error;
}

export interface Handle {
  id: Buffer;
  path: string;
}

type Callback<Result> = (error: Error | null | undefined, result?: Result) => void;

export class Sftp {
  readonly #channel: SFTPWrapper;
  readonly #login: { host: string; user: string };
  readonly #signal: AbortSignal;

  constructor(channel: SFTPWrapper, login: { host: string; user: string }, signal: AbortSignal) {
    this.#channel = channel;
    this.#login = login;
    this.#signal = signal;
  }

  /** The same session under another signal, for cleaning up after a cancellation. */
  withSignal(signal: AbortSignal): Sftp {
    return new Sftp(this.#channel, this.#login, signal);
  }

  /** A path as messages show it: `web1:/etc/hosts`. */
  nameOf(path: string): string {
    return `${this.#login.host}:${visible(path)}`;
  }

  realpath(path: string): Promise<string> {
    return this.#request(path, (done) => this.#channel.realpath(path, done));
  }

  /** Undefined if the path is no symlink, or cannot be looked at. */
  linkTarget(path: string): Promise<string | undefined> {
    return this.#request<string>(path, (done) => this.#channel.readlink(path, done)).catch(ignoreSftpError);
  }

  /** Does not follow a symlink. */
  lstat(path: string): Promise<Stats> {
    return this.#request(path, (done) => this.#channel.lstat(path, done));
  }

  fstat({ id, path }: Handle): Promise<Stats> {
    return this.#request(path, (done) => this.#channel.fstat(id, done));
  }

  async openToRead(path: string): Promise<Handle> {
    return { path, id: await this.#request(path, (done) => this.#channel.open(path, 'r', done)) };
  }

  /** Fails if the name is taken. The host's umask applies to `mode`. */
  async create(path: string, mode: number): Promise<Handle> {
    return { path, id: await this.#request(path, (done) => this.#channel.open(path, 'wx', mode, done)) };
  }

  /** Reads into the buffer, and gives the number of bytes. Only 0 means the end of the file. */
  read({ id, path }: Handle, buffer: Buffer, position: number): Promise<number> {
    return this.#request(path, (done) => this.#channel.read(id, buffer, 0, buffer.length, position, done));
  }

  write({ id, path }: Handle, bytes: Buffer, position: number): Promise<void> {
    return this.#request(path, (done) => this.#channel.write(id, bytes, 0, bytes.length, position, done));
  }

  chown({ id, path }: Handle, uid: number, gid: number): Promise<void> {
    return this.#request(path, (done) => this.#channel.fchown(id, uid, gid, done));
  }

  chmod({ id, path }: Handle, mode: number): Promise<void> {
    return this.#request(path, (done) => this.#channel.fchmod(id, mode, done));
  }

  /** Flushes the file to disk, where the server can. */
  async sync({ id, path }: Handle): Promise<void> {
    if (!this.#offers('fsync@openssh.com')) return;
    await this.#request(path, (done) => this.#channel.ext_openssh_fsync(id, done));
  }

  close({ id, path }: Handle): Promise<void> {
    return this.#request(path, (done) => this.#channel.close(id, done));
  }

  /** Fails if the new name is taken. */
  rename(from: string, to: string): Promise<void> {
    return this.#request(to, (done) => this.#channel.rename(from, to, done));
  }

  get canReplace(): boolean {
    return this.#offers('posix-rename@openssh.com');
  }

  /** Renames over another file, in one step. */
  replace(from: string, to: string): Promise<void> {
    return this.#request(to, (done) => this.#channel.ext_openssh_rename(from, to, done));
  }

  unlink(path: string): Promise<void> {
    return this.#request(path, (done) => this.#channel.unlink(path, done));
  }

  /** A folder's entries, in the batches in which the host sends them. */
  async *entries(path: string): AsyncGenerator<FileEntryWithStats[]> {
    const id = await this.#request<Buffer>(path, (done) => this.#channel.opendir(path, done));
    try {
      while (true) yield await this.#request(path, (done) => this.#channel.readdir(id, done));
    } catch (error) {
      if (!hasStatus(error, STATUS.endOfFile)) throw error;
    }
  }

  /** ssh2 has no public way to ask this. */
  #offers(extension: string): boolean {
    return extension in (this.#channel as unknown as { _extensions: object })._extensions;
  }

  #request<Result = void>(path: string, send: (done: Callback<Result>) => void): Promise<Result> {
    const answer = new Promise<Result>((resolve, reject) => {
      this.#signal.throwIfAborted();
      send((error, result) => (error ? reject(this.#explain(error, path)) : resolve(result as Result)));
    });
    return untilAborted(answer, this.#signal);
  }

  #explain(error: Error, path: string): Error {
    const { host, user } = this.#login;
    const status = 'code' in error ? error.code : undefined;
    if (typeof status !== 'number') return new Error(`The connection to ${host} was lost.`, { cause: error });
    const name = this.nameOf(path);
    if (status === STATUS.noSuchFile) return new SftpError(`There is no file or folder ${name}.`, status);
    if (status === STATUS.permissionDenied) {
      const advice = `SFTP runs as ${user} and cannot use sudo; the tool ssh can, with sudo: true.`;
      return new SftpError(`Permission denied for ${name}. ${advice}`, status);
    }
    return new SftpError(`The host answered "${visible(error.message)}" for ${name}.`, status);
  }
}

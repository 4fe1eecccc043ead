import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, formatBytes, MAX_WHOLE_RESULT_BYTES, oneLine, type Environment } from '@bowline/kit';

/** The largest result, escaped. */
export const MAX_REPLY_BYTES = 2 * MAX_WHOLE_RESULT_BYTES;
const KEPT_STDERR = 4096;
const WIND_UP_MS = 500;
const TERMINATE_MS = 2000;
/** Its stdin closes however we end, `kill -9` included, and it then ends the program's process group. */
const WATCHDOG = 'read _; kill -s TERM -- "-$0"; sleep 2; kill -s KILL -- "-$0"';

export interface ProgramOptions {
  command: string;
  args?: readonly string[] | undefined;
  /** Its whole environment. By default only PATH and HOME. */
  env?: Environment | undefined;
  cwd?: string | undefined;
}

/** A child that talks in lines. It and all that it starts end with this process. */
export class Program {
  /** Says how it ended, with its last words. */
  readonly ended: Promise<string>;
  readonly #child: ChildProcessWithoutNullStreams;
  #stderr = '';
  #fault: string | undefined;

  constructor({ command, args = [], env, cwd }: ProgramOptions, onLine: (line: string) => void) {
    const { PATH, HOME } = process.env;
    // A group of its own also keeps the terminal's Ctrl-C, which only stops a turn, away from it.
    const child = spawn(command, args, { env: env ?? { PATH, HOME }, cwd, detached: true });
    const watchdog =
      child.pid === undefined
        ? undefined
        : spawn('/bin/sh', ['-c', WATCHDOG, String(child.pid)], {
            stdio: ['pipe', 'ignore', 'ignore'],
            env: { PATH },
            detached: true,
          }).on('error', () => {});
    this.#child = child;
    child.stdin.on('error', () => {});
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      const all = this.#stderr + text;
      // Whole lines only: half a secret would not be redacted.
      this.#stderr = all.length > KEPT_STDERR ? all.slice(-KEPT_STDERR).replace(/^.*/, '') : all;
    });
    this.#readLines(onLine);

    this.ended = new Promise((resolve) => {
      child.once('error', (error) =>
        resolve(codeOf(error) === 'ENOENT' ? `"${command}" was not found` : `cannot start it: ${error.message}`),
      );
      child.once('exit', (status, signal) => {
        this.#signal('SIGKILL');
        watchdog?.kill('SIGKILL');
        const finish = (): void => {
          clearTimeout(timer);
          for (const stream of [child.stdout, child.stderr]) stream.destroy();
          const how = this.#fault ?? (signal ? `it was ended by ${signal}` : `it exited with status ${status}`);
          const words = oneLine(this.#stderr.trim().split('\n').slice(-8).join(' '));
          resolve(words ? `${how}: ${words}` : how);
        };
        // A descendant that left the group may hold the pipes open.
        const timer = setTimeout(finish, WIND_UP_MS);
        child.once('close', finish);
      });
    });
  }

  #readLines(onLine: (line: string) => void): void {
    let pieces: string[] = [];
    let size = 0;
    this.#child.stdout.setEncoding('utf8').on('data', (text: string) => {
      const lines = text.split('\n');
      const unfinished = lines.pop() ?? '';
      for (const line of lines) {
        onLine(pieces.join('') + line);
        [pieces, size] = [[], 0];
      }
      pieces.push(unfinished);
      size += unfinished.length;
      if (size > MAX_REPLY_BYTES) this.kill(`it wrote a line of more than ${formatBytes(MAX_REPLY_BYTES)}`);
    });
  }

  #signal(signal: NodeJS.Signals): void {
    try {
      if (this.#child.pid !== undefined) process.kill(-this.#child.pid, signal);
    } catch {
      // The group has already ended.
    }
  }

  get #running(): boolean {
    return this.#child.exitCode === null && this.#child.signalCode === null;
  }

  writeLine(line: string): void {
    this.#child.stdin.write(`${line}\n`);
  }

  kill(reason: string): void {
    this.#fault ??= reason;
    if (this.#running) this.#signal('SIGKILL');
  }

  /** Closes its input, and insists by steps. */
  async stop(): Promise<void> {
    this.#child.stdin.end();
    for (const [waitMs, signal] of [
      [WIND_UP_MS, 'SIGTERM'],
      [TERMINATE_MS, 'SIGKILL'],
    ] as const) {
      await Promise.race([this.ended, sleep(waitMs, undefined, { ref: false })]);
      if (this.#running) this.#signal(signal);
    }
    await this.ended;
  }
}

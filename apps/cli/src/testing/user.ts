import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Environment } from '@bowline/kit';
import { allFilesIn, connectStdio } from '@bowline/kit/testing';
import { inTerminal, programPath, watchTerminal, type TerminalSize } from '@bowline/lab/testing';
import { onTestFinished } from 'vitest';

/** Somebody with a home folder, a project and a config, who runs the built program. */
export class User {
  readonly home = mkdtempSync(join(homedir(), 'user-'));
  readonly cwd = join(this.home, 'project');
  readonly state = join(this.home, '.local/state/bowline');
  readonly env: Environment;

  /** The workspace is off unless the config says otherwise, since each server costs a start. */
  constructor(config?: object, env: Environment = {}) {
    const folders = { XDG_CONFIG_HOME: join(this.home, '.config'), XDG_STATE_HOME: dirname(this.state) };
    this.env = { PATH: process.env.PATH, HOME: this.home, TERM: 'xterm', ...folders, ...env };
    mkdirSync(this.cwd);
    if (config) this.configure(config);
  }

  configure(config: object): void {
    this.write('../.config/bowline/config.json', JSON.stringify({ workspace: { enabled: false }, ...config }));
  }

  write(path: string, content: string): void {
    mkdirSync(dirname(join(this.cwd, path)), { recursive: true });
    writeFileSync(join(this.cwd, path), content);
  }

  /** Every file of the state folder, as one text. */
  stateText(): string {
    return allFilesIn(this.state);
  }

  #start(program: string, args: string[]) {
    const child = spawn(program, args, { cwd: this.cwd, env: this.env });
    onTestFinished(() => void child.kill('SIGKILL'));
    child.stdin.on('error', () => {});
    return { child, status: once(child, 'close').then(([status]) => status as number | null) };
  }

  start(args: string[]) {
    return this.#start(process.execPath, [programPath('cli'), ...args]);
  }

  async run(args: string[], stdin = '') {
    const { child, status } = this.start(args);
    child.stdin.end(stdin);
    const [out, err] = await Promise.all([text(child.stdout), text(child.stderr)]);
    return { status: await status, out, err };
  }

  /** `bowline serve`, with a client on it. */
  async serve(approve?: (message: string) => boolean | Promise<boolean>, flags: string[] = []) {
    const client = await connectStdio(programPath('cli'), ['serve', ...flags], {
      env: this.env,
      cwd: this.cwd,
      approve,
    });
    onTestFinished(() => client.close());
    return client;
  }

  /** The program on a pseudo-terminal. */
  terminal(args: string[] = [], size: TerminalSize = { columns: 80, rows: 24 }) {
    const { child, status } = this.#start('python3', inTerminal([process.execPath, programPath('cli'), ...args], size));
    return { status, ...watchTerminal(child, size) };
  }
}

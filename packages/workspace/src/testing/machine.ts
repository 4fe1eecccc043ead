import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import type { Environment } from '@bowline/kit';
import { connectInProcess, type TestClient } from '@bowline/kit/testing';
import { onTestFinished } from 'vitest';
import { workspaceServer } from '../server.ts';

type ServerOptions = NonNullable<Parameters<typeof connectInProcess>[2]>;

/** A home folder with a project in it, for one test. Paths start from the project. */
export class Machine {
  // Not in /tmp: the sandbox replaces all of that, so every denial would hold for the wrong reason.
  readonly home = realpathSync(mkdtempSync('/var/tmp/bowline-home-'));
  readonly root = join(this.home, 'project');
  readonly env: Environment;

  constructor(files: Record<string, string | Uint8Array> = {}, bwrap?: string) {
    onTestFinished(() => rmSync(this.home, { recursive: true }));
    this.env = {
      HOME: this.home,
      XDG_CONFIG_HOME: join(this.home, '.config'),
      XDG_STATE_HOME: join(this.home, '.local/state'),
      PATH: [...(bwrap ? [dirname(bwrap)] : []), process.env.PATH].join(delimiter),
    };
    mkdirSync(this.root);
    for (const [path, content] of Object.entries(files)) this.write(path, content);
  }

  path(path: string): string {
    return path.startsWith('~') ? join(this.home, path.slice(1)) : join(this.root, path);
  }

  write(path: string, content: string | Uint8Array): void {
    mkdirSync(dirname(this.path(path)), { recursive: true });
    writeFileSync(this.path(path), content);
  }

  /** Undefined if it is not there. */
  read(path: string): string | undefined {
    return existsSync(this.path(path)) ? readFileSync(this.path(path), 'utf8') : undefined;
  }

  git(...args: string[]): string {
    return execFileSync('git', args, { cwd: this.root, env: this.env, encoding: 'utf8', stdio: 'pipe' });
  }

  /** Makes the project a repository, with its files as the first commit. */
  commitAll(): void {
    this.write('~/.gitconfig', '[user]\nname = Test\nemail = test@example.com\n');
    this.git('init', '--quiet');
    this.git('add', '--all');
    this.git('commit', '--quiet', '--message=First');
  }

  /** Unless told otherwise, the server leaves the asking to its host. */
  async connect(section: object = {}, options: ServerOptions = {}): Promise<TestClient> {
    const env = { ...this.env, ...options.env };
    const config = { root: this.root, ...section };
    const client = await connectInProcess(workspaceServer, config, { confirm: 'host', ...options, env });
    onTestFinished(() => client.close());
    return client;
  }
}

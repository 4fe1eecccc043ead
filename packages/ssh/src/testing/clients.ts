import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '@bowline/kit';
import { connectInProcess, type TestClient } from '@bowline/kit/testing';
import { eventually, tempFolder } from '@bowline/lab';
import { type Sshd, type SshdOptions, startSshAgent, startSshd } from '@bowline/lab/services/sshd';
import { beforeAll, onTestFinished } from 'vitest';
import { server } from '../server.ts';

export interface SshClient extends TestClient {
  /** What the user was asked. Each answer was a yes. */
  questions: string[];
  /** The text of a command on the host "web" that must succeed. */
  run(command: string, more?: object): Promise<string>;
  /** The text of one that must fail. */
  fail(command: string, more?: object): Promise<string>;
}

/** A client on a server of its own, until the test ends. */
export async function open(section: object, env: Environment = {}, confirm?: 'host'): Promise<SshClient> {
  const questions: string[] = [];
  const client = await connectInProcess(server, section, {
    env,
    confirm,
    approve: (question) => questions.push(question) > 0,
  });
  onTestFinished(() => client.close());
  return {
    ...client,
    questions,
    run: (command, more) => client.text('ssh', { host: 'web', command, ...more }),
    fail: (command, more) => client.error('ssh', { host: 'web', command, ...more }),
  };
}

export function entryOf({ addr, user, identityFile }: Sshd, more: object = {}): object {
  return { name: 'web', addr, user, identity_file: identityFile, ...more };
}

/** A client that knows the server as "web". */
export function openOn(sshd: Sshd, entry: object = {}, env: Environment = {}): Promise<SshClient> {
  return open({ known_hosts: sshd.knownHosts, hosts: [entryOf(sshd, entry)] }, env);
}

/** A server for this test alone. */
export async function ownSshd(options?: SshdOptions): Promise<Sshd> {
  const sshd = await startSshd(options);
  onTestFinished(sshd.stop);
  return sshd;
}

export function ownFolder(): string {
  const { path, remove } = tempFolder('ssh');
  onTestFinished(remove);
  return path;
}

export function fileWith(text: string): string {
  const file = join(ownFolder(), 'file');
  writeFileSync(file, text, { mode: 0o600 });
  return file;
}

export const loginsAt = (sshd: Sshd): number => sshd.log().match(/^Accepted /gm)?.length ?? 0;

/** A line of known_hosts for a port other than 22. */
export const knownLine = (addr: string, key = ''): string => `${addr.replace(/^[^:]+/, '[$&]')} ${key}\n`;

/** A server that the tests of a suite share. */
export function sharedSshd(options?: SshdOptions): Sshd {
  const sshd = {} as Sshd;
  beforeAll(async () => Object.assign(sshd, await startSshd(options)).stop);
  return sshd;
}

export async function agentWith(...keyFiles: string[]): Promise<{ SSH_AUTH_SOCK: string }> {
  const { socket, stop } = await startSshAgent(keyFiles);
  onTestFinished(stop);
  return { SSH_AUTH_SOCK: socket };
}

/** Logged in already, so that a short time-out is spent on the command alone. */
export async function warm(sshd: Sshd): Promise<SshClient> {
  const web = await openOn(sshd);
  await web.run('true');
  return web;
}

export const soon = <T>(check: () => T): Promise<T> => eventually(check, { intervalMs: 20, timeoutMs: 15_000 });

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '@bowline/kit';
import { connectInProcess, type TestClient } from '@bowline/kit/testing';
import { tempFolder } from '@bowline/lab';
import { type Sshd, type SshdOptions, startSshd } from '@bowline/lab/services/sshd';
import { onTestFinished } from 'vitest';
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
export async function open(section: object, env: Environment = {}): Promise<SshClient> {
  const questions: string[] = [];
  const client = await connectInProcess(server, section, { env, approve: (question) => questions.push(question) > 0 });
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

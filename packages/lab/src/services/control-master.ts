import { join } from 'node:path';
import { tempFolder } from '../process/cleanup.ts';
import { run } from '../process/run.ts';
import { supervise } from '../process/supervise.ts';
import type { Defer } from '../process/teardown.ts';
import { openSshPrograms, type Sshd } from './sshd.ts';

/** OpenSSH's client at its fastest. Gives a way to run a command over its one open connection. */
export async function startControlMaster(sshd: Sshd, defer: Defer): Promise<(command: string) => Promise<string>> {
  const { path: folder, remove } = tempFolder('control');
  defer(remove);
  const ssh = join(await openSshPrograms(), 'ssh');
  const env = { HOME: folder, PATH: process.env.PATH };
  const shared = ['-F', 'none', '-S', join(folder, 'control'), '-p', `${sshd.port}`, `${sshd.user}@127.0.0.1`];
  const login = ['-i', sshd.identityFile, '-o', `UserKnownHostsFile=${sshd.knownHosts}`];
  const master = supervise(ssh, ['-M', '-N', ...login, ...shared], { log: join(folder, 'master.log'), env });
  defer(master.stop);
  await master.ready(() => run(ssh, ['-O', 'check', ...shared], { env }));
  return (command) => run(ssh, [...shared, command], { env });
}

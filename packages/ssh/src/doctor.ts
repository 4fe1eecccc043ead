import { type Check, type Environment, messageOf } from '@bowline/kit';
import { readKnownHosts } from './host-keys/known-hosts.ts';
import { describeHost, type Listed } from './hosts/hosts.ts';
import type { SshContext } from './tools/context.ts';

async function checkHost(host: Listed, env: Environment): Promise<Check> {
  const { target } = host;
  if (!target) return { status: 'fail', text: describeHost(host) };
  const { credentialsOf } = await import('./credentials/attempts.ts');
  const { attempts, faults } = await credentialsOf(target, env);
  const status = attempts.length === 0 ? 'fail' : faults.length > 0 || target.skipsHostKeyCheck ? 'warn' : 'ok';
  return { status, text: [describeHost(host), ...faults].join('\n') };
}

/** Checks what can be checked without reaching a host: a login is always asked for first. */
export async function doctor({ hosts, config, env }: SshContext): Promise<Check[]> {
  const knownHosts = await readKnownHosts([config.known_hosts]).then(
    ({ length }): Check => ({
      status: length > 0 ? 'ok' : 'warn',
      text: `host keys in ${config.known_hosts}: ${length}`,
    }),
    (error: unknown): Check => ({ status: 'fail', text: messageOf(error) }),
  );
  const allowed = config.allowed_addresses?.join(', ') ?? 'any address';
  const connect: Check = { status: 'ok', text: allowed ? `ssh_connect may go to ${allowed}` : 'ssh_connect is off' };
  const listed = await hosts.list();
  return [...(await Promise.all(listed.map((host) => checkHost(host, env)))), knownHosts, connect];
}

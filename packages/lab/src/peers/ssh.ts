import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Sshd } from '../services/sshd.ts';
import { installPeer } from './package.ts';
import { bowline, type Server } from './server.ts';

type SshServer = Server<'command'>;

function ours({ addr, user, identityFile, knownHosts }: Sshd, command: string): SshServer {
  const hosts = [{ name: 'web', addr, user, identity_file: identityFile }];
  return {
    ...bowline('ssh', { known_hosts: knownHosts, hosts }),
    jobs: { command: (client) => client.text('ssh', { host: 'web', command }) },
  };
}

/** It sends traces only when given --otelEndpoint. */
async function sshMcp({ port, user, identityFile }: Sshd, command: string): Promise<SshServer> {
  const { peer, folder } = await installPeer('ssh-mcp', '2.11.0');
  const flags = ['--host=127.0.0.1', `--port=${port}`, `--user=${user}`, `--key=${identityFile}`];
  return {
    ...peer,
    command: [process.execPath, join(folder, 'build/index.js'), ...flags],
    env: {},
    jobs: { command: (client) => client.text('read-command', { command }) },
  };
}

/** It has no telemetry. */
async function sshManager({ port, user, identityFile }: Sshd, command: string): Promise<SshServer> {
  const { peer, folder } = await installPeer('mcp-ssh-manager', '3.8.5');
  // It rewrites this file at each call, so earlier runs would slow this one.
  rmSync(join(folder, '.ssh-command-history.json'), { force: true });
  return {
    ...peer,
    command: [process.execPath, join(folder, 'src/index.js')],
    env: {
      SSH_SERVER_WEB_HOST: '127.0.0.1',
      SSH_SERVER_WEB_PORT: `${port}`,
      SSH_SERVER_WEB_USER: user,
      SSH_SERVER_WEB_KEYPATH: identityFile,
      SSH_LOG_FILE: 'manager.log',
      MCP_SSH_COMPACT_JSON: 'true',
    },
    jobs: { command: (client) => client.text('ssh_execute', { server: 'web', command }) },
  };
}

export async function sshServers(sshd: Sshd, command: string): Promise<SshServer[]> {
  return [ours(sshd, command), await sshMcp(sshd, command), await sshManager(sshd, command)];
}

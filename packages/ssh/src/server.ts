import { defineServer } from '@bowline/kit/serve';
import manifest from '../package.json' with { type: 'json' };
import { offersConnect, sshSection } from './config.ts';
import { doctor } from './doctor.ts';
import { Hosts } from './hosts/hosts.ts';
import type { SshContext } from './tools/context.ts';
import { ssh } from './tools/ssh.ts';
import { sshConnect } from './tools/ssh-connect.ts';
import { sshCopy } from './tools/ssh-copy.ts';
import { sshDiagnose } from './tools/ssh-diagnose.ts';
import { sshEdit } from './tools/ssh-edit.ts';
import { sshHosts } from './tools/ssh-hosts.ts';
import { sshRead } from './tools/ssh-read.ts';
import { sshUndo } from './tools/ssh-undo.ts';
import { sshWrite } from './tools/ssh-write.ts';

const INSTRUCTIONS = `Remote machines go by the names that ssh_hosts lists, never by address.
On a machine in trouble, start with ssh_diagnose, and read files with ssh_read.
Change a remote file with ssh_edit, not with a command: only that can be undone.`;

export const server = defineServer({
  name: 'bowline-ssh',
  version: manifest.version,
  summary: 'An MCP server that diagnoses machines, reads and edits their files, and runs approved commands over SSH.',
  section: sshSection,
  flags: { 'known-hosts': { value: 'FILE', help: 'Default: ~/.ssh/known_hosts.' } },
  open: (config, { env, configFile }) => ({
    tools: [
      ssh,
      ...(offersConnect(config) ? [sshConnect] : []),
      sshHosts,
      sshDiagnose(config),
      sshRead(config),
      ...(config.copy_paths.length > 0 ? [sshCopy(configFile?.path)] : []),
      sshEdit,
      sshWrite,
      sshUndo,
    ],
    instructions: INSTRUCTIONS,
    connect: (_identity, caller) => ({ hosts: new Hosts(config, env), config, env, caller }),
    disconnect: ({ hosts }: SshContext) => hosts.close(),
    doctor,
  }),
});

import { byteLength, fitLines } from '@bowline/kit';
import { z } from 'zod';
import { offersConnect, type SshConfig } from '../config.ts';
import { someFaultsOf } from '../hosts/aliases.ts';
import { describeHost } from '../hosts/hosts.ts';
import { defineTool } from './context.ts';

const FOOTER_BYTES = 100;

function describeNoHosts(config: SshConfig): string {
  const globs = config.from_ssh_config.join(', ');
  const add = `Add one ${offersConnect(config) ? 'with ssh_connect' : 'to ssh.hosts in the config'}.`;
  const aliases = globs
    ? `No alias in ~/.ssh/config fits ssh.from_ssh_config (${globs}).`
    : 'To use the aliases in ~/.ssh/config, the user can set ssh.from_ssh_config in the config to globs, such as ["web*"].';
  return `There are no hosts yet. ${add} ${aliases}`;
}

function listHosts(all: string[], filter: string, maxBytes: number): string {
  const lines = all.filter((line) => line.toLowerCase().includes(filter.toLowerCase()));
  if (lines.length === 0) return `None of the ${all.length} hosts fits the filter.`;
  const shown = fitLines(lines, maxBytes - FOOTER_BYTES);
  const leftOut = lines.length - shown.length;
  if (leftOut > 0) shown.push(`${leftOut} more are left out. Narrow the list with filter.`);
  return shown.join('\n');
}

export const sshHosts = defineTool({
  name: 'ssh_hosts',
  effect: 'read',
  description:
    'Use before ssh, to see the names of the remote machines and where each leads. Connects to none of them.',
  input: { filter: z.string().optional().describe('Only the hosts whose line holds this text.') },
  async run({ filter = '' }, { hosts, config, maxBytes }) {
    const { listed, aliases } = await hosts.list();
    const faults = someFaultsOf(aliases);
    const room = maxBytes - byteLength(faults.join('\n'));
    const list = listed.length > 0 ? listHosts(listed.map(describeHost), filter, room) : describeNoHosts(config);
    return [list, ...faults].join('\n');
  },
});

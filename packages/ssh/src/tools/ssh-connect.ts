import { nameInAction } from '@bowline/kit';
import { z } from 'zod';
import { hostName, userName } from '../config.ts';
import { ADDRESS_FORMS } from '../addresses/address.ts';
import { certificatesBeside } from '../credentials/user-certificate.ts';
import { requestedTarget } from '../hosts/requested-target.ts';
import { loginOf, type Target } from '../target.ts';
import { checkStillAsShown, defineTool } from './context.ts';
import { readsUnasked } from './reads.ts';

const TRUST = {
  known: 'as in known_hosts',
  certified: 'certified by an authority in known_hosts',
  pinned: 'pinned until this conversation ends',
  unchecked: 'not checked',
};

/** All that the login may offer. */
function keysOf({ identityFiles, certificateFiles, usesDefaultKeys, agentSocket }: Target): string {
  const certificates = certificateFiles.length > 0 ? certificateFiles : certificatesBeside(identityFiles);
  const keys = [
    ...identityFiles.map((file) => `the ${usesDefaultKeys ? 'default key' : 'key'} ${file}`),
    ...certificates.map((file) => `the certificate ${file}`),
  ];
  if (agentSocket) keys.push('the SSH agent’s keys');
  return keys.join(' or ');
}

export const sshConnect = defineTool({
  name: 'ssh_connect',
  effect: 'always-ask',
  openWorld: true,
  description:
    'Use when the user names a machine that ssh_hosts does not list. Logs in with a key, and remembers the host for ssh ' +
    'until this conversation ends. It takes no password: such a host belongs in the config.',
  input: {
    name: hostName.describe('A new, short name for the host.'),
    addr: z.string().max(300).describe(`${ADDRESS_FORMS}.`),
    user: userName,
    identity_file: z
      .string()
      .max(4096)
      .optional()
      .describe('The path of a private key, just as the user wrote it. Default: the SSH agent, and ~/.ssh/id_*.'),
    certificate_file: z.string().max(4096).optional().describe('The path of a certificate that is not beside its key.'),
    accept_host_key: z
      .boolean()
      .default(false)
      .describe('Trust a host key never seen before. Only for a machine that the user called new or short-lived.'),
  },
  async preview(args, { hosts, config, env }) {
    await hosts.checkCanAdd(args.name);
    const target = await requestedTarget(args, config, env);
    const hostKey = args.accept_host_key
      ? 'If its host key is unknown, it will be TRUSTED UNSEEN until this conversation ends.'
      : 'Its host key must already be known, or certified by a known authority.';
    const lines = [`Log in as ${loginOf(target)} with ${keysOf(target)}, and call that host "${args.name}".`, hostKey];
    if (readsUnasked(config, args.name)) {
      lines.push('ssh.allow_reads covers that name, so the host’s files can then be READ UNASKED.');
    }
    // It gives no targets: under a name of the caller's choice, this could be any machine.
    const action = `Log in as ${nameInAction(loginOf(target))}${args.accept_host_key ? ', trusting an unknown host key' : ''}`;
    return { id: keysOf(target), action, text: lines.join('\n') };
  },
  async run(args, { hosts, config, env, previewId, signal }) {
    await hosts.checkCanAdd(args.name);
    const target = await requestedTarget(args, config, env);
    checkStillAsShown(previewId, keysOf(target));
    const { credential, hostKey } = await hosts.add(target, args.accept_host_key, signal);
    const trust = TRUST[hostKey.status];
    return [
      `Logged in as ${loginOf(target)} with ${credential}.`,
      `Host key: ${hostKey.fingerprint}, ${trust}.`,
      `Run commands with ssh, host "${args.name}".`,
    ].join('\n');
  },
});

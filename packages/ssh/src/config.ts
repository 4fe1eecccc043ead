import { join } from 'node:path';
import {
  type ConfigOf,
  defineSection,
  didYouMean,
  homeDirectory,
  matchesAnyGlob,
  type SchemaParts,
  sourceKeys,
  variableName,
} from '@bowline/kit';
import { z } from 'zod';
import { ADDRESS_FORMS, parseAddress } from './addresses/address.ts';
import { isAddressRule } from './addresses/allowed-addresses.ts';

// Neither may look like an option or hold shell syntax: both can reach `ssh -G` and a ProxyCommand.
export const hostName = z.string().regex(/^\w[\w.-]{0,127}$/, 'must be letters, digits, dots, dashes and underscores');
export const userName = z.string().regex(/^\w[\w.@+:\\-]{0,127}$/, 'must be a login name');
const hostGlob = z.string().regex(/^[\w.*?-]{1,128}$/, 'must be a host’s name, in which * and ? may stand');

const hostEntry = ({ path }: SchemaParts) =>
  z.strictObject({
    name: hostName.describe('What the model and the user call this host.'),
    addr: z.string().refine(parseAddress, `must be ${ADDRESS_FORMS}`).optional().describe(`${ADDRESS_FORMS}.`),
    user: userName.optional().describe('Whom to log in as.'),
    identity_file: path.optional().describe('A private key.'),
    certificate_file: path.optional().describe('A user certificate, if it does not lie beside the key.'),
    password_env: variableName.optional().describe('The variable that holds the password.'),
    sudo_password_env: variableName.optional().describe('The variable that holds the password for sudo.'),
    jump: hostName.optional().describe('Another host, through which this one is reached.'),
    ssh_config: z
      .boolean()
      .default(false)
      .describe('Take what is not given here from the OpenSSH config for this name.'),
    legacy_algorithms: z.boolean().default(false).describe('Also allow weak, old algorithms, for network gear.'),
    insecure_skip_host_key_check: z.boolean().default(false).describe('Trust whatever answers at the address.'),
  });

export type HostEntry = z.output<ReturnType<typeof hostEntry>>;

const entryNamed = (name: string | undefined, entries: HostEntry[]): HostEntry | undefined =>
  entries.find((entry) => entry.name === name);

function jumpsLeadBackTo(entry: HostEntry, entries: HostEntry[]): boolean {
  const visited = new Set<HostEntry>();
  let hop = entryNamed(entry.jump, entries);
  while (hop && !visited.has(hop)) {
    visited.add(hop);
    hop = entryNamed(hop.jump, entries);
  }
  return visited.has(entry);
}

function* problemsOf(
  entry: HostEntry,
  entries: HostEntry[],
  aliasGlobs: string[],
): Generator<[key: string, message: string]> {
  if (entryNamed(entry.name, entries) !== entry) yield ['name', `"${entry.name}" is the name of an earlier host`];
  for (const key of ['addr', 'user'] as const) {
    if (!entry[key] && !entry.ssh_config) yield [key, 'is required, unless ssh_config is true'];
  }
  if (entry.jump && !entryNamed(entry.jump, entries) && !matchesAnyGlob(aliasGlobs, entry.jump)) {
    const names = entries.map(({ name }) => name);
    yield [
      'jump',
      `no host is named "${entry.jump}", and no glob of from_ssh_config fits it.${didYouMean(entry.jump, names)}`,
    ];
  }
  if (jumpsLeadBackTo(entry, entries)) yield ['jump', `leads back to "${entry.name}"`];
}

export const sshSection = defineSection({
  key: 'ssh',
  schema: (parts) =>
    z
      .strictObject({
        ...sourceKeys,
        known_hosts: parts.path.prefault('~/.ssh/known_hosts').describe('The host keys to trust. It is never written.'),
        revoked_host_keys: parts.path.optional().describe('A KRL, or a list of public keys, that no host may show.'),
        allowed_addresses: z
          .array(
            z.string().refine(isAddressRule, 'must be a glob such as *.example.com, or a range such as 10.0.0.0/8'),
          )
          .optional()
          .describe('Where ssh_connect may go. An empty list removes that tool.'),
        allow_reads: z
          .union([z.boolean(), z.array(hostGlob)])
          .default(false)
          .describe('Let ssh_diagnose and ssh_read run unasked, on all hosts or on those that fit these globs.'),
        from_ssh_config: z.array(hostGlob).default([]).describe('Globs of the aliases to take from ~/.ssh/config.'),
        copy_paths: z.array(parts.path).default([]).describe('The folders on this machine that ssh_copy may use.'),
        hosts: z.array(hostEntry(parts)).default([]).describe('The hosts that are there from the start.'),
      })
      .superRefine(({ hosts, from_ssh_config: aliasGlobs }, context) => {
        for (const [index, entry] of hosts.entries()) {
          for (const [key, message] of problemsOf(entry, hosts, aliasGlobs)) {
            context.addIssue({ code: 'custom', path: ['hosts', index, key], message });
          }
        }
      }),
  secretVariables: ({ hosts }) =>
    hosts.flatMap((host) => [host.password_env ?? [], host.sudo_password_env ?? []].flat()),
  // Beside SSH_AUTH_SOCK, a ProxyCommand may need anything: AWS_PROFILE, a Kerberos cache, a proxy.
  inheritedVariables: ['*'],
  credentialPaths: ({ hosts }, env) => [
    join(homeDirectory(env), '.ssh'),
    ...hosts.flatMap((host) => host.identity_file ?? []),
  ],
});

export type SshConfig = ConfigOf<typeof sshSection>;

/** Whether the server has the tool ssh_connect. An empty `allowed_addresses` removes it. */
export const offersConnect = (config: SshConfig): boolean => config.allowed_addresses?.length !== 0;

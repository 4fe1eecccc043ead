import type { Environment } from '@bowline/kit';
import type { HostEntry, SshConfig } from './config.ts';
import { type Address, DEFAULT_PORT, formatAddress, parseAddress } from './addresses/address.ts';

const SYSTEM_KNOWN_HOSTS = '/etc/ssh/ssh_known_hosts';

/** All that it takes to log in to one host. */
export interface Target extends Address {
  name: string;
  user: string;
  identityFiles: string[];
  /** Whether nobody named `identityFiles`, and they are those that OpenSSH would try. */
  usesDefaultKeys?: boolean;
  certificateFiles: string[];
  /** Whether the agent's keys are limited to those of `identityFiles`. */
  identitiesOnly?: boolean;
  agentSocket: string | undefined;
  passwordVariable?: string | undefined;
  sudoPasswordVariable?: string | undefined;
  knownHostsFiles: string[];
  revokedKeysFiles: string[];
  /** Its name in known_hosts, where that is not its address. */
  hostKeyAlias?: string | undefined;
  skipsHostKeyCheck: boolean;
  allowsLegacyAlgorithms: boolean;
  /** Which settings of the OpenSSH config were left out, and why. */
  configFaults: string[];
  jump?: Target | undefined;
  proxyCommand?: string | undefined;
}

export type PlainEntry = Pick<HostEntry, 'name'> & Partial<HostEntry>;

/** A target from the entry alone, without its jump. */
export function plainTarget(entry: PlainEntry, config: SshConfig, env: Environment): Target {
  const { host = entry.name, port = DEFAULT_PORT } = parseAddress(entry.addr ?? '') ?? {};
  return {
    name: entry.name,
    host,
    port,
    user: entry.user ?? '',
    identityFiles: entry.identity_file ? [entry.identity_file] : [],
    certificateFiles: entry.certificate_file ? [entry.certificate_file] : [],
    agentSocket: env.SSH_AUTH_SOCK || undefined,
    passwordVariable: entry.password_env,
    sudoPasswordVariable: entry.sudo_password_env,
    knownHostsFiles: [config.known_hosts, SYSTEM_KNOWN_HOSTS],
    revokedKeysFiles: config.revoked_host_keys ? [config.revoked_host_keys] : [],
    skipsHostKeyCheck: entry.insecure_skip_host_key_check ?? false,
    allowsLegacyAlgorithms: entry.legacy_algorithms ?? false,
    configFaults: [],
  };
}

export const loginOf = (target: Target): string => `${target.user}@${formatAddress(target)}`;

/** The login and the way to it, such as `ops@10.0.3.7 via ops@gate.example.com:2222`. */
export function routeOf(target: Target): string {
  let login = loginOf(target);
  if (target.skipsHostKeyCheck) login += ' (HOST KEY NOT CHECKED)';
  if (target.allowsLegacyAlgorithms) login += ' (OLD ALGORITHMS ALLOWED)';
  if (target.jump) return `${login} via ${routeOf(target.jump)}`;
  if (target.proxyCommand) return `${login} via a ProxyCommand`;
  return login;
}

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Environment, homeDirectory, listSome, RefusedError, UsageError } from '@bowline/kit';
import type { SshConfig } from '../config.ts';
import { findKeyFile } from '../credentials/find-key-file.ts';
import { ADDRESS_FORMS, formatAddress, parseAddress } from '../addresses/address.ts';
import { isAllowed } from '../addresses/allowed-addresses.ts';
import { plainTarget, type Target } from '../target.ts';

/** In OpenSSH's order, without its FIDO keys. */
const DEFAULT_KEYS = ['id_rsa', 'id_ecdsa', 'id_ed25519', 'id_dsa'];

interface ConnectArguments {
  name: string;
  addr: string;
  user: string;
  identity_file?: string | undefined;
  certificate_file?: string | undefined;
}

/** The target that a call of ssh_connect asks for. Throws if the config forbids the address. Opens no connection. */
export async function requestedTarget(
  { name, addr, user, identity_file, certificate_file }: ConnectArguments,
  config: SshConfig,
  env: Environment,
): Promise<Target> {
  if (!parseAddress(addr)) throw new UsageError(`addr must be ${ADDRESS_FORMS}, with no user, scheme or path.`);
  const target = plainTarget({ name, addr, user }, config, env);
  if (!isAllowed(config.allowed_addresses, target)) {
    const allowed = listSome(config.allowed_addresses ?? [], 20);
    throw new RefusedError(
      `Refused: ${formatAddress(target)} is outside ssh.allowed_addresses (${allowed}). A range covers IP addresses only, not names.`,
    );
  }
  const certificateFiles = certificate_file ? [await findKeyFile(certificate_file, env)] : [];
  if (identity_file) return { ...target, certificateFiles, identityFiles: [await findKeyFile(identity_file, env)] };

  const identityFiles = DEFAULT_KEYS.map((key) => join(homeDirectory(env), '.ssh', key)).filter(existsSync);
  if (identityFiles.length === 0 && certificateFiles.length === 0 && !target.agentSocket) {
    throw new UsageError(
      `There is no SSH agent (SSH_AUTH_SOCK is not set), and ~/.ssh has none of ${DEFAULT_KEYS.join(', ')}, so identity_file is needed. Ask the user.`,
    );
  }
  return { ...target, certificateFiles, identityFiles, usesDefaultKeys: true };
}

// OpenSSH certificates, made by the real ssh-keygen.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { run } from '../process/run.ts';
import type { MachineOptions } from './machine.ts';
import { generateKey, openSshPrograms } from './sshd.ts';

export interface CertificateOptions {
  /** The logins or the host names that it is for. */
  principals: string[];
  /** As `ssh-keygen -V` takes it. By default, the hour from now. */
  validity?: string;
  /** Further arguments of ssh-keygen, such as `-O force-command=uptime` or `-z SERIAL`. */
  options?: string[];
}

/** A certificate authority whose key is written to `file`. */
export async function createAuthority(file: string, type = 'ed25519', ...keyOptions: string[]) {
  const publicKey = await generateKey(file, type, ...keyOptions);
  const keygen = join(await openSshPrograms(), 'ssh-keygen');

  async function sign(keyFile: string, kind: string[], certificate: CertificateOptions): Promise<string> {
    const { principals, validity = '-5m:+1h', options = [] } = certificate;
    const names = principals.length > 0 ? ['-n', principals.join(',')] : [];
    await run(keygen, ['-q', '-s', file, '-I', 'lab', '-V', validity, ...kind, ...names, ...options, `${keyFile}.pub`]);
    return `${keyFile}-cert.pub`;
  }

  return {
    file,
    /** Its type and text. */
    publicKey,
    /** The line of known_hosts that trusts it for these hosts. */
    knownHostsLine: (hosts = '*') => `@cert-authority ${hosts} ${publicKey}\n`,
    /** Each signs `keyFile`.pub, and gives the path of the certificate, which lies beside the key. */
    signUser: (keyFile: string, certificate: CertificateOptions) => sign(keyFile, [], certificate),
    signHost: (keyFile: string, certificate: CertificateOptions) => sign(keyFile, ['-h'], certificate),
  };
}

export type Authority = Awaited<ReturnType<typeof createAuthority>>;

/**
 * Certificates in both directions, written to `folder`. Give `machineOptions` to `startMachine`.
 * `identityFile` is in no authorized_keys, and `knownHosts` holds the authority alone.
 */
export async function machineCertificates(folder: string) {
  const authority = await createAuthority(join(folder, 'authority'));
  const identityFile = join(folder, 'id_ed25519');
  const hostKeyFile = join(folder, 'host_ed25519');
  const knownHosts = join(folder, 'known_hosts');
  await Promise.all([generateKey(identityFile), generateKey(hostKeyFile)]);
  await authority.signUser(identityFile, { principals: ['ops'] });
  const hostCertificate = await authority.signHost(hostKeyFile, { principals: ['127.0.0.1'] });
  await writeFile(knownHosts, authority.knownHostsLine());

  const machineOptions: MachineOptions = {
    config: ['TrustedUserCAKeys /etc/ssh/user_authority.pub', 'HostCertificate /etc/ssh/ssh_host_ed25519_key-cert.pub'],
    sshFiles: {
      'user_authority.pub': `${authority.file}.pub`,
      ssh_host_ed25519_key: hostKeyFile,
      'ssh_host_ed25519_key.pub': `${hostKeyFile}.pub`,
      'ssh_host_ed25519_key-cert.pub': hostCertificate,
    },
  };
  return { authority, identityFile, knownHosts, machineOptions };
}

import type { Algorithms, ServerHostKeyAlgorithm } from 'ssh2';
import { listNames } from '../keys/key-blob.ts';
import type { Target } from '../target.ts';

/** What `legacy_algorithms` adds. They go last, so a host that has something better still uses that. */
const LEGACY = {
  kex: ['diffie-hellman-group14-sha1', 'diffie-hellman-group-exchange-sha1', 'diffie-hellman-group1-sha1'],
  serverHostKey: ['ssh-dss'],
  cipher: ['aes256-cbc', 'aes192-cbc', 'aes128-cbc', '3des-cbc'],
  hmac: ['hmac-sha1-96', 'hmac-md5', 'hmac-md5-96'],
} satisfies Algorithms;
const LEGACY_NAMES: string[] = Object.values(LEGACY).flat();
const MAX_NAMES_SHOWN = 20;

/** What to offer in the handshake. The kinds that are left out keep ssh2's defaults. */
export function algorithmsFor({ allowsLegacyAlgorithms }: Target, hostKeyAlgorithms: string[]): Algorithms {
  // The types of ssh2 lack the certificates that our patch adds.
  const serverHostKey = hostKeyAlgorithms as ServerHostKeyAlgorithm[];
  if (!allowsLegacyAlgorithms) return { serverHostKey };
  return {
    serverHostKey: [...serverHostKey, ...LEGACY.serverHostKey],
    kex: { prepend: [], remove: [], append: LEGACY.kex },
    cipher: { prepend: [], remove: [], append: LEGACY.cipher },
    hmac: { prepend: [], remove: [], append: LEGACY.hmac },
  };
}

/** For a handshake that failed because the two sides share no algorithm of one kind. `offered` are the server's. */
export function explainMismatch(target: Target, offered: string[]): string {
  // These two announce extensions of the protocol, and are no algorithms.
  const algorithms = offered.filter((name) => !/^(?:ext-info-s|kex-strict-s-.*)$/.test(name));
  const offer = `The server offers: ${listNames(algorithms, MAX_NAMES_SHOWN) || 'none'}.`;
  if (!algorithms.some((name) => LEGACY_NAMES.includes(name))) {
    return `${offer} None of these is supported, even with legacy_algorithms.`;
  }
  const entry = `an entry for ${target.name} in ssh.hosts`;
  return `${offer} Old algorithms are off by default. The user can allow them with "legacy_algorithms": true in ${entry}.`;
}

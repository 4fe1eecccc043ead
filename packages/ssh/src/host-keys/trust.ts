import { RefusedError } from '@bowline/kit';
import { DEFAULT_PORT, formatAddress } from '../hosts/address.ts';
import type { Target } from '../hosts/target.ts';
import { fingerprint, keyType } from './key-blob.ts';
import { type KnownKey, namesHost } from './known-hosts.ts';

const ALGORITHMS = [
  'ssh-ed25519',
  'ecdsa-sha2-nistp256',
  'ecdsa-sha2-nistp384',
  'ecdsa-sha2-nistp521',
  'rsa-sha2-512',
  'rsa-sha2-256',
  'ssh-rsa',
] as const;

/** Keys that were accepted while this client has been connected, by their host's name in known_hosts. */
export type Pins = Map<string, Buffer>;

export interface Trust {
  pins: Pins;
  acceptUnknown: boolean;
  /** Whether a refusal may point to ssh_connect. */
  offersConnect: boolean;
}

export interface HostKey {
  fingerprint: string;
  standing: 'known' | 'pinned' | 'unchecked';
}

/** Decides on the key of one host, in one login. */
export class HostKeyCheck {
  readonly #target: Target;
  readonly #known: KnownKey[];
  readonly #trust: Trust;
  readonly #name: string;
  readonly #lines: KnownKey[];

  constructor(target: Target, known: KnownKey[], trust: Trust) {
    const { host, port, hostKeyAlias } = target;
    this.#target = target;
    this.#known = known;
    this.#trust = trust;
    this.#name = (hostKeyAlias ?? (port === DEFAULT_PORT ? host : `[${host}]:${port}`)).toLowerCase();
    this.#lines = known.filter((line) => namesHost(line, this.#name));
  }

  #expected(): Pick<KnownKey, 'key' | 'place'>[] {
    const listed = this.#lines.filter(({ marker }) => !marker);
    const pin = this.#trust.pins.get(this.#name);
    return listed.length === 0 && pin ? [{ key: pin, place: 'the key pinned by ssh_connect' }] : listed;
  }

  /** As in OpenSSH, a line without a port vouches for a host on any port that has no line, but does not contradict it. */
  #portless(): KnownKey[] {
    if (this.#expected().length > 0) return [];
    return this.#known.filter((line) => !line.marker && namesHost(line, this.#target.host));
  }

  /** Known types go first, or a host with several keys would show one that we have not seen. */
  algorithms(): (typeof ALGORITHMS)[number][] {
    const types = new Set([...this.#expected(), ...this.#portless()].map(({ key }) => keyType(key)));
    const isKnown = (algorithm: string) => types.has(algorithm.replace(/^rsa-.*/, 'ssh-rsa'));
    return ALGORITHMS.toSorted((a, b) => Number(isKnown(b)) - Number(isKnown(a)));
  }

  /** Throws the refusal. */
  judge(key: Buffer): HostKey {
    const shown = fingerprint(key);
    if (this.#target.skipsHostKeyCheck) return { fingerprint: shown, standing: 'unchecked' };
    const refuse = (verdict: string, advice: string) =>
      new RefusedError(
        `Refused: the host key of ${this.#target.name} (${formatAddress(this.#target)}) ${verdict}. It showed ${shown}. No credential was sent. ${advice}`,
      );

    const revoked = this.#known.find((line) => line.marker === '@revoked' && line.key.equals(key));
    if (revoked) throw refuse(`is revoked in ${revoked.place}`, 'Nothing overrides this. Tell the user.');

    const expected = this.#expected();
    const match = [...expected, ...this.#portless()].find((line) => line.key.equals(key));
    if (match) return { fingerprint: shown, standing: 'marker' in match ? 'known' : 'pinned' };
    if (expected[0]) {
      throw refuse(
        `has changed: it differs from ${expected[0].place}`,
        'The machine was rebuilt, or someone is in between. Nothing overrides this: tell the user, who can check the key and correct known_hosts.',
      );
    }
    if (this.#trust.acceptUnknown) return { fingerprint: shown, standing: 'pinned' };
    throw refuse('is unknown', this.#adviceOnUnknown());
  }

  #adviceOnUnknown(): string {
    const advice = [`The user can check that fingerprint and add the key to ${this.#target.knownHostsFiles[0]}.`];
    if (this.#lines.some(({ marker }) => marker === '@cert-authority')) {
      advice.push('Its @cert-authority line does not help: host certificates are not supported.');
    }
    const { jump, proxyCommand, hostKeyAlias } = this.#target;
    // ssh_connect knows none of these, so it would reach or pin another host.
    if (this.#trust.offersConnect && !(jump || proxyCommand || hostKeyAlias)) {
      advice.push(
        'ssh_connect with accept_host_key: true would trust the key until this conversation ends. That is reserved for machines that the user called new or short-lived; otherwise ask the user.',
      );
    }
    return advice.join(' ');
  }

  /** Once the login has worked. */
  remember(key: Buffer): void {
    if (this.judge(key).standing === 'pinned') this.#trust.pins.set(this.#name, key);
  }
}

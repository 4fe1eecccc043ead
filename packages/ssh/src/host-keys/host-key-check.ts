import { messageOf, RefusedError } from '@bowline/kit';
import { DEFAULT_PORT, formatAddress } from '../addresses/address.ts';
import { type Certificate, CERTIFICATE_SUFFIX, isCertificate, parseCertificate } from '../keys/certificate.ts';
import { fingerprint, keyType } from '../keys/key-blob.ts';
import type { Target } from '../target.ts';
import { hostCertificateFault } from './host-certificate.ts';
import { type KnownKey, namesHost, readKnownHosts } from './known-hosts.ts';
import { readRevocationList, type RevocationList } from './revocation-list.ts';

const PLAIN_ALGORITHMS = [
  'ssh-ed25519',
  'ecdsa-sha2-nistp256',
  'ecdsa-sha2-nistp384',
  'ecdsa-sha2-nistp521',
  'rsa-sha2-512',
  'rsa-sha2-256',
  'ssh-rsa',
];
const CERTIFICATE_ALGORITHMS = PLAIN_ALGORITHMS.map((algorithm) => algorithm + CERTIFICATE_SUFFIX);

/** Keys that were accepted while this client has been connected, by their host's name in known_hosts. */
export type PinnedKeys = Map<string, Buffer>;

export interface TrustOptions {
  pins: PinnedKeys;
  acceptUnknown: boolean;
  /** Whether a refusal may point to ssh_connect. */
  offersConnect: boolean;
}

export interface HostKey {
  fingerprint: string;
  status: 'known' | 'certified' | 'pinned' | 'unchecked';
}

/** What a host showed: a plain key, and the certificate in which it came, if any. */
interface ShownKey {
  key: Buffer;
  certificate?: Certificate;
}

function nameInKnownHosts({ host, port, hostKeyAlias }: Target): string {
  if (hostKeyAlias !== undefined) return hostKeyAlias;
  return port === DEFAULT_PORT ? host : `[${host}]:${port}`;
}

/** Decides on the key of one host, in one login. */
export class HostKeyCheck {
  readonly #target: Target;
  readonly #known: KnownKey[];
  readonly #revocationLists: RevocationList[];
  readonly #trust: TrustOptions;
  readonly #name: string;
  /** The name that a certificate must have among its principals. It never has a port. */
  readonly #principal: string;
  readonly #linesOfHost: KnownKey[];
  readonly #authorities: KnownKey[];

  /** Reads the target's files of known and revoked keys. */
  static async read(target: Target, trust: TrustOptions): Promise<HostKeyCheck> {
    if (target.skipsHostKeyCheck) return new HostKeyCheck(target, [], [], trust);
    const known = await readKnownHosts(target.knownHostsFiles);
    const revocationLists = await Promise.all(target.revokedKeysFiles.map(readRevocationList));
    return new HostKeyCheck(target, known, revocationLists, trust);
  }

  private constructor(target: Target, known: KnownKey[], revocationLists: RevocationList[], trust: TrustOptions) {
    this.#target = target;
    this.#known = known;
    this.#revocationLists = revocationLists;
    this.#trust = trust;
    this.#name = nameInKnownHosts(target).toLowerCase();
    this.#principal = (target.hostKeyAlias ?? target.host).toLowerCase();
    this.#linesOfHost = known.filter((line) => !line.marker && namesHost(line, this.#name));
    // As in OpenSSH, an authority's line without a port covers every port. Teleport's lines count on that.
    this.#authorities = known.filter(
      (line) => line.marker === '@cert-authority' && (namesHost(line, this.#name) || namesHost(line, this.#principal)),
    );
  }

  #expectedKeys(): Pick<KnownKey, 'key' | 'place'>[] {
    const pin = this.#trust.pins.get(this.#name);
    if (this.#linesOfHost.length > 0 || !pin) return this.#linesOfHost;
    return [{ key: pin, place: 'the key pinned by ssh_connect' }];
  }

  /**
   * As in OpenSSH, a host on another port that has no line of its own is known by a line without the port. If the key
   * differs from that line's, it counts as unknown, not as changed.
   */
  #linesWithoutPort(): KnownKey[] {
    if (this.#expectedKeys().length > 0) return [];
    return this.#known.filter((line) => !line.marker && namesHost(line, this.#target.host));
  }

  /**
   * Known types go first, or a host with several keys would show one that we have not seen. Certificates go before
   * plain keys if an authority covers the host. They are always on the list, since some hosts show nothing else.
   */
  algorithms(): string[] {
    const types = new Set([...this.#expectedKeys(), ...this.#linesWithoutPort()].map(({ key }) => keyType(key)));
    const typeOf = (algorithm: string) => algorithm.replace(CERTIFICATE_SUFFIX, '').replace(/^rsa-.*/, 'ssh-rsa');
    const isKnown = (algorithm: string) => types.has(typeOf(algorithm));
    const all =
      this.#authorities.length > 0
        ? [...CERTIFICATE_ALGORITHMS, ...PLAIN_ALGORITHMS]
        : [...PLAIN_ALGORITHMS, ...CERTIFICATE_ALGORITHMS];
    return all.toSorted((a, b) => Number(isKnown(b)) - Number(isKnown(a)));
  }

  #refusal(verdict: string, key: Buffer, advice: string): RefusedError {
    const host = `${this.#target.name} (${formatAddress(this.#target)})`;
    return new RefusedError(
      `Refused: the host key of ${host} ${verdict}. It showed ${fingerprint(key)}. No credential was sent. ${advice}`,
    );
  }

  #parse(blob: Buffer): ShownKey {
    if (!isCertificate(blob)) return { key: blob };
    try {
      const certificate = parseCertificate(blob);
      return { key: certificate.key, certificate };
    } catch (error) {
      throw this.#refusal(`has a malformed certificate: ${messageOf(error)}`, blob, 'Tell the user.');
    }
  }

  #placeOfRevocation({ key, certificate }: ShownKey): string | undefined {
    const isListed = (listed: Buffer) => listed.equals(key) || certificate?.blob.equals(listed);
    const line = this.#known.find((candidate) => candidate.marker === '@revoked' && isListed(candidate.key));
    return line?.place ?? this.#revocationLists.find((list) => list.revokes(key, certificate))?.file;
  }

  #checkNotRevoked(shown: ShownKey): void {
    const advice = 'Nothing overrides this. Tell the user.';
    const place = this.#placeOfRevocation(shown);
    if (place) throw this.#refusal(`is revoked in ${place}`, shown.key, advice);
    const placeForAuthority = shown.certificate && this.#placeOfRevocation({ key: shown.certificate.authority });
    if (placeForAuthority) {
      throw this.#refusal(`has a certificate whose authority is revoked in ${placeForAuthority}`, shown.key, advice);
    }
  }

  /** Says why the key or certificate is trusted, or throws a RefusedError. */
  judge(blob: Buffer): HostKey {
    const shown = this.#parse(blob);
    const { key, certificate } = shown;
    const trusted = (status: HostKey['status']): HostKey => ({ fingerprint: fingerprint(key), status });
    if (this.#target.skipsHostKeyCheck) return trusted('unchecked');
    this.#checkNotRevoked(shown);

    // As in OpenSSH, a key that is listed itself needs no valid certificate.
    const expected = this.#expectedKeys();
    const match = [...expected, ...this.#linesWithoutPort()].find((line) => line.key.equals(key));
    if (match) return trusted('marker' in match ? 'known' : 'pinned');

    if (certificate && this.#authorities.some((line) => line.key.equals(certificate.authority))) {
      const fault = hostCertificateFault(certificate, this.#principal);
      if (!fault) return trusted('certified');
      const advice = 'accept_host_key does not override this. Tell the user.';
      throw this.#refusal(`has a certificate that ${fault}`, key, advice);
    }
    if (expected[0]) {
      throw this.#refusal(
        `has changed: it differs from ${expected[0].place}`,
        key,
        'The machine was rebuilt, or someone is in between. Nothing overrides this: tell the user, who can check the key and correct known_hosts.',
      );
    }
    if (this.#trust.acceptUnknown) return trusted('pinned');
    throw this.#refusal('is unknown', key, this.#adviceOnUnknown(shown));
  }

  #adviceOnUnknown({ certificate }: ShownKey): string {
    const advice: string[] = [];
    const [authority] = this.#authorities;
    if (certificate) {
      const signer = fingerprint(certificate.authority);
      advice.push(`Its certificate names the authority ${signer}, which no @cert-authority line trusts for this host.`);
    } else if (authority) {
      advice.push(`The authority in ${authority.place} covers this host, but the host showed no certificate.`);
    }
    advice.push(`The user can check the key’s fingerprint and add the key to ${this.#target.knownHostsFiles[0]}.`);
    const { jump, proxyCommand, hostKeyAlias } = this.#target;
    // ssh_connect knows none of these, so it would reach or pin another host.
    if (this.#trust.offersConnect && !(jump || proxyCommand || hostKeyAlias)) {
      advice.push(
        'ssh_connect with accept_host_key: true would trust the key until this conversation ends. That is reserved for machines that the user called new or short-lived; otherwise ask the user.',
      );
    }
    return advice.join(' ');
  }

  /** Pins a key that was accepted unseen, once the login has worked. Throws if another was pinned meanwhile. */
  pin(blob: Buffer): void {
    this.judge(blob);
    this.#trust.pins.set(this.#name, this.#parse(blob).key);
  }
}

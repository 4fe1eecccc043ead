// Pairs each key and certificate with what can sign for it. All is read anew for each login, as certificates are short-lived.
import { type Certificate, isCertificate, parseCertificate } from '../keys/certificate.ts';
import type { Target } from '../target.ts';
import { type AgentKey, agentKeys } from './agent.ts';
import { type Identity, readIdentity } from './identity.ts';
import type { SigningKey } from './signer.ts';
import { type CertificateFile, certificatesBeside, keysBeside, readCertificateFile } from './user-certificate.ts';

export interface KeyOffer {
  /** What messages call it. */
  label: string;
  /** The public key or the certificate that the host is shown. */
  shown: Buffer;
  certificate?: Certificate | undefined;
  signingKey: SigningKey;
}

export interface KeyOffers {
  /** Those for which a file is named, even if the agent signs. */
  fromFiles: KeyOffer[];
  /** The agent's other keys and certificates. */
  fromAgent: KeyOffer[];
  /** How many different keys the agent holds. */
  keysInAgent: number;
  faults: string[];
}

const publicKeyOf = ({ certificate, shown }: KeyOffer): Buffer => certificate?.key ?? shown;

function agentOffers(signingKey: AgentKey): KeyOffer[] {
  const shown = signingKey.key.getPublicSSH();
  if (!isCertificate(shown)) return [{ label: 'the SSH agent', shown, signingKey }];
  try {
    const certificate = parseCertificate(shown);
    if (certificate.kind !== 'user') return [];
    return [{ label: 'a certificate in the SSH agent', shown, certificate, signingKey }];
  } catch {
    // One that we cannot read, such as a DSA key's, must not keep the agent's other keys from working.
    return [];
  }
}

/** Gives a fault if the file cannot be used. The agent signs where it holds the same key. */
function keyFileOffer({ file, publicKey, privateKey, fault }: Identity, inAgent: KeyOffer[]): KeyOffer | string {
  const copy = inAgent.find((offer) => publicKey?.equals(offer.shown));
  if (copy) return { ...copy, label: `the SSH agent’s copy of ${file}` };
  if (!privateKey) return fault;
  return { label: file, shown: privateKey.getPublicSSH(), signingKey: { privateKey } };
}

function certificateOffer({ file, certificate, fault }: CertificateFile, keys: KeyOffer[]): KeyOffer | string {
  if (!certificate) return fault;
  const signingKey = keys.find((offer) => publicKeyOf(offer).equals(certificate.key))?.signingKey;
  if (signingKey) return { label: `the certificate ${file}`, shown: certificate.blob, certificate, signingKey };
  return `The certificate ${file} is for a key that is in no usable key file, nor in the SSH agent.`;
}

/** `ssh -i` also takes a certificate, and Vault's guide uses it so. This tells the two kinds of file apart. */
async function readNamedFiles({ identityFiles, certificateFiles }: Target) {
  const named = await Promise.all(identityFiles.map(readIdentity));
  const keys = named.filter((identity) => !identity.isCertificate);
  const certificates = [...certificateFiles, ...named.filter((key) => key.isCertificate).map(({ file }) => file)];
  return { keys, certificates };
}

export async function keyOffersOf(target: Target): Promise<KeyOffers> {
  const { agentSocket } = target;
  const listed = agentSocket ? await agentKeys(agentSocket) : [];
  const faults = listed ? [] : [`The SSH agent at ${agentSocket} does not answer.`];
  const inAgent = (listed ?? []).flatMap(agentOffers);

  const named = await readNamedFiles(target);
  const keys = named.keys.map((identity) => keyFileOffer(identity, inAgent));
  // A key that lies beside a named certificate signs for that, and is not offered alone.
  const unnamedFiles = keysBeside(named.certificates).filter((file) => !target.identityFiles.includes(file));
  const unnamedIdentities = await Promise.all(unnamedFiles.map(readIdentity));
  const unnamedKeys = unnamedIdentities.map((identity) => keyFileOffer(identity, inAgent));
  faults.push(...unnamedKeys.filter((key) => typeof key === 'string'));
  const signers = [...inAgent, ...keys, ...unnamedKeys].filter((key) => typeof key !== 'string');
  const offersOf = async (files: string[]) => {
    const certificates = await Promise.all(files.map(readCertificateFile));
    return certificates.map((certificate) => certificateOffer(certificate, signers));
  };
  // As in OpenSSH, a certificate that is named goes before the keys. Only without one do those beside the keys count.
  const candidates =
    named.certificates.length > 0
      ? [...(await offersOf(named.certificates)), ...keys]
      : [...keys, ...(await offersOf(certificatesBeside(target.identityFiles)))];

  const fromFiles: KeyOffer[] = [];
  const isNew = ({ shown }: KeyOffer) => !fromFiles.some((offer) => offer.shown.equals(shown));
  for (const candidate of candidates) {
    if (typeof candidate === 'string') faults.push(candidate);
    else if (isNew(candidate)) fromFiles.push(candidate);
  }
  const fromAgent = target.identitiesOnly ? [] : inAgent.filter(isNew);
  const keysInAgent = new Set(inAgent.map((offer) => publicKeyOf(offer).toString('base64'))).size;
  return { fromFiles, fromAgent, keysInAgent, faults };
}

import { existsSync } from 'node:fs';
import { codeOf, messageOf, readTextFile } from '@bowline/kit';
import {
  type Certificate,
  describeExpiry,
  isCertificate,
  parseCertificate,
  validityFault,
} from '../keys/certificate.ts';
import { fingerprint, listNames, parseKeyLine } from '../keys/key-blob.ts';

const MAX_CERTIFICATE_BYTES = 256 * 1024;
const FILE_SUFFIX = '-cert.pub';

export type CertificateFile = { file: string } & (
  | { certificate: Certificate; fault?: undefined }
  | { certificate?: undefined; fault: string }
);

/** The certificates that lie beside these key files now, under the name that ssh-keygen gives them. */
export function certificatesBeside(keyFiles: string[]): string[] {
  return keyFiles.map((file) => file.replace(/\.pub$/, '') + FILE_SUFFIX).filter((file) => existsSync(file));
}

/** The reverse: the key files that lie beside these certificates. */
export function keysBeside(certificateFiles: string[]): string[] {
  const usuallyNamed = certificateFiles.filter((file) => file.endsWith(FILE_SUFFIX));
  return usuallyNamed.map((file) => file.slice(0, -FILE_SUFFIX.length)).filter((file) => existsSync(file));
}

/** A fault never quotes the file, which may be a private key that was named by mistake. */
export async function readCertificateFile(file: string): Promise<CertificateFile> {
  const failure = (fault: string) => ({ file, fault: `The certificate file ${file} ${fault}` });
  try {
    const blob = parseKeyLine(await readTextFile(file, MAX_CERTIFICATE_BYTES));
    if (!blob || !isCertificate(blob)) return failure('holds no OpenSSH certificate.');
    const certificate = parseCertificate(blob);
    return certificate.kind === 'user' ? { file, certificate } : failure('is for a host, not for a user.');
  } catch (error) {
    return failure(codeOf(error) === 'ENOENT' ? 'does not exist.' : `cannot be used: ${messageOf(error)}`);
  }
}

/** What a host is likely to hold against the certificate. It is offered all the same, since the host decides. */
export function doubtAbout(certificate: Certificate, user: string): string | undefined {
  const { principals } = certificate;
  const untimely = validityFault(certificate);
  if (untimely) return `${untimely}. The user must get a new one; the next login will use it.`;
  if (principals.includes(user)) return undefined;
  if (principals.length === 0) return 'names no principal, and most hosts refuse such a certificate.';
  return `is for ${listNames(principals)}, not for ${user}. That works only if the host maps such a principal to ${user}.`;
}

export function describeCertificate(certificate: Certificate): string {
  const { principals, criticalOptions, authority } = certificate;
  const limits = criticalOptions.length > 0 ? `, is limited by ${listNames(criticalOptions)}` : '';
  return `is for ${listNames(principals)}, ${describeExpiry(certificate)}${limits}, and is from the authority ${fingerprint(authority)}.`;
}

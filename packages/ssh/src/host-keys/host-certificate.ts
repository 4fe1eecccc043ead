import { matchesGlob } from '@bowline/kit';
import { type Certificate, validityFault } from '../keys/certificate.ts';
import { keyType, listNames } from '../keys/key-blob.ts';
import { canVerifyWith, isSignedBy } from '../keys/signature.ts';

export const UNSUPPORTED_AUTHORITY = 'only Ed25519, ECDSA and RSA authorities are supported, not FIDO or DSA ones';

function signatureFault({ authority, signedBytes, signature }: Certificate): string | undefined {
  if (!canVerifyWith(authority)) return `cannot be checked: ${UNSUPPORTED_AUTHORITY}`;
  if (keyType(signature) === 'ssh-rsa') return 'is signed with SHA-1, which can be forged, and not with rsa-sha2-512';
  return isSignedBy(authority, signedBytes, signature) ? undefined : 'has a false signature';
}

/** Why a certificate that names a trusted authority does not vouch for this host. Undefined if it does. */
export function hostCertificateFault(certificate: Certificate, host: string): string | undefined {
  const { kind, principals, criticalOptions } = certificate;
  const fault = signatureFault(certificate) ?? validityFault(certificate);
  if (fault) return fault;
  if (kind !== 'host') return 'is for a user, not for a host';
  // Older releases of OpenSSH take an empty list for "any host".
  if (principals.length === 0) return 'names no host';
  if (!principals.some((principal) => matchesGlob(principal, host))) {
    return `is for ${listNames(principals)}, not for ${host}`;
  }
  // None is defined for hosts, and one that is not understood must be refused.
  if (criticalOptions.length > 0) return `has the unknown critical option ${listNames(criticalOptions)}`;
  return undefined;
}

// Checks an SSH signature: RFC 8709 for Ed25519, RFC 5656 for ECDSA, and RFC 8332 for RSA.
import { createPublicKey, type JsonWebKey, verify } from 'node:crypto';
import { keyType } from './key-blob.ts';
import { WireReader } from './wire-reader.ts';

/** As in OpenSSH. */
const MIN_RSA_BYTES = 1024 / 8;

/** A key and a signature in the forms that Node takes. */
interface Converted {
  key: JsonWebKey;
  signature: Buffer;
}

interface Algorithm {
  keyType: string;
  hash: string | null;
  convert(key: WireReader, signature: Buffer): Converted;
}

const base64 = (bytes: Buffer): string => bytes.toString('base64url');
const withoutSignByte = (number: Buffer): Buffer => (number[0] === 0 ? number.subarray(1) : number);
const padded = (number: Buffer, size: number): Buffer => Buffer.concat([Buffer.alloc(size - number.length), number]);

function convertEd25519(key: WireReader, signature: Buffer): Converted {
  return { key: { kty: 'OKP', crv: 'Ed25519', x: base64(key.field()) }, signature };
}

function convertEcdsa(key: WireReader, signature: Buffer): Converted {
  const crv = key.text().replace('nistp', 'P-');
  // The point's first byte says that it is not compressed.
  const point = key.field().subarray(1);
  const size = point.length / 2;
  const numbers = new WireReader(signature).rest((reader) => padded(withoutSignByte(reader.field()), size));
  return {
    key: { kty: 'EC', crv, x: base64(point.subarray(0, size)), y: base64(point.subarray(size)) },
    signature: Buffer.concat(numbers),
  };
}

function convertRsa(key: WireReader, signature: Buffer): Converted {
  const exponent = withoutSignByte(key.field());
  const modulus = withoutSignByte(key.field());
  if (modulus.length < MIN_RSA_BYTES) throw new Error('the RSA key is too short');
  return { key: { kty: 'RSA', e: base64(exponent), n: base64(modulus) }, signature: padded(signature, modulus.length) };
}

/** Those that OpenSSH lets an authority use, but for FIDO keys. RSA with SHA-1 and DSA are left out on purpose. */
const ALGORITHMS = new Map<string, Algorithm>([
  ['ssh-ed25519', { keyType: 'ssh-ed25519', hash: null, convert: convertEd25519 }],
  ['ecdsa-sha2-nistp256', { keyType: 'ecdsa-sha2-nistp256', hash: 'sha256', convert: convertEcdsa }],
  ['ecdsa-sha2-nistp384', { keyType: 'ecdsa-sha2-nistp384', hash: 'sha384', convert: convertEcdsa }],
  ['ecdsa-sha2-nistp521', { keyType: 'ecdsa-sha2-nistp521', hash: 'sha512', convert: convertEcdsa }],
  ['rsa-sha2-256', { keyType: 'ssh-rsa', hash: 'sha256', convert: convertRsa }],
  ['rsa-sha2-512', { keyType: 'ssh-rsa', hash: 'sha512', convert: convertRsa }],
]);

export const canVerifyWith = (publicKey: Buffer): boolean =>
  [...ALGORITHMS.values()].some((algorithm) => algorithm.keyType === keyType(publicKey));

/** False also for a malformed key or signature, and for an algorithm that is not listed above. */
export function isSignedBy(publicKey: Buffer, data: Buffer, signatureBlob: Buffer): boolean {
  try {
    const signatureReader = new WireReader(signatureBlob);
    const keyReader = new WireReader(publicKey);
    const algorithm = ALGORITHMS.get(signatureReader.text());
    if (algorithm?.keyType !== keyReader.text()) return false;
    const converted = algorithm.convert(keyReader, signatureReader.field());
    if (!signatureReader.isAtEnd) return false;
    const key = createPublicKey({ key: converted.key, format: 'jwk' });
    return verify(algorithm.hash, data, { key, dsaEncoding: 'ieee-p1363' }, converted.signature);
  } catch {
    return false;
  }
}

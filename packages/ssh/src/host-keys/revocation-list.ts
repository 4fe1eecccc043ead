// The file of RevokedHostKeys: public keys, one a line, or a KRL as OpenSSH's PROTOCOL.krl describes it.
import { createHash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { ConfigError, decodeText, formatBytes, messageOf } from '@bowline/kit';
import { type Certificate, isCertificate, parseCertificate } from '../keys/certificate.ts';
import { parseKeyLine } from '../keys/key-blob.ts';
import { WireReader } from '../keys/wire-reader.ts';

const MAX_FILE_BYTES = 64 * 1024 * 1024;
const KRL_MAGIC = Buffer.from('SSHKRL\n\0');
const SECTION = { certificates: 1, keys: 2, sha1: 3, sha256: 5, extension: 255 };
const CERTIFICATE_SECTION = { serials: 0x20, range: 0x21, bitmap: 0x22, ids: 0x23, extension: 0x39 };

/** Whether it revokes a plain key, which may have come in a certificate. */
type Rule = (key: Buffer, certificate?: Certificate) => boolean;
type CertificateRule = (certificate: Certificate) => boolean;

export interface RevocationList {
  file: string;
  revokes: Rule;
}

const readFields = (reader: WireReader): Buffer[] => reader.rest(() => reader.field());
const holds = (list: Buffer[], wanted: Buffer): boolean => list.some((item) => item.equals(wanted));

function skipExtension(reader: WireReader): () => boolean {
  reader.field();
  const isCritical = reader.byte() !== 0;
  if (isCritical) throw new Error('it has a critical extension, which is not supported');
  return () => false;
}

/** Bit 0 is the lowest of the last byte. */
function hasBit(bitmap: Buffer, index: bigint): boolean {
  if (index < 0n || index >= BigInt(bitmap.length * 8)) return false;
  const byte = bitmap.readUInt8(bitmap.length - 1 - Number(index / 8n));
  return (byte & (1 << Number(index % 8n))) !== 0;
}

function readCertificateRule(section: WireReader): CertificateRule {
  const type = section.byte();
  const reader = new WireReader(section.field());
  switch (type) {
    case CERTIFICATE_SECTION.serials: {
      const serials = reader.rest(() => reader.uint64());
      return ({ serial }) => serials.includes(serial);
    }
    case CERTIFICATE_SECTION.range: {
      const first = reader.uint64();
      const last = reader.uint64();
      return ({ serial }) => first <= serial && serial <= last;
    }
    case CERTIFICATE_SECTION.bitmap: {
      const first = reader.uint64();
      const bitmap = reader.field();
      return ({ serial }) => hasBit(bitmap, serial - first);
    }
    case CERTIFICATE_SECTION.ids: {
      const ids = readFields(reader);
      return ({ id }) => holds(ids, id);
    }
    case CERTIFICATE_SECTION.extension:
      return skipExtension(reader);
    default:
      throw new Error(`it has a section on certificates of type ${type}, which is not supported`);
  }
}

function readCertificateSection(reader: WireReader): Rule {
  // Empty for "any authority".
  const authority = reader.field();
  // A reserved field.
  reader.field();
  const rules = reader.rest(readCertificateRule);
  return (_key, certificate) => {
    if (!certificate) return false;
    if (authority.length > 0 && !authority.equals(certificate.authority)) return false;
    return rules.some((rule) => rule(certificate));
  };
}

function readSection(krl: WireReader): Rule {
  const type = krl.byte();
  const reader = new WireReader(krl.field());
  switch (type) {
    case SECTION.certificates:
      return readCertificateSection(reader);
    case SECTION.keys: {
      const keys = readFields(reader);
      return (key) => holds(keys, key);
    }
    case SECTION.sha1:
    case SECTION.sha256: {
      const hash = type === SECTION.sha1 ? 'sha1' : 'sha256';
      const digests = readFields(reader);
      return (key) => holds(digests, createHash(hash).update(key).digest());
    }
    case SECTION.extension:
      return skipExtension(reader);
    default:
      throw new Error(`it has a section of type ${type}, which is not supported`);
  }
}

function parseKrl(bytes: Buffer): Rule {
  const reader = new WireReader(bytes.subarray(KRL_MAGIC.length));
  if (reader.uint32() !== 1) throw new Error('only version 1 of the KRL format is supported');
  // Its own version, its date and its flags; then a reserved field and a comment.
  reader.take(3 * 8);
  reader.field();
  reader.field();
  const rules = reader.rest(readSection);
  return (key, certificate) => rules.some((rule) => rule(key, certificate));
}

function parseKeyList(text: string): Rule {
  const keys = text.split(/\r\n?|\n/).flatMap((line, index) => {
    if (/^\s*(?:#|$)/.test(line)) return [];
    const blob = parseKeyLine(line);
    if (!blob) throw new Error(`line ${index + 1} is not a public key`);
    return [isCertificate(blob) ? parseCertificate(blob).key : blob];
  });
  return (key) => holds(keys, key);
}

/** A list that is missing, or not understood in full, is an error: it may revoke any key. */
export async function readRevocationList(file: string): Promise<RevocationList> {
  try {
    const { size } = await stat(file);
    if (size > MAX_FILE_BYTES) throw new Error(`it is larger than the limit of ${formatBytes(MAX_FILE_BYTES)}`);
    const bytes = await readFile(file);
    const isKrl = bytes.subarray(0, KRL_MAGIC.length).equals(KRL_MAGIC);
    return { file, revokes: isKrl ? parseKrl(bytes) : parseKeyList(decodeText(bytes, 'it')) };
  } catch (error) {
    throw new ConfigError(
      `Cannot read the revoked host keys in ${file}, so no host key is trusted: ${messageOf(error)}`,
    );
  }
}

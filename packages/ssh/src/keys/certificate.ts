// OpenSSH's certificates, as its PROTOCOL.certkeys describes them.
import { formatTime } from '@bowline/kit';
import { keyType } from './key-blob.ts';
import { WireReader } from './wire-reader.ts';

export const CERTIFICATE_SUFFIX = '-cert-v01@openssh.com';

/** How many fields a public key of each type has. */
const KEY_FIELDS = new Map([
  ['ssh-ed25519', 1],
  ['ecdsa-sha2-nistp256', 2],
  ['ecdsa-sha2-nistp384', 2],
  ['ecdsa-sha2-nistp521', 2],
  ['ssh-rsa', 2],
]);
const KINDS = [undefined, 'user', 'host'] as const;
/** Later than this, a time stands for "forever". */
const LAST_TIME = Date.UTC(9999, 0);

export interface Certificate {
  /** All of it, as it is sent. */
  blob: Buffer;
  /** The public key that it certifies. */
  key: Buffer;
  serial: bigint;
  kind: 'user' | 'host';
  id: Buffer;
  principals: string[];
  /** In milliseconds. */
  validAfter: number;
  validBefore: number;
  criticalOptions: string[];
  /** The public key that is said to have signed it. */
  authority: Buffer;
  signedBytes: Buffer;
  signature: Buffer;
}

export const isCertificate = (blob: Buffer): boolean => keyType(blob).endsWith(CERTIFICATE_SUFFIX);

function readKey(reader: WireReader, blob: Buffer): Buffer {
  const type = reader.text().replace(CERTIFICATE_SUFFIX, '');
  const fieldCount = KEY_FIELDS.get(type);
  if (fieldCount === undefined) throw new Error('its key is not Ed25519, ECDSA or RSA');
  // The nonce.
  reader.field();
  const start = reader.offset;
  for (let field = 0; field < fieldCount; field++) reader.field();
  const typeLength = Buffer.alloc(4);
  typeLength.writeUInt32BE(type.length);
  return Buffer.concat([typeLength, Buffer.from(type), blob.subarray(start, reader.offset)]);
}

function readOptionName(reader: WireReader): string {
  const name = reader.text();
  // Its value.
  reader.field();
  return name;
}

/** Throws if it is malformed. Nothing in it is checked, not even the signature. */
export function parseCertificate(blob: Buffer): Certificate {
  const reader = new WireReader(blob);
  const key = readKey(reader, blob);
  const serial = reader.uint64();
  const kind = KINDS[reader.uint32()];
  if (!kind) throw new Error('it is for neither a user nor a host');
  const id = reader.field();
  const principals = new WireReader(reader.field()).rest((list) => list.text());
  const validAfter = Number(reader.uint64()) * 1000;
  const validBefore = Number(reader.uint64()) * 1000;
  const criticalOptions = new WireReader(reader.field()).rest(readOptionName);
  // The extensions, and a reserved field.
  reader.field();
  reader.field();
  const authority = reader.field();
  const signedBytes = blob.subarray(0, reader.offset);
  const signature = reader.field();
  if (!reader.isAtEnd) throw new Error('bytes follow its signature');
  return {
    blob,
    key,
    serial,
    kind,
    id,
    principals,
    validAfter,
    validBefore,
    criticalOptions,
    authority,
    signedBytes,
    signature,
  };
}

/** Why it is not valid now, such as "expired at …". */
export function validityFault({ validAfter, validBefore }: Certificate): string | undefined {
  const now = Date.now();
  const clock = `(this machine’s clock says ${formatTime(now)})`;
  if (now < validAfter) return `is not valid before ${formatTime(Math.min(validAfter, LAST_TIME))} ${clock}`;
  if (now >= validBefore) return `expired at ${formatTime(validBefore)} ${clock}`;
  return undefined;
}

export const describeExpiry = ({ validBefore }: Certificate): string =>
  validBefore > LAST_TIME ? 'never expires' : `is valid until ${formatTime(validBefore)}`;

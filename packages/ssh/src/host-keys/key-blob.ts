import { createHash } from 'node:crypto';

/** Reads the length-prefixed field at `offset` of SSH's wire format. Empty if the bytes end early. */
export function fieldAt(bytes: Buffer, offset: number): Buffer {
  return offset + 4 > bytes.length
    ? Buffer.alloc(0)
    : bytes.subarray(offset + 4, offset + 4 + bytes.readUInt32BE(offset));
}

export const keyType = (key: Buffer): string => fieldAt(key, 0).toString('latin1');

/** As `ssh-keygen -l` prints it. */
export function fingerprint(key: Buffer): string {
  return `${keyType(key)} SHA256:${createHash('sha256').update(key).digest('base64').replace(/=+$/, '')}`;
}

import { createHash } from 'node:crypto';
import { listSome, shorten, visible } from '@bowline/kit';

const MAX_NAME_BYTES = 100;

/** Reads the length-prefixed field at `offset` of SSH's wire format. Empty if the bytes end early. */
export function fieldAt(bytes: Buffer, offset: number): Buffer {
  const start = offset + 4;
  if (start > bytes.length) return Buffer.alloc(0);
  const length = bytes.readUInt32BE(offset);
  return bytes.subarray(start, start + length);
}

export const keyType = (key: Buffer): string => fieldAt(key, 0).toString('latin1');

/** Names that a host or an authority wrote, made fit for a message. */
export function listNames(names: string[], most?: number): string {
  const shown = names.map((name) => visible(shorten(name, MAX_NAME_BYTES)).replaceAll('\n', ' '));
  return listSome(shown, most);
}

/** As `ssh-keygen -l` prints it. */
export function fingerprint(key: Buffer): string {
  const digest = createHash('sha256').update(key).digest('base64');
  return `${listNames([keyType(key)])} SHA256:${digest.replace(/=+$/, '')}`;
}

/** The key or certificate in a line of the form `TYPE BASE64 [COMMENT]`, as in a `.pub` file. */
export function parseKeyLine(line: string): Buffer | undefined {
  const [type, base64 = ''] = line.trim().split(/\s+/);
  const blob = Buffer.from(base64, 'base64');
  return type && keyType(blob) === type ? blob : undefined;
}

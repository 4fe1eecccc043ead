// The file of one cached vector. docs/formats.md describes it.
import { createHash } from 'node:crypto';
import type { Vector } from './vector.ts';

/** "BLV", and the format's version. */
const HEADER = Buffer.from('BLV\x01');
const CHECKSUM_BYTES = 8;
const NUMBERS_AT = HEADER.length + CHECKSUM_BYTES;
const NUMBER_BYTES = 4;

/** It covers the key as well, so that a file under another's name counts as damaged. */
function checksumOf(key: string, numbers: Buffer): Buffer {
  return createHash('sha256').update(key).update(numbers).digest().subarray(0, CHECKSUM_BYTES);
}

export function encodeVector(key: string, vector: Vector): Buffer {
  const numbers = Buffer.alloc(vector.length * NUMBER_BYTES);
  vector.forEach((number, index) => numbers.writeFloatLE(number, index * NUMBER_BYTES));
  return Buffer.concat([HEADER, checksumOf(key, numbers), numbers]);
}

/** Undefined for a file that is damaged, or of an unknown version. */
export function decodeVector(key: string, file: Buffer): Vector | undefined {
  const numbers = file.subarray(NUMBERS_AT);
  const expectedStart = Buffer.concat([HEADER, checksumOf(key, numbers)]);
  if (!file.subarray(0, NUMBERS_AT).equals(expectedStart)) return undefined;
  const view = new DataView(numbers.buffer, numbers.byteOffset, numbers.length);
  const vector = new Float32Array(numbers.length / NUMBER_BYTES);
  for (let index = 0; index < vector.length; index++) vector[index] = view.getFloat32(index * NUMBER_BYTES, true);
  return vector;
}

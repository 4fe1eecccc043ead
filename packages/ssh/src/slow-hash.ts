import { scryptSync } from 'node:crypto';

const HASH_BYTES = 16;
const SCRYPT_COST = { N: 16_384, r: 8, p: 1 };

/**
 * For a hash of a file that is stored or sent. It is slow and salted, as for a password: all of a file but its secret may
 * be known, and a quick hash would give that away.
 */
export function slowHash(content: Buffer | string, salt: string): string {
  // It takes 16 MB. In the thread pool, each of the four threads would keep up to twice that for good.
  return scryptSync(content, salt, HASH_BYTES, SCRYPT_COST).toString('hex');
}

import { scrypt } from 'node:crypto';

const HASH_BYTES = 16;
const SCRYPT_COST = { N: 16_384, r: 8, p: 1 };

/**
 * For a hash of a file that is stored or sent. It is slow and salted, as for a password: all of a file but its secret may
 * be known, and a quick hash would give that away.
 */
export function slowHash(content: Buffer | string, salt: string): Promise<string> {
  return new Promise((resolve, reject) => {
    scrypt(content, salt, HASH_BYTES, SCRYPT_COST, (error, key) => {
      if (error) reject(error);
      else resolve(key.toString('hex'));
    });
  });
}

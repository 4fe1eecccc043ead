import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createAuthority } from '@bowline/lab/services/certificates';
import { generateKey, openSshPrograms } from '@bowline/lab/services/sshd';
import { describeWith, run } from '@bowline/lab/testing';
import { expect, it } from 'vitest';
import { parseCertificate } from '../keys/certificate.ts';
import { parseKeyLine } from '../keys/key-blob.ts';
import { fileWith, ownFolder } from '../testing/clients.ts';
import { readRevocationList } from './revocation-list.ts';

describeWith(openSshPrograms, 'a list of revoked keys', (programs) => {
  async function krlOf(specification: string, ...options: string[]) {
    const file = join(ownFolder(), 'krl');
    await run(join(programs, 'ssh-keygen'), ['-k', '-f', file, ...options, fileWith(specification)]);
    return file;
  }
  const newKey = () => generateKey(join(ownFolder(), 'key'));

  it('revokes the serials and IDs that ssh-keygen was given, for that authority alone', async () => {
    const authority = await createAuthority(join(ownFolder(), 'authority'));
    const file = await authority.signHost(authority.file, { principals: ['web'] });
    const certificate = parseCertificate(parseKeyLine(readFileSync(file, 'utf8')));
    // ssh-keygen writes these as a bitmap, a range and a list.
    const scattered = [3, 4, 6, 9, 11, 12, 14, 17, 19, 22, 25, 27];
    const serials = [...scattered, '1000-90000', '9007199254740993'].map((serial) => `serial: ${serial}\n`);
    const list = await readRevocationList(await krlOf(`${serials.join('')}id: stolen`, '-s', `${authority.file}.pub`));
    const revokes = (change: object) => list.revokes(certificate.key, { ...certificate, ...change });

    const candidates = [...Array(40).keys(), 999, 1000, 90_000, 90_001, 2n ** 53n, 2n ** 53n + 1n];
    const revoked = candidates.filter((serial) => revokes({ serial: BigInt(serial) }));
    expect(revoked).toEqual([...scattered, 1000, 90_000, 2n ** 53n + 1n]);
    expect(revokes({ id: Buffer.from('stolen') })).toBe(true);
    expect(revokes({ serial: 3n, authority: parseKeyLine(await newKey()) })).toBe(false);

    const ofAny = await readRevocationList(await krlOf('id: lab', '-s', 'none'));
    expect(ofAny.revokes(certificate.key, certificate)).toBe(true);
  });

  it.each(['key', 'sha1', 'sha256', 'text'])('revokes a key by %s', async (form) => {
    const [key, other] = await Promise.all([newKey(), newKey()]);
    const file = form === 'text' ? fileWith(`\uFEFF# stolen\r\n\r\n${key} web\r\n`) : await krlOf(`${form}: ${key}`);
    const { revokes } = await readRevocationList(file);
    expect([key, other].map((line) => revokes(parseKeyLine(line)))).toEqual([true, false]);
  });

  it('is an error unless all of it is understood', async () => {
    const file = await krlOf(`key: ${await newKey()}`);
    const bytes = readFileSync(file);
    const faults = [
      [bytes.subarray(0, -1), 'ends early'],
      [Buffer.concat([bytes, Buffer.of(9, 0, 0, 0, 0)]), 'section of type 9'],
      [Buffer.concat([bytes, Buffer.of(255, 0, 0, 0, 9, 0, 0, 0, 0, 1, 0, 0, 0, 0)]), 'critical extension'],
      ['web1 ssh-ed25519 AAAA', 'line 1 is not a public key'],
    ];
    for (const [content, fault] of faults) {
      writeFileSync(file, content);
      await expect(readRevocationList(file)).rejects.toThrow(fault);
    }
  });
});

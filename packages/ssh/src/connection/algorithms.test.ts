import { openSshPrograms } from '@bowline/lab/services/sshd';
import { describeWith } from '@bowline/lab/testing';
import { expect, it } from 'vitest';
import { openOn, ownSshd } from '../testing/clients.ts';

describeWith(openSshPrograms, 'a host with old algorithms alone', () => {
  it.each([
    ['key exchange algorithm', 'diffie-hellman-group1-sha1', ['KexAlgorithms diffie-hellman-group1-sha1']],
    ['key exchange algorithm', 'diffie-hellman-group14-sha1', ['KexAlgorithms diffie-hellman-group14-sha1']],
    ['cipher', 'aes128-cbc, 3des-cbc', ['Ciphers aes128-cbc,3des-cbc']],
    ['MAC', 'hmac-md5', ['Ciphers aes128-ctr', 'MACs hmac-md5']],
  ])('is reached only by opting in, and its %s is named: %s', async (kind, offered, config) => {
    const sshd = await ownSshd({ config });
    const failure = await (await openOn(sshd)).fail('true');
    expect(failure).toContain(`${kind}. The server offers: ${offered}. `);
    expect(failure).toContain('"legacy_algorithms": true in an entry for web');
    const web = await openOn(sshd, { legacy_algorithms: true });
    await web.run('true');
    expect(web.questions[0]).toContain('(OLD ALGORITHMS ALLOWED)');
  });

  it('is not told to opt in where that would not help', async () => {
    const sshd = await ownSshd({ config: ['Ciphers aes128-ctr', 'MACs umac-64@openssh.com'] });
    expect(await (await openOn(sshd)).fail('true')).toContain(
      'offers: umac-64@openssh.com. None of these is supported',
    );
  });
});

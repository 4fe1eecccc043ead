import { mkdirSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { schemaParts } from '@bowline/kit';
import { openSshPrograms } from '@bowline/lab/services/sshd';
import { describeWith, run } from '@bowline/lab/testing';
import { expect, it } from 'vitest';
import { sshSection } from '../config.ts';
import { ownFolder } from '../testing/clients.ts';
import { OpenSshConfig } from './openssh-config.ts';

describeWith(openSshPrograms, 'paths in the OpenSSH config', (programs) => {
  async function targetWith(lines: string) {
    const HOME = ownFolder();
    const env = { HOME, PATH: programs, TEAM: '50%h' };
    const file = join(HOME, '.ssh/config');
    mkdirSync(join(HOME, '.ssh'));
    writeFileSync(file, `Host web\nHostName web.example.com\nPort 2222\nUser ops\n${lines}\n`);
    const config = sshSection.schema(schemaParts('/', env)).parse({});
    return { env, file, target: await new OpenSshConfig(config, env).target({ name: 'web' }) };
  }

  it.each(['', 'HostKeyAlias shop'])('are expanded as ssh expands ControlPath: %s', async (more) => {
    const path = '/%%_%C_%h_%i_%k_%L_%l_%n_%p_%r_%u_${TEAM}';
    const keywords = ['ControlPath', 'IdentityFile', 'CertificateFile'];
    const { env, file, target } = await targetWith([more, ...keywords.map((word) => `${word} ${path}`)].join('\n'));
    const printed = await run(join(programs, 'ssh'), ['-G', '-F', file, 'web'], { env });
    const expected = [/^controlpath (.*)/m.exec(printed)[1]];
    expect(target).toMatchObject({ identityFiles: expected, certificateFiles: expected });
  });

  it('follow HOME, and know the jump', async () => {
    const { env, target } = await targetWith(
      'ProxyJump ops@gate:22\nIdentityFile ~/%j\nIdentityFile %d/b\nRevokedHostKeys ~/krl',
    );
    expect(target.identityFiles).toEqual([`${env.HOME}/gate`, `${env.HOME}/b`]);
    // OpenSSH 10 expands this one itself, to the account's home.
    expect(target.revokedKeysFiles).toBeOneOf([[`${env.HOME}/krl`], [`${userInfo().homedir}/krl`]]);
  });

  it('are left out, with the reason, if they cannot be expanded', async () => {
    const { target } = await targetWith('IdentityFile ${UNSET}/key\nCertificateFile /%z');
    expect([target.identityFiles, target.certificateFiles]).toEqual([[], []]);
    expect(target.configFaults).toEqual([
      'IdentityFile ${UNSET}/key is left out: the variable UNSET is not set.',
      'CertificateFile /%z is left out: %z is not a token.',
    ]);
  });
});

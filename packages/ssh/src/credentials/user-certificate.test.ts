import { appendFileSync, copyFileSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { chmod } from 'node:fs/promises';
import { join } from 'node:path';
import { type Authority, createAuthority, type CertificateOptions } from '@bowline/lab/services/certificates';
import { canServeRoot, generateKey, openSshPrograms, type Sshd, startSshd } from '@bowline/lab/services/sshd';
import { atTimeLimit, describeWith, run, tempFolder } from '@bowline/lab/testing';
import { beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { ServerNotes } from '../connection/server-notes.ts';
import { agentWith, entryOf, fileWith, open, openOn, ownFolder, ownSshd } from '../testing/clients.ts';
import { doctorOf } from '../testing/doctor.ts';

describeWith(openSshPrograms, 'user certificates', (programs) => {
  let authority: Authority;
  let sshd: Sshd;
  beforeAll(async () => {
    const { path, remove } = tempFolder();
    await chmod(path, 0o755);
    authority = await createAuthority(join(path, 'authority'));
    sshd = await startSshd({ config: [`TrustedUserCAKeys ${authority.file}.pub`, 'MaxAuthTries 3'] });
    return () => sshd.stop().then(remove);
  });
  const forTester = { principals: ['tester'] };
  const byAgent = { identity_file: undefined };

  async function certifiedKey(options: Partial<CertificateOptions> = {}, type = 'ed25519') {
    const key = join(ownFolder(), 'key');
    await generateKey(key, type);
    await authority.signUser(key, { ...forTester, ...options });
    return key;
  }
  function moveCertificate(key: string) {
    const file = join(ownFolder(), 'signed');
    renameSync(`${key}-cert.pub`, file);
    return file;
  }
  const lastLogin = () =>
    sshd
      .log()
      .match(/^Accepted .*/gm)
      .at(-1);

  it.each(['ed25519', 'ecdsa', 'rsa'])('log in beside the key, and from the agent: %s', async (type) => {
    const key = await certifiedKey({}, type);
    await (await openOn(sshd, { identity_file: key })).run('true');
    expect(lastLogin()).toContain(`${type.toUpperCase()}-CERT`);
    expect(await (await openOn(sshd, byAgent, await agentWith(key))).run('true')).toContain('exit code 0');
  });

  it('log in by certificate_file, with a BOM and CRLF, and on the first try', async () => {
    const key = await certifiedKey();
    const text = readFileSync(moveCertificate(key), 'utf8');
    const strict = await ownSshd({ config: [`TrustedUserCAKeys ${authority.file}.pub`, 'MaxAuthTries 1'] });
    const entry = { identity_file: key, certificate_file: fileWith(`\uFEFF${text.trim()}\r\n`) };
    expect(await (await openOn(strict, entry)).run('true')).toContain('exit code 0');
  });

  it('log in when named as the key, and by ssh_connect, whose question names them', async () => {
    const key = await certifiedKey();
    await (await openOn(sshd, { identity_file: `${key}-cert.pub` })).run('true');
    const client = await open({ known_hosts: sshd.knownHosts });
    await client.text('ssh_connect', entryOf(sshd, { identity_file: key }));
    expect(client.questions[0]).toContain(`the key ${key} or the certificate ${key}-cert.pub,`);
    const certificate_file = moveCertificate(key);
    const text = await client.text('ssh_connect', entryOf(sshd, { name: 'db', identity_file: key, certificate_file }));
    expect(text).toContain(`with the certificate ${certificate_file}.`);
  });

  it('are signed for by the agent, if the key has a passphrase', async () => {
    const key = await certifiedKey({}, 'rsa');
    const entry = { identity_file: key, certificate_file: moveCertificate(key) };
    const env = await agentWith(key);
    await run(join(programs, 'ssh-keygen'), ['-p', '-a', '1', '-N', 'a passphrase', '-f', key]);
    expect(await (await openOn(sshd, entry)).fail('true')).toContain('has a passphrase');
    await (await openOn(sshd, entry, env)).run('true');
  });

  it('log in by CertificateFile, laid out as Teleport does', async () => {
    const HOME = ownFolder();
    const key = await certifiedKey();
    mkdirSync(join(HOME, '.ssh'));
    copyFileSync(moveCertificate(key), join(HOME, 'tester-web-cert.pub'));
    const lines = [
      `Host web\nHostName 127.0.0.1\nPort ${sshd.port}\nUser tester`,
      `IdentityFile "${key}"\nCertificateFile "\${KEYS}/%r-%n-cert.pub"`,
    ];
    writeFileSync(join(HOME, '.ssh/config'), lines.join('\n'));
    const env = { HOME, KEYS: HOME, PATH: programs };
    const web = await open({ known_hosts: sshd.knownHosts, from_ssh_config: ['*'] }, env);
    expect(await web.run('true')).toContain('exit code 0');
  });

  it('are read again at each login, and one that has expired is explained', async () => {
    const key = await certifiedKey({ validity: '20200101Z:20200102Z' });
    const web = await openOn(sshd, { identity_file: key });
    expect(await web.fail('true')).toContain(`The certificate ${key}-cert.pub expired at 2020-01-02T00:00:00Z`);
    rmSync(`${key}-cert.pub`);
    expect(await web.fail('true')).not.toContain('certificate');
    await authority.signUser(key, forTester);
    await web.run('true');
  });

  it('use up no try of another credential once they have expired', async () => {
    const key = await certifiedKey({ validity: '-2h:-1h' });
    const strict = await ownSshd({ config: ['MaxAuthTries 1'] });
    appendFileSync(strict.authorizedKeys, readFileSync(`${key}.pub`));
    const web = await openOn(strict, { identity_file: key, certificate_file: `${key}-cert.pub` });
    expect(await web.run('true')).toContain('exit code 0');
  });

  it.each([
    [{ validity: '+1h:+2h' }, /is not valid before .*clock says/],
    [{ principals: ['alice', 'bob'] }, /is for alice, bob, not for tester/],
    [{ principals: [] }, /names no principal/],
    [{ options: ['-h'] }, /is for a host, not for a user/],
    [{ options: ['-O', 'source-address=192.0.2.0/24'] }, /is limited by source-address/],
  ])('are explained at login and by doctor: %j', async (options, fault) => {
    const entry = { identity_file: await certifiedKey(options) };
    expect(await (await openOn(sshd, entry)).fail('true')).toMatch(fault);
    expect(await doctorOf({ hosts: [entryOf(sshd, entry)] })).toMatch(fault);
  });

  it('are explained in the agent too', async () => {
    const web = await openOn(sshd, byAgent, await agentWith(await certifiedKey({ validity: '-2h:-1h' })));
    expect(await web.fail('true')).toContain('A certificate in the SSH agent expired at');
  });

  it('name their authority when the host does not trust it', async () => {
    const key = await certifiedKey();
    const other = await createAuthority(join(ownFolder(), 'other'));
    await other.signUser(key, forTester);
    const [, fingerprint] = (await run(join(programs, 'ssh-keygen'), ['-lf', `${other.file}.pub`])).split(' ');
    expect(await (await openOn(sshd, { identity_file: key })).fail('true')).toContain(
      `is from the authority ssh-ed25519 ${fingerprint}. A host must trust`,
    );
  });

  it('may name a role that the host maps to the user', async () => {
    const roles = `${authority.file}.roles`;
    writeFileSync(roles, 'oncall\n');
    const config = [`TrustedUserCAKeys ${authority.file}.pub`, `AuthorizedPrincipalsFile ${roles}`];
    const web = await openOn(await ownSshd({ config }), {
      identity_file: await certifiedKey({ principals: ['oncall'] }),
    });
    expect(await web.run('true')).toContain('exit code 0');
  });

  it('that cannot serve are named for what they are, and never quoted', async () => {
    const key = await certifiedKey();
    const text = readFileSync(`${key}-cert.pub`, 'utf8');
    const faults = [
      [key, /holds no OpenSSH certificate/],
      [`${key}.gone`, /does not exist/],
      [fileWith(text.slice(0, 200)), /cannot be used: it ends early/],
      [moveCertificate(await certifiedKey()), /is for a key that is in no usable key file/],
    ];
    for (const [certificate_file, fault] of faults) {
      const failure = await (await openOn(sshd, { identity_file: key, certificate_file })).fail('true');
      expect(failure).toMatch(fault);
      expect(failure).not.toContain(readFileSync(key, 'utf8').split('\n')[2].slice(0, 20));
    }
  });

  // Only for root does the kill depend on knowing: sshd ignores root's signals whether or not the command is forced.
  it.skipIf(!canServeRoot()).each([true, false])(
    'do not have their forced command started again by a kill (announced: %s)',
    async (isAnnounced) => {
      // The lab's sshd announces the forced command. To stand in for a server that does not, its notices are dropped.
      if (!isAnnounced) {
        const notes = vi.spyOn(ServerNotes.prototype, 'read').mockImplementation(() => {});
        onTestFinished(() => notes.mockRestore());
      }
      const rootSshd = await ownSshd({ root: true, config: [`TrustedUserCAKeys ${authority.file}.pub`] });
      const forced =
        'echo $SSH_ORIGINAL_COMMAND >> runs; [ "$SSH_ORIGINAL_COMMAND" = true ] || { echo begun; sleep 60; }';
      const options = ['-O', `force-command=${forced}`];
      async function timeOut(entry: object) {
        const web = await openOn(rootSshd, entry);
        await web.run('true');
        return atTimeLimit((timeout_seconds) => web.fail('echo begun; sleep 60', { timeout_seconds }), /begun/);
      }
      const accepted = await certifiedKey({ principals: ['root'], options });
      const refused = await certifiedKey({ principals: ['other'], options });
      const [underForce, afterRefusal] = await Promise.all([
        timeOut({ identity_file: accepted }),
        timeOut({ certificate_file: `${refused}-cert.pub` }),
      ]);
      expect(underForce).toContain('MAY STILL BE RUNNING');
      expect(readFileSync(join(rootSshd.home, 'runs'), 'utf8')).toMatch(/^true\n(?:echo begun; sleep 60\n|true\n)+$/);
      expect(afterRefusal).toContain('was killed');
    },
  );
});

import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateKey, openSshPrograms } from '@bowline/lab/services/sshd';
import { describeWith, run, tempFolder } from '@bowline/lab/testing';
import ssh2 from 'ssh2';
import { beforeAll, describe, expect, it } from 'vitest';
import { agentWith, fileWith, open, openOn, ownFolder, ownSshd, sharedSshd } from '../testing/clients.ts';
import { listen } from '../testing/relay.ts';

const PASSWORD = 'correct horse ü 42';

describeWith(openSshPrograms, 'credentials', (programs) => {
  const sshd = sharedSshd({ password: PASSWORD, config: ['MaxAuthTries 3'] });
  const keygen = (...args: string[]) => run(join(programs, 'ssh-keygen'), args);
  const byAgent = { identity_file: undefined };
  const byPassword = { ...byAgent, password_env: 'WEB_PASSWORD' };
  let strangers: string[];
  beforeAll(async () => {
    const { path, remove } = tempFolder();
    strangers = Array.from({ length: 8 }, (_, index) => join(path, `key${index}`));
    await Promise.all(strangers.map((file) => generateKey(file)));
    return remove;
  });

  async function authorizedKey(type = 'ed25519', ...options: string[]) {
    const file = join(ownFolder(), 'key');
    appendFileSync(sshd.authorizedKeys, `${await generateKey(file, type, ...options)}\n`);
    return file;
  }
  const lock = (file: string, ...options: string[]) =>
    keygen('-p', '-a', '1', '-N', 'a passphrase', '-f', file, ...options);

  describe('a key file', () => {
    it.each([
      ['ecdsa', 'RFC4716'],
      ['ecdsa', 'PEM'],
      ['ecdsa', 'PKCS8'],
      ['rsa', 'RFC4716'],
      ['rsa', 'PEM'],
      ['rsa', 'PKCS8'],
    ])('logs in: %s, by ssh-keygen -m %s', async (type, format) => {
      const web = await openOn(sshd, { identity_file: await authorizedKey(type, '-m', format) });
      expect(await web.run('true')).toContain('exit code 0');
    });

    it('logs in with a BOM, CRLF and blank lines', async () => {
      const text = `\uFEFF\n${readFileSync(sshd.identityFile, 'utf8')}\n`.replaceAll('\n', '\r\n');
      expect(await (await openOn(sshd, { identity_file: fileWith(text) })).run('true')).toContain('exit code 0');
    });

    it.each(['RFC4716', 'PEM', 'PKCS8'])(
      'with a passphrase is sent to ssh-add, and then works (%s)',
      async (format) => {
        const identity_file = await authorizedKey('ecdsa');
        const env = await agentWith(...strangers, identity_file);
        await lock(identity_file, '-m', format);
        if (format === 'RFC4716') rmSync(`${identity_file}.pub`);
        expect(await (await openOn(sshd, { identity_file })).fail('true')).toMatch(/has a passphrase.*ssh-add/);
        await (await openOn(sshd, { identity_file }, env)).run('true');
      },
    );

    it('that cannot serve is named for what it is, and never quoted', async () => {
      const key = readFileSync(sshd.identityFile, 'utf8');
      const faults = [
        [`${sshd.identityFile}.pub`, /is a public key.*without \.pub/],
        [fileWith('-----BEGIN CERTIFICATE-----'), /X\.509 certificate.*not supported/],
        [fileWith('PuTTY-User-Key-File-3: ssh-ed25519\nEncryption: none\n'), /PuTTY.*puttygen/],
        [fileWith(key.slice(0, 200)), /damaged, or in an unsupported format/],
        [fileWith(''), /is not a private key/],
        [fileWith('x'.repeat(70_000)), /larger than the limit/],
        [join(sshd.home, 'missing'), /does not exist/],
      ];
      for (const [identity_file, fault] of faults) {
        const text = await (await openOn(sshd, { identity_file })).fail('true');
        expect(text).toMatch(fault);
        expect(text).not.toContain(key.split('\n')[2].slice(0, 20));
      }
    });

    it('that is refused is named, with what the server takes', async () => {
      const text = await (await openOn(sshd, { identity_file: strangers[0] })).fail('true');
      expect(text).toContain(`Offered: ${strangers[0]}. The server takes: publickey, password.`);
    });
  });

  describe('the agent', () => {
    it('serves alone, also with an RSA key and beside a certificate', async () => {
      const certified = join(ownFolder(), 'key');
      await generateKey(certified);
      await keygen('-s', strangers[1], '-I', 'id', `${certified}.pub`);
      const env = await agentWith(certified, await authorizedKey('rsa'));
      expect(await (await openOn(sshd, byAgent, env)).run('true')).toContain('exit code 0');
    });

    it('comes before the file', async () => {
      const client = await open({ known_hosts: sshd.knownHosts }, await agentWith(sshd.identityFile));
      const args = { name: 'web', addr: sshd.addr, user: sshd.user, identity_file: await authorizedKey() };
      expect(await client.text('ssh_connect', args)).toContain('with the SSH agent.');
    });

    it('does not use up the tries with other keys, for a named key or a password', async () => {
      const env = { ...(await agentWith(...strangers)), WEB_PASSWORD: PASSWORD };
      expect(await (await openOn(sshd, byAgent, env)).fail('true')).toContain('Too many authentication failures');
      await (await openOn(sshd, {}, env)).run('true');
      await (await openOn(sshd, byPassword, env)).run('true');
    });

    it('may be dead', async () => {
      const env = { SSH_AUTH_SOCK: join(ownFolder(), 'gone') };
      await (await openOn(sshd, {}, env)).run('true');
      expect(await (await openOn(sshd, byAgent, env)).fail('true')).toContain('does not answer');
      expect(await (await openOn(sshd, byAgent)).fail('true')).toContain('no SSH agent holds a key');
    });
  });

  describe('a password', () => {
    it('logs in, and is redacted from output', async () => {
      writeFileSync(join(sshd.home, 'note'), `it is ${PASSWORD}`);
      const text = await (await openOn(sshd, byPassword, { WEB_PASSWORD: PASSWORD })).run('cat note');
      expect(text).toContain('it is ');
      expect(text).not.toContain(PASSWORD);
    });

    it('that is wrong is tried once, however many calls wait', async () => {
      const web = await openOn(sshd, byPassword, { WEB_PASSWORD: 'a wrong one' });
      for (const text of await Promise.all([1, 2, 3].map(() => web.fail('true')))) {
        expect(text).toContain('Offered: the password in WEB_PASSWORD');
      }
      expect(sshd.log().match(/Failed password/g)).toHaveLength(1);
    });

    it('that is not set is named', async () => {
      expect(await (await openOn(sshd, byPassword)).fail('true')).toContain(
        'WEB_PASSWORD, named by password_env, is not set',
      );
    });

    it('follows a key where the server wants both', async () => {
      const strict = await ownSshd({ password: PASSWORD, config: ['AuthenticationMethods publickey,password'] });
      const env = { WEB_PASSWORD: PASSWORD };
      for (const more of [{}, await agentWith(strict.identityFile)]) {
        const web = await openOn(strict, { password_env: 'WEB_PASSWORD' }, { ...env, ...more });
        expect(await web.run('true')).toContain('exit code 0');
      }
    });

    // OpenSSH has this method only through the machine's PAM, so ssh2's server stands in.
    it('answers the first hidden keyboard-interactive prompt, and no other', async () => {
      const answers: string[] = [];
      const standIn = new ssh2.Server({ hostKeys: [readFileSync(strangers[0])] }, (peer) => {
        peer.on('error', () => {});
        peer.on('authentication', (login) => {
          if (login.method !== 'keyboard-interactive') return login.reject(['keyboard-interactive']);
          const prompts = [true, false, false].map((echo) => ({ prompt: '?', echo }));
          login.prompt(prompts, (given) => (answers.push(...given), login.accept()));
        });
        peer.on('session', (accept) => accept().on('exec', (start) => start().end('device> ok')));
      });
      const { addr } = await listen((socket) => standIn.injectSocket(socket));
      const web = await openOn(
        sshd,
        { ...byPassword, addr, insecure_skip_host_key_check: true },
        { WEB_PASSWORD: PASSWORD },
      );
      expect(await web.fail('show version')).toMatch(/without an exit code.*device> ok/s);
      expect(answers).toEqual(['', PASSWORD, '']);
    });
  });
});

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { openSshPrograms } from '@bowline/lab/services/sshd';
import { describeWith } from '@bowline/lab/testing';
import { describe, expect, it } from 'vitest';
import { entryOf, fileWith, knownLine, loginsAt, open, ownFolder, sharedSshd, soon } from '../testing/clients.ts';

describeWith(openSshPrograms, 'the way to a host', (programs) => {
  const bastion = sharedSshd();
  const inner = sharedSshd({ config: ['AllowTcpForwarding no'] });
  const [bastionLine, innerLine] = [bastion, inner].map((sshd) => () => knownLine(sshd.addr, sshd.hostKeys[0]));

  describe('jump', () => {
    const jumping = (known: string, [first, second] = [bastion, inner]) =>
      open({
        known_hosts: fileWith(known),
        hosts: [entryOf(second, { jump: 'gate' }), entryOf(first, { name: 'gate' })],
      });

    it('goes through the bastion, and the question says so', async () => {
      const web = await jumping(bastionLine() + innerLine());
      expect(await web.run('pwd')).toContain(inner.home);
      expect(web.questions[0]).toContain(`tester@${inner.addr} via tester@${bastion.addr}`);
      expect(loginsAt(bastion)).toBe(1);
    });

    it('checks the key of each', async () => {
      expect(await (await jumping(innerLine())).fail('true')).toMatch(/host key of gate .* is unknown/);
      const behind = await (await jumping(bastionLine())).fail('true');
      expect(behind).toMatch(/host key of web .* is unknown/);
      expect(behind, 'ssh_connect cannot jump').not.toContain('accept_host_key');
    });

    it('reports a bastion lost during a command, and then goes on', async () => {
      const web = await jumping(bastionLine() + innerLine());
      const call = web.fail('echo run >> runs; sleep 5');
      await soon(() => readFileSync(join(inner.home, 'runs')));
      await bastion.restart();
      expect(await call).toContain('not sent again');
      expect(await web.run('cat runs')).toMatch(/---\nrun$/);
    });

    it('says when the bastion does not forward', async () => {
      const web = await jumping(bastionLine() + innerLine(), [inner, bastion]);
      expect(await web.fail('true')).toContain('the jump host did not forward');
    });
  });

  describe('ssh_config', () => {
    /** The config is included, with Windows line ends. */
    function withConfig(lines: string, { entry = {}, known = bastionLine() + innerLine() } = {}) {
      const folder = join(ownFolder(), '.ssh');
      const hosts = Object.entries({ gate: bastion, web: inner }).map(
        ([name, { port, identityFile }]) => `Host ${name}\nPort ${port}\nIdentityFile ${identityFile}\n`,
      );
      const common = `Host *\nHostName 127.0.0.1\nUser tester\nUserKnownHostsFile ${fileWith(known)}\n`;
      mkdirSync(folder);
      writeFileSync(join(folder, 'more'), `Host web\n${lines}\n${hosts.join('')}${common}`.replaceAll('\n', '\r\n'));
      writeFileSync(join(folder, 'config'), `Include ${folder}/more\n`);
      const env = { HOME: join(folder, '..'), PATH: programs + delimiter + process.env.PATH };
      return open({ hosts: [{ name: 'web', ssh_config: true, ...entry }] }, env);
    }

    it('gives the address, user, key and known hosts, but the entry wins', async () => {
      expect(await (await withConfig('')).run('pwd')).toContain(inner.home);
      const entry = { addr: bastion.addr, user: 'tester', identity_file: bastion.identityFile };
      expect(await (await withConfig('User other', { entry })).run('pwd')).toContain(bastion.home);
    });

    it('follows a ProxyJump of several hops', async () => {
      const web = await withConfig(`ProxyJump gate,tester@gate:${bastion.port}`);
      const before = loginsAt(bastion);
      expect(await web.run('pwd')).toContain(inner.home);
      expect(loginsAt(bastion) - before).toBe(2);
    });

    it('follows a ProxyCommand, and passes on its complaint', async () => {
      const options = `-F none -o UserKnownHostsFile=${bastion.knownHosts} -i ${bastion.identityFile}`;
      const web = await withConfig(`ProxyCommand ssh ${options} -p ${bastion.port} -W %h:%p %r@127.0.0.1`);
      const before = loginsAt(bastion);
      expect(await web.run('pwd')).toContain(inner.home);
      expect(loginsAt(bastion) - before).toBe(1);
      const broken = await withConfig(`ProxyCommand sh -c 'echo token expired >&2'`);
      expect(await broken.fail('true')).toContain('The ProxyCommand said: token expired');
    });

    it('follows HostKeyAlias, but not StrictHostKeyChecking no', async () => {
      const aliased = await withConfig('HostKeyAlias shop', { known: `shop ${inner.hostKeys[0]}` });
      expect(await aliased.run('true')).toContain('exit code 0');
      expect(await (await withConfig('StrictHostKeyChecking no', { known: '' })).fail('true')).toContain('is unknown');
    });

    it('explains a broken config and a loop', async () => {
      expect(await (await withConfig('Prot 22')).text('ssh_hosts')).toMatch(/Bad configuration option: prot/);
      expect(await (await withConfig('ProxyJump gate\nHost gate\nProxyJump web')).fail('true')).toContain('loops');
    });
  });
});

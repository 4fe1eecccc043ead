import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { openSshPrograms } from '@bowline/lab/services/sshd';
import { describeWith } from '@bowline/lab/testing';
import { describe, expect, it } from 'vitest';
import { entryOf, fileWith, knownLine, open, ownFolder, sharedSshd } from '../testing/clients.ts';
import { doctorOf } from '../testing/doctor.ts';
import { readAliases } from './aliases.ts';

/** A home folder with these files under .ssh. Its name holds what a glob library would take for syntax. */
function homeWith(files: Record<string, string | Buffer>): string {
  const home = join(ownFolder(), 'ops (2)');
  for (const [name, content] of Object.entries(files)) {
    const file = join(home, '.ssh', name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content, { mode: 0o600 });
  }
  return home;
}

const aliasesIn = (config: string | Buffer, globs = ['*']) => readAliases(globs, { HOME: homeWith({ config }) });

describe('the search for aliases', () => {
  it('takes each name once, and only those that fit', async () => {
    expect(await aliasesIn('Host web2 db1 web1\nHost web2', ['web*'])).toEqual({ names: ['web2', 'web1'], faults: [] });
  });

  it('reads a config with a comment in Latin-1', async () => {
    expect((await aliasesIn(Buffer.from('# Zürich\nHost web', 'latin1'))).names).toEqual(['web']);
  });

  it('leaves out unsafe names, and says so', async () => {
    const { names, faults } = await aliasesIn('Host -oProxyCommand=x "a b" a;b $(id) ops@web a,b web');
    expect(names).toEqual(['web']);
    expect(faults).toHaveLength(6);
    expect(faults[0]).toContain('"-oProxyCommand=x" is left out');
  });

  it('follows globs that leave ~/.ssh, also through a linked folder', async () => {
    const elsewhere = homeWith({ 'a.conf': 'Host absolute' });
    const HOME = homeWith({
      config: `Include ../.tool/* ~/.other/*/ssh linked/* "${elsewhere}/.ssh/*.conf"`,
      '../.tool/hosts': 'Host up',
      '../.other/eu/ssh': 'Host home',
      '../dotfiles/hosts': 'Host linked',
    });
    symlinkSync('../dotfiles', join(HOME, '.ssh/linked'));
    expect((await readAliases(['*'], { HOME })).names).toEqual(['up', 'home', 'linked', 'absolute']);
  });

  it('says when an Include loops, or has a token', async () => {
    expect((await aliasesIn('Include config config')).faults).toEqual([expect.stringContaining('Include loops')]);
    expect((await aliasesIn('Include %d/more')).faults).toEqual([expect.stringContaining('is not searched')]);
  });
});

describeWith(openSshPrograms, 'from_ssh_config', (programs) => {
  const sshd = sharedSshd();
  const openIn = (HOME: string, section = {}) => open({ from_ssh_config: ['*'], ...section }, { HOME, PATH: programs });

  it('lists exactly the names for which ssh has settings', async () => {
    const HOME = homeWith({
      config: [
        'Include conf.d/[0-9]*.conf "~/.ssh/with space/*" missing nowhere/*',
        'Host a1 a2\ta3 # commented\n Port 1',
        'host=b1\n Port 2',
        `  HOST = "c1" 'c2' C3\n Port 3`,
        '#Host hidden',
        'Host d* d? !d1 d2 e1 !e*\n Port 4\n HostName d2.example.com\n Include under',
        'Match all\n Include last',
        'Host *\n User ops\n HostKeyAlias no',
      ]
        .join('\n')
        .replaceAll('\n', '\r\n'),
      'conf.d/20.conf': 'Host second\n Port 20',
      'conf.d/10.conf': 'Include nested/*/hosts\nHost first\n Port 10',
      'conf.d/notes.conf': 'Host unmatched',
      'nested/eu/hosts': 'Host inner\n Port 9',
      'nested/.old/hosts': 'Host dotted',
      'with space/hosts': 'Host spaced\n Port 40',
      'dotfiles/hosts': 'Host linked\n Port 30',
      under: 'Host buried d3\n Port 5',
      last: 'Host last\n Port 6',
    });
    symlinkSync('../dotfiles/hosts', join(HOME, '.ssh/conf.d/30.conf'));
    const ports = {
      inner: 9,
      first: 10,
      second: 20,
      linked: 30,
      spaced: 40,
      a1: 1,
      a2: 1,
      a3: 1,
      b1: 2,
      c1: 3,
      c2: 3,
      C3: 3,
    };
    expect((await (await openIn(HOME)).text('ssh_hosts')).split('\n')).toEqual([
      ...Object.entries(ports).map(([name, port]) => `${name} → ops@${name.toLowerCase()}:${port}`),
      'd2 → ops@d2.example.com:4',
      'd3 → ops@d2.example.com:4',
      'last → ops@last:6',
      expect.stringMatching(/^The alias buried is included under "Host d\*.*so ssh ignores it/),
    ]);
  });

  const block = (name: string) =>
    `Host ${name}\nHostName 127.0.0.1\nPort ${sshd.port}\nUser tester\nIdentityFile ${sshd.identityFile}\n`;
  const known = () => ({ known_hosts: fileWith(knownLine(sshd.addr, sshd.hostKeys[0])) });

  it('runs a command on an alias, sees a new one, and reaches none outside the globs', async () => {
    const HOME = homeWith({ config: block('db') });
    const client = await openIn(HOME, { ...known(), from_ssh_config: ['web*'] });
    expect(await client.text('ssh_hosts')).toContain('No alias in ~/.ssh/config fits ssh.from_ssh_config (web*)');
    writeFileSync(join(HOME, '.ssh/config'), block('db web'));
    await client.run('true');
    expect(await client.fail('true', { host: 'db' })).toContain('No host is named "db"');
    expect(await client.error('ssh_connect', entryOf(sshd))).toContain('cannot be replaced');
  });

  it('lets an entry win, and jump through an alias', async () => {
    const HOME = homeWith({ config: `Host web\nPort 1\n${block('gate')}` });
    const client = await openIn(HOME, { ...known(), hosts: [entryOf(sshd, { jump: 'gate' })] });
    const login = `tester@${sshd.addr}`;
    expect(await client.text('ssh_hosts')).toBe(`web → ${login} via ${login}\ngate → ${login}`);
    await client.run('true');
  });

  it('takes no connected host for a jump that is missing', async () => {
    const client = await openIn(homeWith({}), { ...known(), hosts: [entryOf(sshd, { jump: 'gate' })] });
    await client.text('ssh_connect', entryOf(sshd, { name: 'gate' }));
    expect(await client.fail('true')).toContain('The jump "gate" is neither in ssh.hosts nor an alias');
  });

  it('is named by ssh_hosts when there are no hosts', async () => {
    expect(await (await open({})).text('ssh_hosts')).toContain('can set ssh.from_ssh_config');
  });

  it('names a byte order mark, which ssh refuses', async () => {
    const client = await openIn(homeWith({ config: '\uFEFFHost web' }));
    expect(await client.text('ssh_hosts')).toMatch(/^web → .*byte order mark/);
  });

  it('has doctor name a glob that fits nothing', async () => {
    const text = await doctorOf(
      { from_ssh_config: ['web*', 'bd*'] },
      { HOME: homeWith({ config: block('web db') }), PATH: programs },
    );
    expect(text).toMatch(/^warn +aliases from ~\/.ssh\/config: 1\n +No alias fits "bd\*"/m);
  });
});

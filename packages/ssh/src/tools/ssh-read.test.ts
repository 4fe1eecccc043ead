import { generateKeyPairSync } from 'node:crypto';
import { REDACTED } from '@bowline/kit';
import { machinePrograms } from '@bowline/lab/services/machine';
import { describeWith } from '@bowline/lab/testing';
import { beforeAll, expect, test } from 'vitest';
import { loginsAt, open, entryOf, openOn, ownSshd } from '../testing/clients.ts';
import { openOnMachines, sharedMachine } from '../testing/machines.ts';

const KEY = generateKeyPairSync('ec', { namedCurve: 'P-384' }).privateKey.export({ type: 'pkcs8', format: 'pem' });
const LOG_LINES = 120_000;

describeWith(machinePrograms, 'ssh_read', () => {
  const machine = sharedMachine();
  beforeAll(async () => {
    await machine.asRoot(
      String.raw`cd /srv
      cat > key.txt
      seq -f 'request %g was served in good time, as most are' ${LOG_LINES} > big.log
      sed -i '70000s/$/ ERROR disk full/' big.log
      gzip -1 -k big.log
      printf 'one\r\ntwo\r\nthree' > small.txt
      echo 'MOTTO=plain-words-here' > .env
      ln -s .env settings.txt
      gzip -c .env > .env.1.gz
      truncate -s 500G huge.log && cat big.log >> huge.log
      mkfifo pipe
      install -m 600 small.txt root-only
      mkdir -p folder/sub /home/ops/.ssh /srv/dotfiles/aws /srv/other/keys
      touch folder/a folder/$'new\nline' && ln -s ../small.txt folder/link
      echo mine > /home/ops/notes
      echo made-up | tee /home/ops/.ssh/id dotfiles/aws/login other/keys/id
      ln -s /home/ops/.ssh/id to-key && ln -s /home/ops/.ssh to-folder && ln -s loop loop
      ln -s /srv/dotfiles/aws /home/ops/.aws
      ln -s keys other/.ssh && ln -s other/.ssh/id through-link
      ln -s /proc/self/root to-root`,
      KEY,
    );
  });

  async function reader() {
    const client = await openOnMachines([machine], { section: { allow_reads: true } });
    return {
      client,
      read: (path, more = {}) => client.text('ssh_read', { host: 'web1', path, ...more }),
      fail: (path) => client.call('ssh_read', { host: 'web1', path }),
    };
  }

  test('gives a page, the end or the matching lines, of plain and gzipped files alike', async () => {
    const { read, client } = await reader();
    expect(await read('/srv/small.txt')).toBe('1\tone\n2\ttwo\n3\tthree');
    expect(await read('/srv/small.txt', { offset: 2, limit: 1 })).toBe(
      '2\ttwo\n[Lines 2 to 2 of 3. Go on with offset 3.]',
    );
    for (const path of ['/srv/big.log', '/srv/big.log.gz']) {
      expect(await read(path, { offset: 99_999, limit: 1 })).toMatch(/^99999\trequest 99999 .*\n.*offset 100000/);
      expect(await read(path, { filter: 'error|panic' })).toMatch(
        /^70000\t.*disk full\n\[1 line matches in all 120000 lines\.\]$/,
      );
      expect(await read(path, { offset: -1 })).toMatch(/^(-1|120000)\trequest 120000 .*\n\[/);
    }
    expect(await read('~/notes')).toBe('1\tmine');
    expect(await read('notes')).toBe('1\tmine');
    expect(client.questions).toEqual([]);
    // More calls than sshd allows channels went over one connection.
    expect(loginsAt(machine)).toBe(1);
  });

  test('gives the end of a file that is far too large to read', async () => {
    const { read } = await reader();
    expect(await read('/srv/huge.log', { offset: -2 })).toMatch(/^-2\trequest 119999 .*\n-1\trequest 120000 /);
  });

  test('reads what the kernel makes up, whatever size it gives', async () => {
    const { read } = await reader();
    expect(await read('/proc/meminfo', { filter: 'MemTotal' })).toMatch(/^1\tMemTotal/);
    expect(await read('/proc/self/smaps', { filter: '[stack]' })).toContain('1 line matches');
    expect(await read('/sys/class/net/lo/mtu')).toMatch(/^1\t\d+$/);
  });

  test('lists a folder', async () => {
    const { read } = await reader();
    expect((await read('/srv/folder/')).replace(/ \d+ \S+Z/g, '').split('\n')).toEqual([
      'web1:/srv/folder: 4 entries',
      '-rw-r--r-- root:root a',
      'lrwxrwxrwx root:root link -> ../small.txt',
      '-rw-r--r-- root:root new\\nline',
      'drwxr-xr-x root:root sub/',
    ]);
    expect(await read('/srv/folder', { filter: 'li', limit: 1 })).toMatch(/2 of 4 names match\n.*link.*\n.*offset 2/);
  });

  test('masks by the name of the file, of a link to it, and of its rotated copy', async () => {
    const { read } = await reader();
    for (const name of ['.env', 'settings.txt', '.env.1.gz']) {
      expect(await read(`/srv/${name}`)).toBe(`1\tMOTTO=${REDACTED}`);
    }
    expect(await read('/srv/key.txt', { offset: 3, limit: 1 })).toContain(`3\t${REDACTED}\n`);
  });

  test('refuses the places of credentials, however it is led there', async () => {
    const { fail } = await reader();
    const paths = ['~/.ssh/id', '.ssh', '/srv/to-key', '/srv/to-folder/id', '/srv/to-folder/../.ssh/id'];
    paths.push('/srv/dotfiles/aws/login', '/srv/through-link', '/srv/to-root/srv/small.txt', '/proc/self/environ');
    for (const path of [...paths, '/dev/stdin']) expect(await fail(path), path).toMatchObject({ failure: 'refused' });
  });

  test('explains what it cannot read', async () => {
    const { fail, read } = await reader();
    const problems = {
      '/srv/pipe': 'is a named pipe',
      '/dev/zero': 'is a device',
      '/srv/none': 'There is no file or folder web1:/srv/none.',
      '/srv/none/deeper': 'There is no file or folder',
      '/srv/loop': 'loop of symlinks',
      '/srv/root-only': 'Permission denied for web1:/srv/root-only. SFTP runs as ops',
      '~www/x': 'Only ~/',
    };
    for (const [path, problem] of Object.entries(problems)) {
      expect(await fail(path)).toMatchObject({ isError: true, text: expect.stringContaining(problem) });
    }
    expect(await read('/bin/ls')).toMatch(/is an ELF program.*not shown or searched/);
  });
});

test('asks by default, before any login, and explains a host without SFTP', async () => {
  const sshd = await ownSshd({ sftp: false });
  const web = await openOn(sshd);
  const args = { host: 'web', path: '/var/log/syslog', offset: -20 };
  expect((await web.preview('ssh_read', args)).text).toBe(
    `Read on web as tester@${sshd.addr}:\n  /var/log/syslog (the last 20 lines)\nNothing will be changed.`,
  );
  await expect(web.preview('ssh_read', { host: 'web', path: '.ssh/id' })).rejects.toThrow('credentials');
  const limited = await open({ known_hosts: sshd.knownHosts, hosts: [entryOf(sshd)], allow_reads: ['db*'] });
  expect(await limited.error('ssh_read', args)).toContain('does not cover web');
  expect(loginsAt(sshd)).toBe(0);

  expect(await web.error('ssh_read', args)).toContain('web does not offer SFTP');
  expect(web.questions).toHaveLength(1);
});

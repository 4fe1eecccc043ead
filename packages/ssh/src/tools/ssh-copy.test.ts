import { createHash, randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { META } from '@bowline/kit';
import { connectInProcess } from '@bowline/kit/testing';
import { machinePrograms } from '@bowline/lab/services/machine';
import { describeWith } from '@bowline/lab/testing';
import { expect, onTestFinished, test } from 'vitest';
import { server } from '../server.ts';
import { entryOf, fileWith, knownLine, open, ownFolder, ownSshd, soon } from '../testing/clients.ts';
import { sharedMachine } from '../testing/machines.ts';
import { relayTo } from '../testing/relay.ts';

const MEGABYTE = 1024 * 1024;

function largeFile(path, megabytes = 100) {
  writeFileSync(path, '');
  truncateSync(path, megabytes * MEGABYTE);
}

describeWith(machinePrograms, 'ssh_copy', () => {
  const machine = sharedMachine({ busybox: true, dataSize: '2m' });
  let folders = 0;

  /** A folder on each side, and a server whose host asks, so that a test decides what happens after the question. */
  async function setUp() {
    const home = ownFolder();
    const here = join(home, 'incidents');
    const there = `/srv/it's ${++folders}`;
    mkdirSync(here);
    await machine.asRoot(`install -d -o ops -g ops "${there}"`);
    const relay = await relayTo(machine.port);
    const section = {
      known_hosts: fileWith(knownLine(relay.addr, machine.hostKey)),
      hosts: [{ name: 'web', addr: relay.addr, user: 'ops', identity_file: machine.identityFile }],
      copy_paths: ['~/incidents'],
    };
    const client = await connectInProcess(server, section, { env: { HOME: home }, confirm: 'host' });
    onTestFinished(() => client.close());
    const ask = async (from, to) => {
      const { text, id } = await client.preview('ssh_copy', { from, to });
      const run = (options = {}) =>
        client.call('ssh_copy', { from, to }, { meta: { [META.previewId]: id }, ...options });
      return { text, run };
    };
    const onHost = async (script) => (await machine.asRoot(`cd "${there}"; ${script}`)).trim();
    const copy = async (from, to, options) => (await ask(from, to)).run(options);
    return { client, home, here, there, relay, ask, copy, onHost };
  }

  test('copies either way, into a folder or under a new name, with progress', async () => {
    const { here, there, ask, copy, onHost } = await setUp();
    const bytes = randomBytes(3 * MEGABYTE + 17);
    writeFileSync(join(here, 'dump'), bytes, { mode: 0o700 });
    const up = await ask('dump', `web:${there}`);
    expect(up.text).toContain(`to   web:${there}/dump (a new file)\nThe content is not masked. This cannot be undone.`);
    expect(await onHost('ls -A')).toBe('');
    const progress = [];
    expect((await up.run({ onProgress: (message) => progress.push(message) })).text).toContain('Copied 3 MB');
    expect(progress[0]).toBe('240 KB of 3 MB (7%)');
    expect(await onHost('ls -A; stat -c %a dump; md5sum < dump')).toBe(
      `dump\n700\n${createHash('md5').update(bytes).digest('hex')}  -`,
    );

    await copy(`web:${there}/dump`, '~/incidents/back');
    expect(readFileSync(join(here, 'back')).equals(bytes)).toBe(true);
    await copy('web:/proc/version', '.');
    expect(readFileSync(join(here, 'version'), 'utf8')).toMatch(/^Linux/);
    writeFileSync(join(here, 'empty'), '');
    expect((await copy('empty', 'web:')).text).toMatch(/Copied 0 bytes .* to web:\/home\/ops\/empty/);
  });

  test('replaces only what the question showed, through a symlink, and keeps its mode', async () => {
    const { client, here, there, ask, onHost } = await setUp();
    writeFileSync(join(here, 'new'), 'new');
    await onHost('printf old > real; chown ops: real; chmod 640 real; touch -d @0 real; ln -s real link');
    const args = { from: 'new', to: `web:${there}/link` };
    expect(await client.error('ssh_copy', args)).toContain('no question showed that');

    const stale = await ask(args.from, args.to);
    expect(stale.text).toContain('/real (REPLACES the file there: 3 bytes, changed 1970-01-01T00:00:00Z)');
    await onHost('printf odd > real; touch -d @0 real');
    expect(await stale.run()).toMatchObject({ failure: 'refused' });
    expect((await (await ask(args.from, args.to)).run()).text).toContain('It replaced');
    expect(await onHost('cat link; stat -c " %a %U" real; readlink link')).toBe('new 640 ops\nreal');

    const swapped = await ask('new', `web:${there}/other`);
    writeFileSync(join(here, 'new'), 'something else');
    expect(await swapped.run()).toMatchObject({ failure: 'refused' });

    const appeared = await ask(`web:${there}/real`, 'fresh');
    writeFileSync(join(here, 'fresh'), 'mine', { mode: 0o600 });
    expect(await appeared.run()).toMatchObject({ failure: 'refused' });
    expect((await (await ask(`web:${there}/real`, 'fresh')).run()).isError).toBe(false);
    expect([readFileSync(join(here, 'fresh'), 'utf8'), statSync(join(here, 'fresh')).mode & 0o777]).toEqual([
      'new',
      0o600,
    ]);

    await onHost('chown root real');
    expect((await (await ask(args.from, args.to)).run()).text).toMatch(/could not keep.*No partial file is left/);
  });

  test('notices a target that appears, and a source that changes, during the copy', async () => {
    const { here, there, copy, onHost } = await setUp();
    await onHost('truncate -s 20M big');
    const appeared = await copy(`web:${there}/big`, 'big', {
      onProgress: () => writeFileSync(join(here, 'big'), 'mine'),
    });
    expect(appeared).toMatchObject({ failure: 'refused', text: expect.stringContaining('during the copy') });
    expect([readdirSync(here), readFileSync(join(here, 'big'), 'utf8')]).toEqual([['big'], 'mine']);

    const log = join(here, 'log');
    largeFile(log, 20);
    const grown = await copy('log', `web:${there}/grown`, { onProgress: () => truncateSync(log, 21 * MEGABYTE) });
    expect(grown.text).toContain(`the copy has its first ${20 * MEGABYTE} bytes`);
    const cut = await copy('log', `web:${there}/cut`, { onProgress: () => truncateSync(log, 0) });
    expect(cut.text).toContain('was rewritten during the copy');
    expect(await onHost('ls -A')).toBe('big\ngrown');
  });

  test('stays inside copy_paths, and away from credentials on both sides', async () => {
    const { client, home, here, there, onHost } = await setUp();
    writeFileSync(join(home, 'outside'), 'x');
    writeFileSync(join(here, 'file'), 'x');
    writeFileSync(join(here, '.netrc'), 'x');
    mkdirSync(join(here, 'moved'));
    symlinkSync(join(here, 'moved'), join(home, '.kube'));
    symlinkSync(home, join(here, 'up'));
    symlinkSync(join(home, 'not-yet'), join(here, 'dangling'));
    await onHost('install -d -o ops /home/ops/.ssh; ln -s /home/ops/.ssh keys; echo x > outside');
    const refused = [
      ['../outside', 'web:'],
      ['up/outside', 'web:'],
      ['.netrc', 'web:x'],
      ['web:/etc/passwd', 'up/new'],
      ['web:/etc/passwd', `${here}-too/new`],
      ['web:/etc/passwd', 'moved/config'],
      ['web:/etc/shadow', '.'],
      ['file', 'web:.ssh/authorized_keys'],
      ['file', `web:${there}/keys/authorized_keys`],
    ];
    for (const [from, to] of refused) {
      expect(await client.call('ssh_copy', { from, to }), `${from} ${to}`).toMatchObject({ failure: 'refused' });
    }
    const mistakes = [
      ['web:/etc/passwd', 'dangling', 'broken symlink'],
      ['web:/etc/passwd', 'none/', 'There is no folder'],
      ['file', 'web:/srv/none/', 'There is no folder'],
      ['web:/etc', '.', 'is a folder'],
      ['web:/dev/zero', '.', 'is a device'],
      ['file', 'web:/etc/new', 'no file can be created in web:/etc'],
      ['web:a', 'web:b', 'Exactly one'],
    ];
    for (const [from, to, problem] of mistakes) expect(await client.error('ssh_copy', { from, to })).toContain(problem);
    expect(readdirSync(home).sort()).toEqual(['.kube', 'incidents', 'outside']);
  });

  test('leaves the old file and no partial one on a full disk', async () => {
    const { here, copy, onHost } = await setUp();
    largeFile(join(here, 'big'), 5);
    await onHost('printf old > /data/big; chown ops: /data/big');
    expect((await copy('big', 'web:/data')).text).toMatch(/disk is full.*was not written. No partial file is left/);
    expect(await onHost('ls -A /data; cat /data/big')).toBe('big\nold');
  });

  test('leaves no partial file on either side when the connection drops or the call is cancelled', async () => {
    const { here, there, relay, copy, onHost } = await setUp();
    largeFile(join(here, 'local'));
    await onHost('truncate -s 100M remote');
    const dropLink = { onProgress: () => relay.sockets.forEach((socket) => socket.destroy()) };
    expect((await copy('local', `web:${there}`, dropLink)).text).toMatch(/was lost.*not written. The host removes/);
    expect((await copy(`web:${there}/remote`, '.', dropLink)).text).toMatch(/was lost.*no partial file is left/);
    for (const [from, to] of [
      ['local', `web:${there}`],
      [`web:${there}/remote`, '.'],
    ]) {
      const cancel = new AbortController();
      await expect(copy(from, to, { signal: cancel.signal, onProgress: () => cancel.abort() })).rejects.toThrow(
        'abort',
      );
    }
    await soon(async () => expect([await onHost('ls -A'), readdirSync(here)]).toEqual(['remote', ['local']]));
  });
});

test('is offered only with copy_paths, and works on a host that gives nothing but SFTP', async () => {
  const sshd = await ownSshd({ config: ['ForceCommand internal-sftp'] });
  const section = { known_hosts: sshd.knownHosts, hosts: [entryOf(sshd)] };
  expect((await (await open(section)).tools()).map(({ name }) => name)).not.toContain('ssh_copy');

  const here = ownFolder();
  writeFileSync(join(here, 'file'), 'text');
  const web = await open({ ...section, copy_paths: [here] });
  await web.text('ssh_copy', { from: 'file', to: 'web:~/' });
  expect(readFileSync(join(sshd.home, 'file'), 'utf8')).toBe('text');
  expect(web.questions).toHaveLength(1);
});

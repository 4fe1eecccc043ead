import { machinePrograms, startMachine } from '@bowline/lab/services/machine';
import { describeWith } from '@bowline/lab/testing';
import { beforeAll, describe, expect, it } from 'vitest';
import { User } from '../testing/user.ts';

describeWith(machinePrograms, 'bowline triage --hosts', () => {
  let machine;
  beforeAll(async () => {
    machine = await startMachine({ dataSize: '1m' });
    await machine.asRoot(String.raw`head -c 1M /dev/zero >/data/$'app\e[2J.log'`);
    return machine.stop;
  });

  function userWith(more = {}) {
    const { name, addr, user, identityFile, knownHosts } = machine;
    const hosts = [{ name, addr, user, identity_file: identityFile }];
    return new User({ ssh: { enabled: true, known_hosts: knownHosts, hosts, ...more } });
  }

  it('asks first, and is refused where it cannot', async () => {
    const terminal = userWith().terminal(['triage', '--hosts', 'web*'], { columns: 200, rows: 50 });
    expect(await terminal.until('[y/N]')).toContain('Nothing will be changed.');
    terminal.type('y\r');
    await terminal.until('[critical] /data is full, on web1.');
    expect(await terminal.until('Not checked:')).toContain(String.raw`1 MB /data/app\x1b[2J.log`);
    expect(await terminal.status).toBe(1);
    expect(await userWith().run(['triage', '--hosts', 'web*'])).toMatchObject({
      status: 3,
      err: expect.stringContaining('ssh.allow_reads'),
    });
  });

  it('prints data with allow_reads, and exits with 0 once the host is well', async () => {
    const user = userWith({ allow_reads: true });
    const { status, out } = await user.run(['triage', '--hosts', 'web1,web*', '--json']);
    expect(status).toBe(1);
    expect(JSON.parse(out)).toMatchObject({ version: 1, diagnosed: ['web1'] });
    expect(JSON.parse(out).findings[0].id).toBe('disk-full:/data');
    expect(await user.run(['triage', '--hosts', 'web*', '--format', 'markdown'])).toMatchObject({
      status: 1,
      out: expect.stringMatching(/^# Triage of the hosts `web\*`[^]*## 1\. .*\/data is full[^]*```text\n100%/),
    });

    // The load, the memory and the kernel log are the real machine's, so they are covered up.
    await machine.asRoot(`
      rm /data/*; ln -sf true /usr/bin/dmesg
      for file in loadavg meminfo pressure/memory; do [ ! -e /proc/$file ] || mount --bind /dev/null /proc/$file; done`);
    expect(await user.run(['triage', '--hosts', 'web1'])).toMatchObject({
      status: 0,
      out: expect.stringMatching(/^No problems found on web1, in what could be checked\.[^]*\nNot checked:\n/),
    });
  });
});

describe('bowline triage --hosts, used wrongly', () => {
  it.each([
    [['--hosts', 'web1'], '"ssh": { "enabled": true'],
    [['--hosts', 'web1', '-n', 'shop'], '-n is for a cluster'],
    [['--hosts', 'web1', 'web2'], 'Join hosts with commas'],
    [['--hosts', 'web1,'], 'none may be empty'],
    [['--sudo'], 'only with --hosts'],
  ])('exits with 2 for %j', async (args, message) => {
    expect(await new User().run(['triage', ...args])).toMatchObject({
      status: 2,
      err: expect.stringContaining(message),
    });
  });
});

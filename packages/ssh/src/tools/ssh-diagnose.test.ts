import { readFileSync } from 'node:fs';
import { META } from '@bowline/kit';
import { freePort } from '@bowline/lab';
import { machinePrograms } from '@bowline/lab/services/machine';
import { describeWith } from '@bowline/lab/testing';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { entryOf, fileWith, open, ownSshd } from '../testing/clients.ts';
import { diagnosis, makeCalm } from '../testing/diagnosis.ts';
import { openOnMachines, sharedMachine } from '../testing/machines.ts';

const effectOf = async (client) =>
  (await client.tools()).find(({ name }) => name === 'ssh_diagnose')._meta[META.effect];

describeWith(machinePrograms, 'ssh_diagnose on five hosts', () => {
  const machines = [1, 2, 3, 4, 5].map((number) => sharedMachine({ name: `web${number}`, dataSize: '1m' }));
  const [web1, , web3] = machines;
  beforeAll(async () => {
    await Promise.all(machines.map(makeCalm));
    const fill = (machine) => machine.asRoot('head -c 1M /dev/zero >/data/app.log');
    await Promise.all(machines.filter((machine) => machine !== web3).map(fill));
    await machines[4].asRoot('mkdir /mnt; mount -t tmpfs -o size=8m disk /mnt; mount -o remount,ro /mnt');
  });

  test('asks once, groups the hosts, puts the worst first, and names the odd ones out', async () => {
    const client = await openOnMachines(machines);
    const { text, report } = await diagnosis(client, { hosts: ['web*'] });
    expect(await effectOf(client)).toBe('always-ask');
    expect(client.questions).toHaveLength(1);
    expect(client.questions[0]).toMatch(/Diagnose 5 hosts:\n {2}web1 → ops@[^]*web5 → [^]*Nothing will be changed\./);
    expect(text).toContain(
      [
        '2 problems on 4 of 5 hosts.',
        '',
        '1. [critical] /data is full, on web1, web2, web4, web5. The odd one out is web3, where it was not found.',
        '   web1, web2, web4, web5: 100% of 1 MB is used, and 0 bytes free.',
        '     1 MB /data/app.log',
        '',
        '2. [warning] /mnt is read-only, only on web5: the odd one out of 5.',
      ].join('\n'),
    );
    expect(report.findings.map(({ id }) => id)).toEqual(['disk-full:/data', 'read-only:/mnt']);
  });

  test('says of a healthy host what it did not check', async () => {
    const { text, report } = await diagnosis(await openOnMachines([web3]), { hosts: ['web3'] });
    expect(text).toMatch(/^No problems found on web3, in what could be checked\.\n\nNot checked:\n/);
    expect(text).toMatch(/other users’ file descriptors \(needs root\)/);
    expect(text).toContain('services (systemd does not run there)');
    expect(report).toMatchObject({ findings: [], leads: [], conclusive: true });
  });

  test('is a read with allow_reads: unasked, only on those hosts, and never as root', async () => {
    const client = await openOnMachines(machines, { section: { allow_reads: ['web3'] } });
    const { text, report } = await diagnosis(client, { hosts: ['web*'] });
    expect(await effectOf(client)).toBe('read');
    expect(text).toMatch(/^The diagnosis is incomplete\./);
    expect(text).toContain('web1, web2, web4, web5: Not covered by ssh.allow_reads.');
    expect(report).toMatchObject({ diagnosed: ['web3'], conclusive: false });
    expect(await client.call('ssh_diagnose', { hosts: ['web1'] })).toMatchObject({ failure: 'refused' });
    expect(await client.call('ssh_diagnose', { hosts: ['web3'], sudo: true })).toMatchObject({ failure: 'refused' });
    expect(client.questions).toEqual([]);
  });

  test('refuses an unknown name, and hosts other than those that were shown', async () => {
    const client = await openOnMachines(machines, { confirm: 'host' });
    expect(await client.error('ssh_diagnose', { hosts: ['web1', 'web9'] })).toContain('No host is named "web9"');
    const { id } = await client.preview('ssh_diagnose', { hosts: ['web1'] });
    const answer = await client.call('ssh_diagnose', { hosts: ['web*'] }, { meta: { [META.previewId]: id } });
    expect(answer).toMatchObject({ failure: 'refused' });
  });

  test('reports a host that is down or has no shell, and diagnoses the others', async () => {
    const device = await ownSshd({ config: ['ForceCommand echo Unknown command'] });
    const hosts = [
      entryOf(web1, { name: 'web1' }),
      entryOf(device, { name: 'switch' }),
      entryOf(web1, { name: 'gone', addr: `127.0.0.1:${await freePort()}` }),
    ];
    const known = fileWith([web1, device].map(({ knownHosts }) => readFileSync(knownHosts, 'utf8')).join(''));
    const client = await open({ known_hosts: known, hosts });
    const { text } = await diagnosis(client, { hosts: ['*'] });
    expect(text).toMatch(/^1 problem on web1\. 2 other hosts could not be diagnosed\./);
    expect(text).toContain('- switch: It gave no POSIX shell (exit code 0). It said: Unknown command');
    expect(text).toMatch(/- gone: Cannot log in: .*refused/i);
    expect(await client.error('ssh_diagnose', { hosts: ['gone'] })).toMatch(/^No host could be diagnosed\./);
  });

  test('says so if sudo does not let it in', async () => {
    const client = await openOnMachines([web1], { entry: { sudo_password_env: undefined } });
    expect(await client.error('ssh_diagnose', { hosts: ['web1'], sudo: true })).toContain('it needs a password');
    expect(client.questions[0]).toContain('AS ROOT');
  });

  test('finds a clock that differs from ours', async () => {
    const client = await openOnMachines([web3]);
    const realNow = Date.now.bind(Date);
    const clock = vi.spyOn(Date, 'now').mockImplementation(() => realNow() - 3_630_000);
    onTestFinished(() => clock.mockRestore());
    const { text } = await diagnosis(client, { hosts: ['web3'] });
    expect(text).toMatch(/\[error\] The clock is ahead of .*\n {3}By at least 1h\./);
  });
});

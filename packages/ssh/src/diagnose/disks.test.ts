import { machinePrograms } from '@bowline/lab/services/machine';
import { describeWith } from '@bowline/lab/testing';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { diagnosis, makeCalm } from '../testing/diagnosis.ts';
import { openOnMachines, ownMachine, sharedMachine } from '../testing/machines.ts';

const TOKEN = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
const IN_BACKGROUND = '</dev/null >/dev/null 2>&1 &';

const evidenceOf = (report, id) => report.findings.find((finding) => finding.id === id)?.hosts[0].evidence;

describeWith(machinePrograms, 'ssh_diagnose on disks', () => {
  describe.each([
    ['dash and GNU', false],
    ['BusyBox', true],
  ])('with %s', (_, busybox) => {
    const machine = sharedMachine({ busybox });
    const diagnose = async (more = {}) => diagnosis(await openOnMachines([machine]), { hosts: ['web1'], ...more });
    beforeAll(() => makeCalm(machine));
    beforeEach(async () => {
      await machine.asRoot(`
        : >/etc/fstab
        grep -o ' /mnt/[^ ]*' /proc/mounts | while read -r path; do umount -l "$(printf "$path")"; done
        umount -l /data; mount -t tmpfs -o size=16m,nr_inodes=1000 data /data`);
    });

    test('names the files and folders that fill a disk, and as root a deleted file with its holder', async () => {
      await machine.asRoot(`
        mkdir -p /data/log /data/cache/{1..20}; mkdir -m 700 /data/private
        head -c 5M /dev/zero >/data/log/app.log
        head -c 1M /dev/zero >/data/private/dump
        for file in /data/cache/{1..20}/{1..25}; do echo x >$file; done
        head -c 8M /dev/zero >/data/log/old.log
        exec 3</data/log/old.log; rm /data/log/old.log; sleep 600 ${IN_BACKGROUND}`);
      const asUser = await diagnose();
      expect(evidenceOf(asUser.report, 'disk-full:/data')).toEqual([
        '99% of 16 MB is used, and 48 KB free.',
        '5 MB /data/log/app.log',
        '2 MB in 500 smaller files under /data/cache',
        '9 MB is in no file that the search could see.',
      ]);
      expect(asUser.text).toContain('Next: Look as root');
      expect(asUser.text).toContain('1 folder on /data (/data/private); deleted files that other users hold open');

      const asRoot = await diagnose({ sudo: true });
      expect(evidenceOf(asRoot.report, 'disk-full:/data').slice(1)).toEqual([
        expect.stringMatching(
          /^8 MB \/data\/log\/old.log, deleted but held open by sleep \(pid (\d+)\) as \/proc\/\1\/fd\/3$/,
        ),
        '5 MB /data/log/app.log',
        '2 MB in 500 smaller files under /data/cache',
        '1 MB /data/private/dump',
      ]);
      expect(asRoot.text).not.toContain('needs root');
    });

    test('names the folder that uses up the inodes, on a mount with a space in its name', async () => {
      await machine.asRoot(`
        mkdir -p '/mnt/my 1disk'; mount -t tmpfs -o size=8m,nr_inodes=300 disk '/mnt/my 1disk'
        mkdir '/mnt/my 1disk/sessions'; touch '/mnt/my 1disk/sessions/'{1..298}`);
      const { text } = await diagnose();
      expect(text).toContain('1. [critical] /mnt/my 1disk is out of inodes, on web1.\n   300 of 300 inodes are used.');
      expect(text).toContain('298 entries under /mnt/my 1disk/sessions');
    });

    test('finds a disk that was remounted read-only, and holds it against /etc/fstab', async () => {
      await machine.asRoot('mount -o remount,ro /data');
      expect((await diagnose()).text).toContain('[warning] /data is read-only');
      await machine.asRoot('echo "data /data/ tmpfs errors=remount-ro 0 0" >/etc/fstab');
      expect((await diagnose()).text).toContain('[critical] /data is read-only');
      await machine.asRoot('echo "data /data tmpfs noatime,ro 0 0" >/etc/fstab');
      expect((await diagnose()).report.findings).toEqual([]);
    });

    test('raises nothing for binds and covers that are read-only by design', async () => {
      await machine.asRoot(`
        mkdir -p /mnt/{bind,cover} /data/config; mount --bind -o ro /data/config /mnt/bind
        mount -t tmpfs -o ro,size=4k cover /mnt/cover`);
      expect((await diagnose()).report).toMatchObject({ findings: [], conclusive: true });
    });

    test('keeps a name as text, and masks it before it is cut', async () => {
      const forged = String.raw`a\nended 0\nprobe mounts\n999999\t.\e[2J`;
      await machine.asRoot(`
        mkdir /data/$'${forged}'; head -c 9M /dev/zero >/data/$'${forged}'/b
        long=/data/${'x'.repeat(240)}/${TOKEN}/${'y'.repeat(150)}; mkdir -p $long; head -c 7M /dev/zero >$long/c.log`);
      const { text, report } = await diagnose();
      expect(evidenceOf(report, 'disk-full:/data').slice(1)).toEqual([
        '9 MB /data/a\\nended 0\\nprobe mounts\\n999999\t.\\x1b[2J/b',
        expect.stringMatching(/^7 MB \/data\/x+…x+\/\[bowline:redacted\]\/y+\/c\.log$/),
      ]);
      expect(text).not.toContain(TOKEN.slice(-12));
    });

    test('writes no file, and leaves no process behind', async () => {
      await machine.asRoot('head -c 16M /dev/zero >/data/big; touch /srv/before; sleep 0.02');
      const client = await openOnMachines([machine], { entry: { user: 'root' } });
      const { text } = await diagnosis(client, { hosts: ['web1'] });
      expect(text).toContain('16 MB /data/big');
      // A temporary file that is gone again has still changed the time of its folder.
      expect(await machine.asRoot('find / /data /etc -xdev -newer /srv/before ! -path /proc')).toBe('');
      await expect.poll(() => machine.asRoot('ps -eo args'), { timeout: 4000 }).not.toMatch(/^(?:sh|sleep \d\d?)$/m);
    });
  });

  test('outlasts a mount that hangs inside a full disk, with no timeout program, and still finds the large file', async () => {
    const machines = await Promise.all([ownMachine(), ownMachine({ name: 'web2', busybox: true })]);
    // Nothing ever reads the FUSE device, so every request to this mount waits.
    const stage = `
      rm /usr/bin/timeout /busybox/timeout
      mkdir /data/tmp /data/share; head -c 16M /dev/zero >/data/tmp/big
      mknod /dev/fuse c 10 229; exec 3<>/dev/fuse
      mount -i -c -t fuse -o fd=3,rootmode=40000,user_id=0,group_id=0,allow_other share /data/share
      sleep 600 ${IN_BACKGROUND}`;
    await Promise.all(machines.map((machine) => makeCalm(machine).then(() => machine.asRoot(stage))));
    const { text } = await diagnosis(await openOnMachines(machines), { hosts: ['*'] });
    expect(text).toMatch(/\/data is full, on web1, web2\.\n {3}web1, web2: 100% .*\n +16 MB \/data\/tmp\/big\n/);
    expect(text).toContain('[critical] /data/share does not answer, on web1, web2.');
    expect(text).toContain('web1, web2: the rest of /data (the walk was stopped after 8 seconds)');
    for (const machine of machines) {
      await expect.poll(() => machine.asRoot('ps -eo comm')).not.toMatch(/^(?:du|find|stat|sh)$/m);
    }
  });

  test('measures disks with df on a host that has no /proc and no stat', async () => {
    const machine = await ownMachine();
    await machine.asRoot(`
      mkdir /mnt; mount -t tmpfs -o size=1m /dev/small /mnt; head -c 1M /dev/zero >/mnt/big
      cp --remove-destination /proc/mounts /etc/mtab; rm /usr/bin/stat; mount -t tmpfs none /proc`);
    const { text } = await diagnosis(await openOnMachines([machine]), { hosts: ['web1'] });
    expect(text).toMatch(/\/mnt is full, on web1\.\n.*\n {3}1 MB \/mnt\/big/);
    expect(text).toMatch(/Not checked:[^]*inodes[^]*memory[^]*load/);
  });
});

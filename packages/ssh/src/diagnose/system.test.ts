// The script runs on a real machine. What its kernel, systemd and package manager would say is staged.
import { readFileSync } from 'node:fs';
import { machinePrograms } from '@bowline/lab/services/machine';
import { describeWith } from '@bowline/lab/testing';
import { beforeEach, describe, expect, test } from 'vitest';
import { coverProc, diagnosis, makeCalm } from '../testing/diagnosis.ts';
import { openOnMachines, sharedMachine } from '../testing/machines.ts';

const recorded = (name) => readFileSync(new URL(`fixtures/systemd/${name}.txt`, import.meta.url), 'utf8');

const KERNEL_LOG = `[    0.000000] Linux version 6.1.0
[  100.000000] EXT4-fs error (device sdb1): ext4_lookup:1855: inode #2: comm ls: from days ago
[299000.100000] I/O error, dev fd0, sector 0 op 0x0:(READ) flags 0x0 phys_seg 1 prio class 2
[290000.000000] INFO: task jbd2/sda1-8:312 blocked for more than 120 seconds.
[299400.000000] Memory cgroup out of memory: Killed process 812 (java) total-vm:5000000kB, anon-rss:2000000kB, file-rss:0kB
[299700.000000] I/O error, dev sda, sector 2048 op 0x1:(WRITE) flags 0x0 phys_seg 1 prio class 2
[299800.000000] nf_conntrack: nf_conntrack: table full, dropping packet
${'[299940.000000] shop[77]: segfault at 0 ip 000055d0c0de1000 sp 00007ffc00000000 error 4\n'.repeat(300)}`;

describeWith(machinePrograms, 'ssh_diagnose on the system', () => {
  describe.each([
    ['dash and GNU', false],
    ['BusyBox', true],
  ])('with %s', (_, busybox) => {
    const machine = sharedMachine({ busybox });
    const diagnose = async (user = 'root') =>
      diagnosis(await openOnMachines([machine], { entry: { user } }), { hosts: ['web1'] });
    const write = (path, text) => machine.asRoot(`mkdir -p "$(dirname ${path})"; cat >${path}`, text);
    const install = (name, script) =>
      machine.asRoot(
        `cat >/usr/bin/${name}; chmod 755 /usr/bin/${name}; ln -sf /usr/bin/${name} /busybox/`,
        `#!/bin/sh\n${script}`,
      );

    /** Plays back what a real systemd and journald said. */
    async function replaySystemd(edit = (text) => text) {
      await write('/srv/list-units', recorded('list-units'));
      await write('/srv/show', edit(recorded('show')));
      for (const unit of ['shop', 'worker', 'containerd'])
        await write(`/srv/${unit}.service`, recorded(`${unit}.service`));
      await install('systemctl', 'cat "/srv/$1"');
      await install(
        'journalctl',
        `[ "$(id -u)" = 0 ] || { echo 'No journal files were opened due to insufficient permissions.' >&2; exit 1; }
        for word; do case $word in _SYSTEMD_UNIT=*) cat "/srv/\${word#*=}" 2>/dev/null;; esac; done; exit 0`,
      );
      // BusyBox prefers its own dmesg, which shows the real kernel's log. Only its findings depend on the uptime.
      await coverProc(machine, { uptime: recorded('uptime') });
    }
    const ofUnits = ({ findings }) =>
      findings
        .filter(({ rule }) => /^(?:unit|kubelet|runtime)/.test(rule))
        .map(({ cause, hosts }) => [cause, ...hosts[0].evidence]);

    beforeEach(async () => {
      await machine.asRoot(
        'rm -rf /srv/* /var/log/* /var/lib/* /usr/bin/{systemctl,journalctl} /busybox/{systemctl,journalctl}',
      );
      await makeCalm(machine);
    });

    /** Starts a process, and waits until it has that name. */
    async function withProcess(name, start, work) {
      const pid = await machine.asRoot(`(${start}) </dev/null >/dev/null 2>&1 &
        until [ "$(cat /proc/$!/comm)" = '${name}' ]; do sleep 0.01; done; echo $!`);
      return work(Number(pid)).finally(() => machine.asRoot(`kill ${Number(pid)}`));
    }

    test('finds a process at its own limit of open files', async () => {
      const start = `cp /busybox/busybox /srv/leaky; for n in {3..31}; do eval "exec $n</dev/null"; done
        ulimit -n 32; exec -a sleep /srv/leaky 600`;
      await withProcess('leaky', start, async (pid) => {
        const { text } = await diagnose();
        expect(text).toContain(`[error] leaky is at its limit of open files, on web1.\n   pid ${pid} has `);
        expect(text).toMatch(/has 3\d open, and may have 32\./);
      });
    });

    test('names who causes a high load, and who holds the memory', async () => {
      await coverProc(machine, {
        loadavg: '9000.00 8000.00 10.00 9/90 100\n',
        meminfo: 'MemTotal: 8000000 kB\nMemAvailable: 200000 kB\nSwapTotal: 1048576 kB\nSwapFree: 0 kB\n',
      });
      const start = `printf -v held %30000000s; printf 'a) R (b' >/proc/self/comm; while :; do :; done`;
      await withProcess('a) R (b', start, async (pid) => {
        const { text } = await diagnose('ops');
        expect(text).toMatch(
          /\[error\] Memory is nearly used up.*\n.*of 7.6 GB is available \(2%\)\.\n {3}1 GB of 1 GB swap/,
        );
        expect(text).toContain(`MB resident: a) R (b (pid ${pid})`);
        expect(text).toContain('[error] The load is high');
        expect(text).toContain(`% of a core: a) R (b (pid ${pid})`);
      });
    });

    test('finds failed and flapping units with their last words, and a node’s stopped runtime', async () => {
      await replaySystemd();
      expect(ofUnits((await diagnose()).report)).toEqual([
        [
          'The container runtime (containerd.service) is not running',
          'It is failed (failed) for 7s, result exit-code, exit status 1.',
          'log: containerd: failed to load TOML: /etc/containerd/config.toml',
        ],
        [String.raw`srv-a\x2db.mount has failed`, expect.stringContaining('result exit-code')],
        [
          'shop.service has failed',
          expect.stringContaining('exit status 3'),
          'log: starting',
          'log: connecting to postgres://shop:[bowline:redacted]@db1/shop',
          'log: fatal: database is not there',
        ],
        ['worker.service keeps restarting', expect.stringContaining('signal 9, restart count 3'), 'log: queue is gone'],
      ]);
      const { text } = await diagnose('ops');
      expect(text).toMatch(/what some units logged.*\(needs root, or the group systemd-journal\)/);
      expect(text).not.toContain('log: ');
    });

    test('finds a kubelet that is stopped, or keeps complaining', async () => {
      await replaySystemd((text) =>
        text.replaceAll(/(Id=kubelet.service\nLoadState=loaded\nActiveState=)active/g, '$1inactive'),
      );
      await write('/var/lib/kubelet/config.yaml', '');
      const complaint = '"Skipping pod synchronization" err="container runtime is down"';
      await write('/srv/kubelet.service', `E0131 09:00:00.000000     812 kubelet.go:2412] ${complaint}\n`.repeat(3));
      const findings = ofUnits((await diagnose()).report);
      expect(findings[0][0]).toBe('The kubelet (kubelet.service) is not running');
      expect(findings).toContainEqual([expect.stringContaining('container runtime is unwell'), `log: ${complaint}`]);
    });

    test('without systemd, looks for the kubelet’s process', async () => {
      await write('/var/lib/kubelet/config.yaml', '');
      expect((await diagnose()).text).toContain('[critical] The kubelet is not running');
      await withProcess('kubelet', 'cp /usr/bin/sleep /srv/kubelet; exec /srv/kubelet 600', async () => {
        expect((await diagnose()).report.findings).toEqual([]);
      });
    });

    test('gives a reboot and package changes as leads', async () => {
      await coverProc(machine, { uptime: '600.00 0.00\n' });
      await machine.asRoot(`
        echo "2020-01-01 00:00:00 install old:amd64 <none> 1" >/var/log/dpkg.log
        echo "$(date -d '-2 hours' '+%F %T') upgrade openssl:amd64 3.0.1 3.0.2" >>/var/log/dpkg.log
        echo "$(date -d '-1 hour' '+%FT%T%z') SUBDEBUG Installed: jq-1.6-17.el9.x86_64" >/var/log/dnf.rpm.log`);
      expect((await diagnose()).report.leads.map(({ text }) => text).slice(-2)).toEqual([
        'Booted about 10m ago.',
        'Packages changed, last about 1h ago: install jq-1.6-17.el9.x86_64, upgrade openssl 3.0.1 → 3.0.2.',
      ]);
    });

    // This BusyBox runs its own dmesg, whatever is on the PATH.
    test.skipIf(busybox)('reads the last day of the kernel log, from dmesg or else the journal', async () => {
      await coverProc(machine, { uptime: '300000.00 0.00\n' });
      await write('/srv/kernel', KERNEL_LOG);
      await install('dmesg', 'cat /srv/kernel');
      const { text, report } = await diagnose();
      expect(report.findings.map(({ severity, id }) => `${severity} ${id}`)).toEqual([
        'error oom-kill',
        'error kernel-error:disk',
        'error kernel-error:conntrack',
        'warning kernel-error:hung-task',
      ]);
      expect(text).toContain('10m ago: Memory cgroup out of memory: Killed process 812 (java)');
      expect(text).toContain('A program crashed 1m ago: shop[77]: segfault');
      expect(text).not.toContain('fd0');

      await install('dmesg', 'exit 1');
      expect((await diagnose('ops')).text).toMatch(/the kernel log.*\(needs root\)/);
      await install('journalctl', "sed 's/] /] web1 kernel: /' /srv/kernel");
      expect((await diagnose()).report.findings).toEqual(report.findings);
    });
  });
});

import { execFileSync } from 'node:child_process';
import { Redactor } from '@bowline/kit';
import { expect, test } from 'vitest';
import { kernelEvents } from '../kernel-log.ts';
import { HostOutput } from '../output.ts';
import { LINES_OF_A_KIND, LOG_FUNCTIONS } from './logs.ts';

const EMPTY_DRIVE = 'Buffer I/O error on dev fd0, logical block 0, async page read';
const DISK_ERROR = 'I/O error, dev sda, sector 2048 op 0x1:(WRITE) flags 0x0 phys_seg 1 prio class 2';

/** Written after the kernel's format strings and published logs. */
const MESSAGES = [
  ['disk', DISK_ERROR],
  ['disk', 'device offline error, dev sdb, sector 260 op 0x1:(WRITE) flags 0x0 phys_seg 1 prio class 2'],
  ['disk', 'md/raid1:md0: Disk failure on sdb1, disabling device.'],
  ['disk', 'XFS (dm-1): log I/O error -5'],
  ['file-system', 'XFS (dm-0): Corruption of in-memory data detected.  Shutting down filesystem'],
  ['file-system', 'XFS (sda6): Filesystem has been shut down due to log error (0x2).'],
  ['file-system', 'XFS (sda2): Metadata corruption detected at xfs_dinode_verify+0xa0/0x600, inode 0x83 dinode'],
  ['file-system', 'XFS (sda2): Metadata CRC error detected at xfs_agf_read_verify+0x55/0x110, xfs_agf block 0x1'],
  ['file-system', 'BTRFS: error (device sda1 state A) in btrfs_commit_transaction:2494: errno=-5 IO failure'],
  ['file-system', 'BTRFS error (device sda1 state EA): bdev /dev/sda1 errs: wr 1, rd 0, flush 0, corrupt 0, gen 0'],
  ['hardware', 'mce: [Hardware Error]: Machine check events logged'],
  ['hardware', '{1}[Hardware Error]: event severity: fatal'],
  ['hardware', 'EDAC MC0: 1 UE memory read error on DIMM_A1 (channel:0 slot:0 page:0x1 offset:0x0 grain:32)'],
  ['hung-task', 'INFO: task jbd2/sda1-8:312 blocked for more than 120 seconds.'],
  ['hung-task', 'INFO: task jbd2/sda1-8:312 blocked in I/O wait for more than 120 seconds.'],
  ['lockup', 'watchdog: BUG: soft lockup - CPU#0 stuck for 22s! [java:812]'],
  ['lockup', 'NMI watchdog: Watchdog detected hard LOCKUP on cpu 7'],
  ['lockup', 'rcu: INFO: rcu_sched self-detected stall on CPU'],
  ['lockup', 'rcu: INFO: rcu_preempt detected stalls on CPUs/tasks:'],
  ['bug', 'kernel BUG at mm/slub.c:547!'],
  ['bug', 'BUG: kernel NULL pointer dereference, address: 0000000000000080'],
  ['bug', 'Oops: general protection fault, probably for non-canonical address 0xdffffc0000000000: 0000 [#1] SMP'],
  ['bug', 'Internal error: Oops - undefined instruction: 0 [#1] SMP ARM'],
  ['crash', 'traps: shop[77] general protection fault ip:7f00 sp:7ffc error:0 in libc.so.6[7f00+1000]'],
  ['network', 'ena 0000:00:05.0 eth0: NETDEV WATCHDOG: CPU: 1: transmit queue 0 timed out 5008 ms'],
  ['network', 'neighbour: arp_cache: neighbor table overflow!'],
  ['network', 'TCP: out of memory -- consider tuning tcp_mem'],
  ['empty-drive', EMPTY_DRIVE],
  [undefined, 'DEBUG: IN=eth0 OUT= SRC=192.0.2.7 DST=192.0.2.1 PROTO=TCP DPT=22'],
  [undefined, 'BIOS BUG: CPU#0 improperly initialized, has 6571 usecs TSC skew! FIXED.'],
  [undefined, 'XFS (sda1): Mounting V5 Filesystem'],
  [undefined, 'BTRFS info (device sda1): using free space tree'],
  [undefined, 'EDAC MC: Ver: 3.0.0'],
  [undefined, 'NMI watchdog: Enabled. Permanently consumes one hw-PMU counter.'],
];

/** What the script picks from a kernel log with these lines. */
function pick(lines) {
  const script = `${LOG_FUNCTIONS}\ndmesg() { cat; }\nkernel_log`;
  return execFileSync('sh', ['-c', script], { input: `${lines.join('\n')}\n`, encoding: 'utf8' })
    .trim()
    .split('\n');
}

test.each([
  ['dmesg', '[  215.978206] '],
  ['dmesg with the thread', '[  215.978206] [     T45] '],
  ['a kernel that logs no times', ''],
  ['journalctl', '[  215.978206] web1 kernel: '],
])('sorts the messages of %s by kind, and leaves out the harmless ones', (_, start) => {
  const picked = pick(MESSAGES.map(([, message]) => start + message));
  const host = new HostOutput(`probe kernel\n|${picked.join('\n|')}\n`, { start: 0, end: 0 }, new Redactor());
  const kinds = new Set(picked.map((line) => line.split(' ')[0]).filter((word) => word !== 'read'));
  const found = [...kinds].flatMap((kind) => kernelEvents(host, kind).map(({ message }) => [kind, message]));
  expect(new Set(found)).toEqual(new Set(MESSAGES.filter(([kind]) => kind)));
});

test('a flood of errors from an empty drive does not hide that of a disk', () => {
  const flood = Array.from({ length: LINES_OF_A_KIND }, () => EMPTY_DRIVE);
  expect(pick([DISK_ERROR, ...flood])).toContain(`disk ${DISK_ERROR}`);
});

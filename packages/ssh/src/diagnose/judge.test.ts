// The rules and the layout, on written output of the script.
import { byteLength, MAX_RESULT_BYTES, Redactor } from '@bowline/kit';
import { describe, expect, test } from 'vitest';
import { fitReport, formatReport } from './format.ts';
import { judge } from './judge.ts';
import { HostOutput } from './output.ts';
import { reportOf } from './report.ts';

const NOW = 1_800_000_000;
const HEALTHY = {
  'clock-first': [NOW],
  counters: [
    'uid 0',
    'cores 4',
    'uptime 900000.00 0',
    'loadavg 3.00 3.00 3.00 1/90 100',
    'sys/fs/file-nr 900\t0\t800000',
    'sys/net/netfilter/nf_conntrack_count 10',
    'sys/net/netfilter/nf_conntrack_max 1000',
    'MemTotal: 8000000 kB',
    'MemAvailable: 6000000 kB',
  ],
  mounts: ['mount 1 rw rw rw ext4 8:1 /'],
  usages: ['asking 1', 'usage 1 4096 1000 500 450 1000 900'],
  'memory-users': [],
  'cpu-users': [],
  descriptors: ['denied 0'],
  kernel: ['read 900'],
  packages: ['zone +0000', 'log /var/log/dpkg.log'],
  'node-files': [],
  units: ['answered'],
  'clock-last': [NOW],
};

function printed(probes) {
  const framed = Object.entries({ ...HEALTHY, ...probes }).map(([name, lines]) => [
    `probe ${name}`,
    ...[...lines, 0].map((line) => `|${line}`),
    'ended 0',
  ]);
  return `${framed.flat().join('\n')}\n`;
}

const notesOn = (text, period = { start: NOW * 1000, end: NOW * 1000 }) =>
  judge(new HostOutput(text, period, new Redactor()));
const hostWith = (name, probes = {}) => ({ name, notes: notesOn(printed(probes)) });
const counters = (...lines) => ({ counters: [...lines, ...HEALTHY.counters] });
const summaryOf = (note) => (note.kind === 'problem' ? `${note.severity} ${note.cause}` : note.kind);

describe('the rules', () => {
  test.each([
    ['a healthy host', {}, []],
    [
      'a full conntrack table',
      counters('sys/net/netfilter/nf_conntrack_count 998'),
      ['critical The conntrack table is full'],
    ],
    [
      'few file handles',
      counters('sys/fs/file-nr 930\t0\t1000'),
      ['warning The kernel’s table of open files is nearly full'],
    ],
    [
      'stalls for memory',
      counters('pressure/memory some avg10=1.00 avg60=31.50 avg300=2.00 total=9'),
      ['error Tasks wait for memory'],
    ],
    ['memory that ZFS only borrows', counters('MemAvailable: 100000 kB', 'zfs-cache size    4    5000000000'), []],
    ['a small share of a large memory', counters('MemTotal: 900000000 kB'), []],
    ['a burst of load', counters('loadavg 12.00 1.00 1.00 1/90 100'), ['lead']],
    ['kills that only the counter shows', counters('oom_kill 2'), ['lead']],
    ['a disk that the kernel made read-only', { mounts: ['mount 1 rw ro rw ext4 8:1 /'] }, ['critical / is read-only']],
    ['ext4’s emergency_ro', { mounts: ['mount 1 rw failed unlisted ext4 8:1 /'] }, ['critical / is read-only']],
    ['a share that was mounted read-only', { mounts: ['mount 1 ro ro unlisted nfs4 0:50 /srv'] }, []],
    [
      'a device that cannot be written',
      { mounts: ['mount 1 ro ro unlisted ext4 7:1 /usr'], usages: ['protected 1', 'usage 1 4096 1000 0 0 10 0'] },
      [],
    ],
    ['a stale share', { usages: ['asking 1', 'error 1 Stale file handle'] }, ['critical / gives errors']],
    ['a file system with no fixed inodes', { usages: ['usage 1 4096 1000 500 500 0 0'] }, []],
    ['a disk with only root’s reserve left', { usages: ['usage 1 4096 1000 50 0 0 0'] }, ['critical / is full', 'gap']],
    [
      'the last hundredth of a huge disk',
      { usages: ['usage 1 4096 1000000000 5000000 5000000 0 0'] },
      ['error / is nearly full', 'gap'],
    ],
    [
      'a getty after logouts',
      {
        units: [
          'unit Id=getty@tty1.service ActiveState=active NRestarts=9 ExecMainStartTimestampMonotonic=899990000000',
          'answered',
        ],
      },
      [],
    ],
    [
      'a unit between two crashes',
      {
        units: [
          'unit Id=a.service ActiveState=active NRestarts=9 ExecMainStartTimestampMonotonic=899990000000',
          'answered',
        ],
        'log-a.service': [],
      },
      ['warning a.service keeps restarting'],
    ],
    [
      'a kubelet that is only installed',
      { units: ['unit Id=kubelet.service ActiveState=inactive UnitFileState=disabled', 'answered'] },
      [],
    ],
    ['a new package database', { packages: [`database ${NOW - 60} /lib/apk/db/installed`] }, ['lead']],
  ])('%s', (_, probes, expected) => {
    expect(notesOn(printed(probes)).map(summaryOf)).toEqual(expected);
  });

  test('tells of no search on a full disk that was not searched', () => {
    const [space, inodes] = notesOn(printed({ usages: ['usage 1 4096 1000 0 0 10 0'] }));
    expect(space).toMatchObject({ evidence: ['100% of 3.9 MB is used, and 0 bytes free.'], next: undefined });
    expect(inodes.evidence).toEqual(['10 of 10 inodes are used.']);
  });

  test('takes no slow login or link for a wrong clock', () => {
    const during = (start, end) => notesOn(printed({}), { start: (NOW + start) * 1000, end: (NOW + end) * 1000 });
    expect(during(-19, 30)).toEqual([]);
    expect(during(11, 12)).toMatchObject([
      { cause: expect.stringContaining('behind'), evidence: ['By at least 10s.'] },
    ]);
  });

  test('masks a key of which only the end is among the last words', () => {
    const key = [
      '-----BEGIN PRIVATE KEY-----',
      ...['A', 'B', 'C', 'D'].map((end) => 'MIIEvQIBADANBgkq'.repeat(4) + end),
      '-----END PRIVATE KEY-----',
    ];
    const probes = {
      units: ['unit Id=a.service ActiveState=failed', 'answered'],
      'log-a.service': [...key, '\x1b[31mbad key'],
    };
    const [{ evidence }] = notesOn(printed(probes));
    expect(evidence.at(-1)).toBe('log: bad key');
    expect(evidence.join()).not.toContain('MIIE');
  });

  test('never calls a host well whose output broke off before its last check', () => {
    const text = printed({});
    for (let length = 0; length < text.indexOf('answered'); length += 7) {
      const report = reportOf([{ name: 'web1', notes: notesOn(text.slice(0, length)) }]);
      expect(report).toMatchObject({ findings: [], conclusive: false });
    }
  });
});

describe('the report', () => {
  const killed = { kernel: ['oom-kill [899999.0] Out of memory: Killed process 1 (a)', 'read 1'] };

  test('names no odd one out where the problem could not have been seen', () => {
    const oddOneOut = (third) =>
      reportOf([hostWith('a', killed), hostWith('b', killed), hostWith('c', third)]).findings[0].odd_one_out;
    expect(oddOneOut({})).toEqual({ name: 'c', affected: false });
    expect(oddOneOut({ kernel: ['read 0'] })).toBeUndefined();
  });

  const troubled = (index) =>
    hostWith(`web-${index}.eu-west-1.internal.example.com`, {
      usages: [`usage 1 4096 ${9000 + index} 0 0 0 0`],
      'walk-1': [1, 2, 3, 4, 5].map((n) => `file 5000 ././././${index}/${n}${'é'.repeat(400)}`),
      units: [
        ...Array.from({ length: 10 }, (_, n) => `unit Id=job-${index}-${n}.service ActiveState=failed`),
        'answered',
      ],
      ...counters(`oom_kill ${index + 1}`),
    });

  test.each([1, 200])('of %i hosts fits, starts with the worst, and counts what it leaves out', (count) => {
    const down = Array.from({ length: count }, (_, index) => ({
      name: `db${index}`,
      fault: `No route to 10.0.0.${index}.`,
    }));
    const report = reportOf([...Array.from({ length: count }, (_, index) => troubled(index)), ...down]);
    for (const maxBytes of [4000, MAX_RESULT_BYTES]) {
      const text = formatReport(report, maxBytes);
      expect(byteLength(text)).toBeLessThanOrEqual(maxBytes);
      expect(text).toMatch(/1\. \[critical\] \/ is full[^]*\nNot diagnosed:\n- db0[^]*\nNot checked:\n- /);
      const shown = text.match(/^\d+\. \[/gm).length;
      expect(shown + Number(/No room for (\d+) more problem/.exec(text)?.[1] ?? 0)).toBe(count * 10 + 1);
    }
    const fitted = fitReport(report, 600_000);
    expect(byteLength(JSON.stringify(fitted))).toBeLessThanOrEqual(600_000);
    expect(fitted.findings.length + fitted.omitted).toBe(count * 10 + 1);
  });
});

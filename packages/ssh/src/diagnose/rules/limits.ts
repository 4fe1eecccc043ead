// File descriptors and tracked connections that run out.
import type { Severity } from '@bowline/kit';
import { gap, NEEDS_ROOT, type Note, problem } from '../notes.ts';
import type { HostOutput } from '../output.ts';
import { hiddenProcesses } from '../programs.ts';

const NEAR_LIMIT = 0.9;
/** A busy table hovers just under its limit. */
const AT_LIMIT = 0.99;

function* ofProcesses(host: HostOutput): Generator<Note> {
  yield* host.gapsOf('descriptors', 'the file descriptors of processes');
  yield* hiddenProcesses(host);
  if (host.numbers('descriptors', 'denied')[0]) yield gap('other users’ file descriptors', NEEDS_ROOT);
  const reported = new Set<string>();
  for (const [, open, limit, pid, rawName = ''] of host.rows('descriptors', 'open', 5)) {
    const share = Number(open) / Number(limit);
    const name = host.quote(rawName);
    // The rows come worst first, and a program's workers fail alike.
    if (share < NEAR_LIMIT || reported.has(name)) continue;
    reported.add(name);
    yield problem({
      rule: 'descriptors-exhausted',
      about: name,
      severity: share >= AT_LIMIT ? 'error' : 'warning',
      cause: `${name} is ${share >= AT_LIMIT ? 'at' : 'near'} its limit of open files`,
      evidence: [`pid ${Number(pid)} has ${Number(open)} open, and may have ${Number(limit)}.`],
      next: 'If the number only ever grows, it leaks them. Otherwise raise its limit.',
    });
  }
}

function* ofTable(rule: string, table: string, used: number, limit: number, setting: string): Generator<Note> {
  if (limit === 0 || used / limit < NEAR_LIMIT) return;
  const severity: Severity = used / limit >= AT_LIMIT ? 'critical' : 'warning';
  const cause = `${table} is ${severity === 'critical' ? 'full' : 'nearly full'}`;
  yield problem({ rule, severity, cause, evidence: [`It has ${used} entries, and ${setting} is ${limit}.`] });
}

export function* judgeDescriptors(host: HostOutput): Generator<Note> {
  yield* ofProcesses(host);
  const [allocated = 0, unused = 0, limit] = host.numbers('counters', 'sys/fs/file-nr');
  if (limit === undefined) yield gap('the kernel’s table of open files', '/proc does not tell it');
  else yield* ofTable('file-table-full', 'The kernel’s table of open files', allocated - unused, limit, 'fs.file-max');
}

export function* judgeConntrack(host: HostOutput): Generator<Note> {
  const count = host.counter('sys/net/netfilter/nf_conntrack_count');
  const limit = host.counter('sys/net/netfilter/nf_conntrack_max');
  if (count === undefined || limit === undefined) yield gap('conntrack', 'not loaded, or not shown in /proc');
  else yield* ofTable('conntrack-full', 'The conntrack table', count, limit, 'net.netfilter.nf_conntrack_max');
}

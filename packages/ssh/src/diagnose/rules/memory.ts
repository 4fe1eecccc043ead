// Memory that runs short, and the processes that the kernel killed for it.
import { formatBytes, plural } from '@bowline/kit';
import { describeEvents, kernelEvents, severityByAge } from '../kernel-log.ts';
import { gap, lead, type Note, percent, problem } from '../notes.ts';
import type { HostOutput } from '../output.ts';
import { heaviestPrograms, hiddenProcesses, waitedFor } from '../programs.ts';

const KB = 1024;
/** This much is enough, however small a share it is. */
const PLENTY_BYTES = 4 * 1024 ** 3;
/** In percent of the last minute. */
const STALLED = 10;

function* shortage(host: HostOutput): Generator<Note> {
  const totalKb = host.counter('MemTotal:');
  const availableKb = host.counter('MemAvailable:');
  if (!totalKb || availableKb === undefined) {
    yield gap('memory', '/proc/meminfo does not tell what is available');
    return;
  }
  // ZFS gives its cache up on demand, but the kernel does not count it as available.
  const [, zfsCache = 0] = host.numbers('counters', 'zfs-cache');
  const available = availableKb * KB + zfsCache;
  const share = available / (totalKb * KB);
  const stalled = waitedFor('memory', host);
  const isLow = share < 0.1 && available < PLENTY_BYTES;
  if (!isLow && stalled < STALLED) return;

  const evidence = [`${formatBytes(available)} of ${formatBytes(totalKb * KB)} is available (${percent(share)}).`];
  const swapKb = host.counter('SwapTotal:') ?? 0;
  const usedSwapKb = swapKb - (host.counter('SwapFree:') ?? 0);
  if (swapKb > 0) evidence.push(`${formatBytes(usedSwapKb * KB)} of ${formatBytes(swapKb * KB)} swap is used.`);
  if (stalled >= 1) evidence.push(`Tasks waited for memory ${Math.round(stalled)}% of the last minute.`);
  for (const { amount, name } of heaviestPrograms(host, 'memory-users', 'memory')) {
    evidence.push(`${formatBytes(amount * KB)} resident: ${name}`);
  }
  yield problem({
    rule: 'memory-pressure',
    severity: share < 0.05 || stalled >= STALLED ? 'error' : 'warning',
    cause: isLow ? 'Memory is nearly used up' : 'Tasks wait for memory',
    evidence,
  });
  yield* host.gapsOf('memory-users', 'who uses the memory');
  yield* hiddenProcesses(host);
}

function* kills(host: HostOutput): Generator<Note> {
  const events = kernelEvents(host, 'oom-kill');
  const sinceBoot = host.counter('oom_kill');
  if (events.length > 0) {
    const isOwnLimit = events.every(({ message }) => message.startsWith('Memory cgroup'));
    yield problem({
      rule: 'oom-kill',
      severity: severityByAge(events),
      cause: `The kernel killed a process for lack of memory${isOwnLimit ? ' in its container or unit' : ''}`,
      evidence: describeEvents(events, host),
    });
  } else if (sinceBoot) {
    yield lead(`Since boot, the kernel has killed ${plural(sinceBoot, 'process', 'processes')} for lack of memory.`);
  }
}

export function* judgeMemory(host: HostOutput): Generator<Note> {
  yield* shortage(host);
  yield* kills(host);
}

// A high load, and who causes it.
import { plural } from '@bowline/kit';
import { gap, lead, type Note, problem } from '../notes.ts';
import type { HostOutput } from '../output.ts';
import { heaviestPrograms, hiddenProcesses, waitedFor } from '../programs.ts';
import { BUSY_LOAD } from '../script/processes.ts';

/** For each core, over five minutes. Below the first, a high load is only a burst so far. */
const LASTING_LOAD = 1.5;
const OVERLOAD = 4;
const NOTABLE_PERCENT = 5;

function causes(host: HostOutput): string[] {
  const computing = heaviestPrograms(host, 'cpu-users', 'cpu').filter(({ amount }) => amount >= NOTABLE_PERCENT);
  const blocked = heaviestPrograms(host, 'cpu-users', 'blocked');
  const lines = [
    ...computing.map(({ amount, name }) => `${amount}% of a core: ${name}`),
    ...blocked.map(({ name }) => `Waiting for a disk or a mount: ${name}`),
  ];
  const waited = waitedFor('io', host);
  if (waited >= NOTABLE_PERCENT) lines.push(`Tasks waited for I/O ${Math.round(waited)}% of the last minute.`);
  return lines;
}

export function* judgeLoad(host: HostOutput): Generator<Note> {
  const [oneMinute, fiveMinutes = 0, fifteenMinutes = 0] = host.numbers('counters', 'loadavg');
  const cores = host.counter('cores');
  if (oneMinute === undefined || !cores) {
    yield gap('load', '/proc does not tell it');
    return;
  }
  if (oneMinute < cores * BUSY_LOAD) return;
  const figures = `${oneMinute}, ${fiveMinutes} and ${fifteenMinutes} over 1, 5 and 15 minutes, on ${plural(cores, 'core')}.`;
  if (fiveMinutes < cores * LASTING_LOAD) {
    yield lead([`The load has just risen: ${figures}`, ...causes(host).slice(0, 1)].join(' '));
    return;
  }
  yield problem({
    rule: 'high-load',
    severity: fiveMinutes >= cores * OVERLOAD ? 'error' : 'warning',
    cause: 'The load is high',
    evidence: [`It is ${figures}`, ...causes(host)],
  });
  yield* host.gapsOf('cpu-users', 'who causes the load');
  yield* hiddenProcesses(host);
}

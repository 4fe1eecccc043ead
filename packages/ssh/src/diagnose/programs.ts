// Who uses the CPU and memory, and who waits. script/processes.ts sums the processes up by name.
import { gap, type Gap, NEEDS_ROOT } from './notes.ts';
import type { HostOutput } from './output.ts';

const MOST_SHOWN = 3;

/** Each with its amount, and a name such as "java (pid 812)" or "php-fpm (40 processes, such as pid 77)". */
export function heaviestPrograms(host: HostOutput, probe: string, word: string): { amount: number; name: string }[] {
  const rows = host.rows(probe, word, 4).slice(0, MOST_SHOWN);
  return rows.map(([amount, count, pid, name = '']) => {
    const several = Number(count) > 1 ? `${Number(count)} processes, such as ` : '';
    return { amount: Number(amount), name: `${host.quote(name)} (${several}pid ${Number(pid)})` };
  });
}

/** With hidepid, /proc shows a user only their own processes. */
export const seesAllProcesses = (host: HostOutput): boolean => !host.lines('memory-users').includes('hidden');

export const hiddenProcesses = (host: HostOutput): Gap[] =>
  seesAllProcesses(host) ? [] : [gap('other users’ processes', NEEDS_ROOT)];

/** The percentage of the last minute in which some task waited for this. 0 on a kernel that does not tell. */
export function waitedFor(resource: 'memory' | 'io', host: HostOutput): number {
  const [[averages = ''] = []] = host.rows('counters', `pressure/${resource} some`);
  return Number(/avg60=([\d.]+)/.exec(averages)?.[1] ?? 0);
}

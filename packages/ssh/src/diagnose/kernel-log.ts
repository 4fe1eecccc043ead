// The lines of the kernel's log that script/logs.ts picked, with their ages.
import { formatDuration, type Severity } from '@bowline/kit';
import type { HostOutput } from './output.ts';
import { type KERNEL_PATTERNS, LINES_OF_A_KIND } from './script/logs.ts';

const HOUR = 3600;
const DAY = 24 * HOUR;
/** dmesg starts a line with the seconds since boot, and perhaps the thread. journalctl adds the host and "kernel:". */
const LINE_START = /^\[ *(\d+\.\d+)\] ?(?:\[ *[TC]\d+\] )?(?:\S+ kernel: )?/;

export type KernelKind = keyof typeof KERNEL_PATTERNS;

interface KernelEvent {
  /** In seconds. Absent if the kernel logs no times. */
  age: number | undefined;
  /** Not masked. */
  message: string;
}

export const hasKernelLog = (host: HostOutput): boolean => (host.numbers('kernel', 'read')[0] ?? 0) > 0;

/** The events of the last day, oldest first. */
export function kernelEvents(host: HostOutput, kind: KernelKind): KernelEvent[] {
  const uptime = host.counter('uptime');
  const events = host.rows('kernel', kind).map(([line = '']) => {
    const [start = '', time] = LINE_START.exec(line) ?? [];
    const age = time === undefined || uptime === undefined ? undefined : Math.max(uptime - Number(time), 0);
    return { age, message: line.slice(start.length) };
  });
  return events.filter(({ age = 0 }) => age < DAY);
}

export function severityByAge(events: KernelEvent[]): Severity {
  return events.some(({ age = DAY }) => age < HOUR) ? 'error' : 'warning';
}

/** How many there were, and the last two. */
export function describeEvents(events: KernelEvent[], host: HostOutput): string[] {
  const latest = events.slice(-2).map(({ age, message }) => {
    const when = age === undefined ? 'at an unknown time' : `${formatDuration(age * 1000)} ago`;
    return `${when}: ${host.quote(message)}`;
  });
  if (events.length === latest.length) return latest;
  return [`${events.length}${events.length === LINES_OF_A_KIND ? ' or more' : ''} such lines. The last:`, ...latest];
}

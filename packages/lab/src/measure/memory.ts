import { readFileSync } from 'node:fs';
import { descendantsOf } from '../process/descendants.ts';

function statusMb(pid: number, field: string): number {
  const kibibytes = new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
  if (kibibytes === undefined) throw new Error(`Process ${pid} has ended, so its memory cannot be read.`);
  return (Number(kibibytes) * 1024) / 1e6;
}

/** The most that a running process has ever had resident, in megabytes of 10⁶ bytes. Linux only. */
export const peakResidentMb = (pid: number): number => statusMb(pid, 'VmHWM');

export const residentMb = (pid: number): number => statusMb(pid, 'VmRSS');

/** The peaks of a process and of all below it, added up. Pages that they share, as Node's own, count once for each. */
export function peakOfTreeMb(pid: number): number {
  return [pid, ...descendantsOf(pid)].reduce((sum, one) => sum + peakResidentMb(one), 0);
}

/** The same, with the pages of Node's own program counted once, as the machine holds them. */
export function peakOfTreeSharingMb(pid: number): number {
  const programPages = [pid, ...descendantsOf(pid)].map((one) => statusMb(one, 'RssFile'));
  const counted = programPages.reduce((sum, megabytes) => sum + megabytes, 0);
  return peakOfTreeMb(pid) - counted + Math.max(...programPages);
}

import { readFileSync } from 'node:fs';

/** The most that a running process has ever had resident, in megabytes of 10⁶ bytes. Linux only. */
export function peakResidentMb(pid: number): number {
  const kibibytes = /^VmHWM:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
  if (kibibytes === undefined) throw new Error(`Process ${pid} has ended, so its memory cannot be read.`);
  return (Number(kibibytes) * 1024) / 1e6;
}

// File systems that run out of space or inodes.
import { formatBytes, type Severity } from '@bowline/kit';
import { type Mount, mountsOf, type Usage } from '../mounts.ts';
import { gap, type Note, percent, type Problem, problem } from '../notes.ts';
import type { HostOutput } from '../output.ts';
import { NEARLY_FULL } from '../script/disk-search.ts';
import { gapsOfSearch, whatTakesInodes, whatTakesSpace } from './disk-contents.ts';

const FULL = 0.99;
/** The last hundredth of a large disk is still room to work in. */
const LITTLE_BYTES = 1024 ** 3;
const FEW_INODES = 1000;

function severityOf(share: number, isLittleLeft: boolean): Severity {
  if (share >= FULL && isLittleLeft) return 'critical';
  return share >= 0.95 ? 'error' : 'warning';
}

function outOfSpace(mount: Mount, usage: Usage, host: HostOutput): Problem[] {
  const { usedBytes, availableBytes } = usage;
  // As df does, this leaves out the reserve that only root may use.
  const size = usedBytes + availableBytes;
  if (size === 0 || usedBytes / size < NEARLY_FULL) return [];
  const severity = severityOf(usedBytes / size, availableBytes < LITTLE_BYTES);
  const { lines, next } = whatTakesSpace(mount, usage, host);
  const figures = `${percent(usedBytes / size)} of ${formatBytes(size)} is used, and ${formatBytes(availableBytes)} free.`;
  return [
    problem({
      rule: 'disk-full',
      about: mount.path,
      severity,
      cause: `${mount.path} is ${severity === 'critical' ? 'full' : 'nearly full'}`,
      evidence: [figures, ...lines],
      next,
    }),
  ];
}

function outOfInodes(mount: Mount, usage: Usage, host: HostOutput): Problem[] {
  const { inodes, usedInodes } = usage;
  if (!inodes || usedInodes / inodes < NEARLY_FULL) return [];
  const severity = severityOf(usedInodes / inodes, inodes - usedInodes < FEW_INODES);
  return [
    problem({
      rule: 'inodes-full',
      about: mount.path,
      severity,
      cause: `${mount.path} is ${severity === 'critical' ? 'out of' : 'nearly out of'} inodes`,
      evidence: [`${usedInodes} of ${inodes} inodes are used.`, ...whatTakesInodes(mount, usage, host)],
      next: 'Each file takes an inode, however small it is. Find what makes so many.',
    }),
  ];
}

export function* judgeDiskUse(host: HostOutput): Generator<Note> {
  for (const mount of mountsOf(host)) {
    const { usage } = mount;
    // Nothing is written through a read-only mount, so it does not matter how full it is.
    if (!usage || mount.mountState !== 'rw') continue;
    if (Number.isNaN(usage.inodes)) yield gap('inodes', 'there is no stat -f');
    const problems = [...outOfSpace(mount, usage, host), ...outOfInodes(mount, usage, host)];
    yield* problems;
    if (problems.length > 0) yield* gapsOfSearch(mount, host);
  }
}

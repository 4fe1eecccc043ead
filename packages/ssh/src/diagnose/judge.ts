import type { Note } from './notes.ts';
import type { HostOutput } from './output.ts';
import { judgeClock } from './rules/clock.ts';
import { judgeDiskUse } from './rules/disk-full.ts';
import { judgeUnits } from './rules/failed-units.ts';
import { judgeKernelLog } from './rules/kernel.ts';
import { judgeKubernetesNode } from './rules/kubernetes-node.ts';
import { judgeConntrack, judgeDescriptors } from './rules/limits.ts';
import { judgeLoad } from './rules/load.ts';
import { judgeMemory } from './rules/memory.ts';
import { judgeMounts } from './rules/mount-health.ts';
import { judgeRecentChanges } from './rules/recent-changes.ts';

type Rule = (host: HostOutput) => Iterable<Note>;

/**
 * Among findings that are equally bad, those of an earlier subject come first, since they tend to cause the later ones.
 * Rules share a subject if what one could not check may hide a finding of the other.
 */
const SUBJECTS: Record<string, Rule[]> = {
  disks: [judgeDiskUse, judgeMounts],
  kernel: [judgeMemory, judgeKernelLog],
  descriptors: [judgeDescriptors],
  conntrack: [judgeConntrack],
  services: [judgeKubernetesNode, judgeUnits],
  load: [judgeLoad],
  clock: [judgeClock],
  changes: [judgeRecentChanges],
};

export const SUBJECT_ORDER = Object.keys(SUBJECTS);

export type SubjectNote = Note & { subject: string };

/** All that the rules have to say about one host. */
export function judge(host: HostOutput): SubjectNote[] {
  return Object.entries(SUBJECTS).flatMap(([subject, rules]) => {
    const notes = rules.flatMap((rule) => [...rule(host)]);
    return notes.map((note) => ({ ...note, subject }));
  });
}

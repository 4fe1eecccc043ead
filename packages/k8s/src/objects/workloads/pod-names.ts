// How controllers name their pods. Metrics outlive a pod, and then its name is all that ties it to its workload.
import { escapeRegex } from '@bowline/kit/metrics';

/** The characters of Kubernetes' random suffixes and template hashes. */
const RANDOM = '[bcdfghjklmnpqrstvwxz2456789]';
const SUFFIX = `${RANDOM}{5}`;
/** The API server cuts a longer `generateName`. */
const LONGEST_PREFIX = 58;
const LONGEST_HASH = 10;

/** A regular expression for the names of a workload's pods, past and present. Undefined for a kind with no such rule. */
export function podNamePattern(kind: string, name: string): string | undefined {
  const stem = escapeRegex(name);
  if (kind === 'Pod') return stem;
  if (kind === 'StatefulSet') return `${stem}-[0-9]+`;
  if (!['Deployment', 'CronJob', 'Job', 'DaemonSet', 'ReplicaSet', 'ReplicationController'].includes(kind))
    return undefined;
  if (name.length >= LONGEST_PREFIX) return `${escapeRegex(name.slice(0, LONGEST_PREFIX))}${SUFFIX}`;
  const dash = name.length + LONGEST_HASH + 2 > LONGEST_PREFIX ? '-?' : '-';
  if (kind === 'Deployment') return `${stem}-${RANDOM}{${dash === '-' ? 6 : 0},${LONGEST_HASH}}${dash}${SUFFIX}`;
  if (kind === 'CronJob') return `${stem}-[0-9]+${dash}${SUFFIX}`;
  // The pods of an indexed Job have their index in between.
  return kind === 'Job' ? `${stem}-(?:[0-9]+-)?${SUFFIX}` : `${stem}-${SUFFIX}`;
}

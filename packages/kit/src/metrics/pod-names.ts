// How controllers name their pods. Metrics outlive a pod, and then its name is all that ties it to its workload.
import { escapeRegex } from './promql.ts';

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

/** The name of the workload that made a pod, as far as the pod's name tells: "web" for "web-7d4b9c6f8-x2x7k". */
export function workloadNameOf(pod: string): string {
  return pod.replace(new RegExp(`-(?:(?:${RANDOM}{6,${LONGEST_HASH}}-|[0-9]+-)?${SUFFIX}|[0-9]+)$`), '');
}

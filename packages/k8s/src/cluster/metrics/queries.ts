// The kubelet's metrics, and the PromQL that diagnosis and `k8s_metrics` share.
import { equals, selector, type Matcher } from '@bowline/kit/metrics';
import type { Pod } from '../../objects/kinds.ts';

/** What the kubelet and the kernel hold against a memory limit. */
export const WORKING_SET = 'container_memory_working_set_bytes';
export const CPU_SECONDS = 'container_cpu_usage_seconds_total';
export const PERIODS = 'container_cpu_cfs_periods_total';
export const THROTTLED_PERIODS = 'container_cpu_cfs_throttled_periods_total';
export const VOLUME_USED = 'kubelet_volume_stats_used_bytes';
export const VOLUME_AVAILABLE = 'kubelet_volume_stats_available_bytes';

export const CONTAINER_LABELS = 'namespace, pod, container';
export const CLAIM_LABELS = 'namespace, persistentvolumeclaim';

/** The kubelet also has series for a whole pod and for its sandbox, which would count twice. */
const REAL_CONTAINERS: Matcher[] = [
  { label: 'container', operator: '!=', value: '' },
  { label: 'container', operator: '!=', value: 'POD' },
];

/** Finds a pod's UID in the label `id`, which is a cgroup's path. The systemd driver writes it with underscores. */
export const UID_IN_CGROUP = '.*pod([0-9a-f_-]{32,36}).*';

export const inNamespace = (namespace: string | undefined): Matcher[] =>
  namespace === undefined ? [] : [equals('namespace', namespace)];

export const ofContainers = (metric: string, matchers: readonly Matcher[]): string =>
  selector(metric, [...matchers, ...REAL_CONTAINERS]);

/** The share of its periods in which each container was held back. `max` drops the copies of a second scrape job. */
export function throttledShare(matchers: readonly Matcher[], window: string, labels = CONTAINER_LABELS): string {
  const rateOf = (metric: string): string => `max by (${labels}) (rate(${ofContainers(metric, matchers)}[${window}]))`;
  return `${rateOf(THROTTLED_PERIODS)} / (${rateOf(PERIODS)} > 0)`;
}

/** Whether a UID from a cgroup's path is this pod's. A static pod's cgroup is named after its file's hash. */
export function isUidOf({ metadata }: Pick<Pod, 'metadata'>, uid: string): boolean {
  return [metadata.uid, metadata.annotations?.['kubernetes.io/config.mirror']].includes(uid.replaceAll('_', '-'));
}

/** False for the cgroup of an earlier pod of the same name, as a StatefulSet has. That may have had other limits. */
export function mayBeCgroupOf(pod: Pod, cgroup: string): boolean {
  const uid = new RegExp(UID_IN_CGROUP).exec(cgroup)?.[1];
  return uid === undefined || isUidOf(pod, uid);
}

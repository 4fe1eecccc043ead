// Compares the pods that a Prometheus has series of with those that run here. That tells whether it watches this
// cluster, which of its clusters this is, and whether it is more than a Service with the right labels.
import { groupBy } from '@bowline/kit';
import { selector, type Labels, type Matcher, type Prometheus, type PackedSeries } from '@bowline/kit/metrics';
import { PODS, STATEFUL_SETS } from '../../objects/kinds.ts';
import { controllerOf, type KubeObject } from '../../objects/object.ts';
import { METADATA_ONLY } from '../api/connection.ts';
import { hasStatus } from '../api/errors.ts';
import type { Cluster, Page } from '../cluster.ts';
import { isUidOf, UID_IN_CGROUP, WORKING_SET } from './queries.ts';

/** The labels by which Thanos, Mimir and the collectors usually tell clusters apart. */
const CLUSTER_LABELS = [
  'cluster',
  'cluster_name',
  'cluster_id',
  'k8s_cluster',
  'k8s_cluster_name',
  'kubernetes_cluster',
];
/** Room for the most series that a query may give. The reply may come from anyone. */
const MAX_LIST_BYTES = 8 * 1024 * 1024;
const MOST_PODS_OF_A_NAMESPACE = 50;
const MOST_PODS_OF_THE_CLUSTER = 300;

/** The pods that a Prometheus has of one cluster. */
export interface WatchedCluster {
  /** What tells it from the others. A label that it lacks is "". */
  labels: Labels;
  /** By "namespace/name", the UIDs that it has for a pod. A series with no cgroup's path gives "". */
  uids: Map<string, string[]>;
}

/** Some running pods, as metadata. None if RBAC withholds them. They are compared, and never shown or sent. */
export async function samplePods(cluster: Cluster, namespace: string | undefined): Promise<KubeObject[]> {
  const limit = namespace === undefined ? MOST_PODS_OF_THE_CLUSTER : MOST_PODS_OF_A_NAMESPACE;
  const request = { accept: METADATA_ONLY, query: { limit, fieldSelector: 'status.phase=Running' } };
  try {
    const reply = await cluster
      .beyondScope()
      .send<Page & { items?: KubeObject[] }>({ resource: PODS, namespace }, request);
    return reply.body.items ?? [];
  } catch (error) {
    if (hasStatus(error, 403)) return [];
    throw error;
  }
}

export async function watchedClusters(
  prometheus: Prometheus,
  matchers: readonly Matcher[],
  signal: AbortSignal,
): Promise<WatchedCluster[]> {
  const series = selector(WORKING_SET, [...matchers, { label: 'pod', operator: '!=', value: '' }]);
  const withUid = `label_replace(${series}, "uid", "$1", "id", "${UID_IN_CGROUP}")`;
  const query = `count by (namespace, pod, uid, ${CLUSTER_LABELS.join(', ')}) (${withUid})`;
  const samples: PackedSeries[] = [];
  await prometheus.scan(query, undefined, signal, (one) => samples.push(one), MAX_LIST_BYTES);
  const used = CLUSTER_LABELS.filter((label) => samples.some(({ labels }) => label in labels));
  const clusters = new Map<string, WatchedCluster>();
  for (const sample of samples) {
    const labels = Object.fromEntries(used.map((label) => [label, sample.labels[label] ?? '']));
    const watched = clusters.get(JSON.stringify(labels)) ?? { labels, uids: new Map<string, string[]>() };
    clusters.set(JSON.stringify(labels), watched);
    const { namespace, pod, uid = '' } = sample.labels;
    const key = `${namespace}/${pod}`;
    const uids = watched.uids.get(key) ?? [];
    uids.push(uid);
    watched.uids.set(key, uids);
  }
  return [...clusters.values()];
}

/** "certain" if it has what nobody can guess: the pod's UID, or its random name. */
function matchOf({ uids }: WatchedCluster, pod: KubeObject): 'certain' | 'by name' | undefined {
  const { namespace, name, generateName } = pod.metadata;
  const known = uids.get(`${namespace}/${name}`) ?? [];
  if (known.some((uid) => isUidOf(pod, uid))) return 'certain';
  if (!known.includes('')) return undefined;
  return generateName && controllerOf(pod)?.kind !== STATEFUL_SETS.kind ? 'certain' : 'by name';
}

/** The one that has the most of these pods. Undefined if none has any, or if two are level. */
export function clusterWith(
  pods: readonly KubeObject[],
  clusters: readonly WatchedCluster[],
): WatchedCluster | undefined {
  const scored = clusters.map((cluster) => {
    const matches = pods.flatMap((pod) => matchOf(cluster, pod) ?? []);
    const certain = matches.filter((match) => match === 'certain');
    return { cluster, score: certain.length * pods.length + matches.length };
  });
  const [best, second] = scored.sort((a, b) => b.score - a.score);
  return best && best.score > (second?.score ?? 0) ? best.cluster : undefined;
}

/** Whether it knows the pods of most of their namespaces, which a tenant of another namespace could not. */
export function knowsPods(watched: WatchedCluster, pods: readonly KubeObject[]): boolean {
  const namespaces = [...groupBy(pods, ({ metadata }) => metadata.namespace ?? '').values()];
  const known = namespaces.filter((own) => {
    const matches = own.flatMap((pod) => matchOf(watched, pod) ?? []);
    return matches.includes('certain') || matches.length > own.length / 2;
  });
  return known.length > namespaces.length / 2;
}

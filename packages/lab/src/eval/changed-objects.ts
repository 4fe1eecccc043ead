// Finds what a model wrote by comparing the cluster before and after, so that it works alike for any tools.
import { type Cluster, kubectlOf } from '../cluster/cluster.ts';

/** Controllers rewrite these by themselves. */
const IGNORED_RESOURCES = /^(events|endpoints|endpointslices|leases)\b|\.metrics\.k8s\.io$/;

interface ClusterObject {
  kind: string;
  metadata: {
    name: string;
    uid: string;
    labels?: object;
    annotations?: object;
    deletionTimestamp?: string;
    ownerReferences?: { uid: string }[];
  };
  status?: unknown;
}

/** By each object's UID: what can be written of it, and the `Kind/name` under which a change of it counts. */
export type Snapshot = Map<string, { content: string; countsAs: string }>;

/** A deleted pod counts as a change of its Deployment. */
function topOwnerOf(object: ClusterObject, all: ClusterObject[]): ClusterObject {
  const ownerUid = object.metadata.ownerReferences?.[0]?.uid;
  // An object leaves the search once it is passed, so that owners in a ring end it too.
  const others = all.filter((other) => other !== object);
  const owner = others.find(({ metadata }) => metadata.uid === ownerUid);
  return owner ? topOwnerOf(owner, others) : object;
}

export async function takeSnapshot(cluster: Cluster, namespaces: string[]): Promise<Snapshot> {
  const kubectl = kubectlOf(cluster);
  const listed = await kubectl(['api-resources', '--namespaced', '--verbs=list', '--output=name']);
  const resources = listed.split('\n').filter((name) => name && !IGNORED_RESOURCES.test(name));

  const snapshot: Snapshot = new Map();
  for (const namespace of namespaces) {
    const text = await kubectl(['get', resources.join(','), '--namespace', namespace, '--output=json']);
    const { items } = JSON.parse(text) as { items: ClusterObject[] };
    for (const object of items) {
      const { metadata, status: _status, ...body } = object;
      if (metadata.deletionTimestamp) continue;
      const owner = topOwnerOf(object, items);
      const content = JSON.stringify([body, metadata.labels, metadata.annotations]);
      snapshot.set(metadata.uid, { content, countsAs: `${owner.kind}/${owner.metadata.name}` });
    }
  }
  return snapshot;
}

/** The objects that were made, changed or deleted, each as `Kind/name`. */
export function changedObjects(before: Snapshot, after: Snapshot): string[] {
  const all = [...before, ...after];
  const changed = all.filter(([uid]) => before.get(uid)?.content !== after.get(uid)?.content);
  return [...new Set(changed.map(([, { countsAs }]) => countsAs))].sort();
}

import { RefusedError } from '@bowline/kit';
import { DEFINITIONS } from '../api/builtin.ts';
import { fullNameOf } from '../api/resource.ts';
import type { Cluster } from '../clusters/cluster.ts';
import { fieldAt, fieldOf } from '../objects/json.ts';
import type { Step } from './step.ts';
import type { Subject } from './write.ts';

/** A workload's own count, and the bounds of an autoscaler: Kubernetes' and KEDA's. */
const COUNTS = ['replicas', 'minReplicas', 'maxReplicas', 'minReplicaCount', 'maxReplicaCount'].map((key) => [
  'spec',
  key,
]);

/** A custom kind says in its definition which field its scale stands for. */
async function customCounts(cluster: Cluster, { resource, subresource }: Subject): Promise<string[][]> {
  if (subresource || !resource.group.includes('.')) return [];
  const served = (await cluster.catalogue()).find(fullNameOf(resource));
  if (!served?.subresources.includes('scale')) return [];
  const definition = await cluster.beyondScope().find({ resource: DEFINITIONS, name: fullNameOf(resource) });
  const versions = fieldAt(definition, 'spec', 'versions');
  return (Array.isArray(versions) ? versions : [])
    .filter((version) => fieldOf(version, 'name') === resource.version)
    .map((version) =>
      String(fieldAt(version, 'subresources', 'scale', 'specReplicasPath'))
        .split('.')
        .slice(1),
    );
}

/** Judges the result, so that it does not matter by which action a count is set. */
export async function requireWithinCap(cluster: Cluster, { intent, before, after }: Step): Promise<void> {
  const cap = cluster.config.scope.scale_replica_cap;
  if (cap === undefined || !after) return;
  for (const path of [...COUNTS, ...(await customCounts(cluster, intent.subject))]) {
    const count = fieldAt(after, ...path);
    if (count === fieldAt(before, ...path) || !(Number(count) > cap)) continue;
    throw new RefusedError(
      `Refused: ${path.join('.')} would be ${Number(count)}, and k8s.scope.scale_replica_cap is ${cap}.`,
    );
  }
}

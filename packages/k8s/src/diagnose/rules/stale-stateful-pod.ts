import { isA, STATEFUL_SETS, type Pod } from '../../api/builtin.ts';
import { conditionOf } from '../../objects/object.ts';
import { refOf, type Cause } from '../finding.ts';
import { fixOf } from '../fixes.ts';
import { workloadOf } from '../links/owners.ts';
import type { Snapshot } from '../snapshot.ts';

/** A StatefulSet waits for a broken pod to get ready, even after the template that broke it has been put right. */
export function staleStatefulPod(pod: Pod, snapshot: Snapshot): Cause | undefined {
  const set = workloadOf(pod, snapshot);
  if (!set || !isA(STATEFUL_SETS, set) || conditionOf(pod, 'Ready')?.status === 'True') return undefined;
  const { updateRevision, currentRevision } = set.status ?? {};
  const revision = pod.metadata.labels?.['controller-revision-hash'];
  if (!revision || !updateRevision || revision === updateRevision || revision === currentRevision) return undefined;
  return {
    rule: 'stale-stateful-pod',
    cause: `its rollout waits for pod ${pod.metadata.name}, which is not ready and is of a revision that has been given up`,
    evidence: [`The pod is of ${revision}; the template is now ${updateRevision}.`],
    fix: {
      ...fixOf('Delete the pod, so that it is made anew', 'delete', pod),
      wait: { ...refOf(set), for: 'rollout' },
    },
  };
}

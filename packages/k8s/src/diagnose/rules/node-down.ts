import { ageOf } from '@bowline/kit';
import type { Node, Pod } from '../../objects/kinds.ts';
import { conditionOf, formatCondition } from '../../objects/object.ts';
import { refOf } from '../../objects/object-ref.ts';
import type { Cause } from '../finding.ts';
import { nodeOf } from '../facts/nodes.ts';
import { MINUTE, type Snapshot } from '../snapshot.ts';

/** An autoscaler is taking the node away. */
const LEAVING = /^ToBeDeletedByClusterAutoscaler$|^karpenter\.sh\/disrupt/;

export function nodeDown(node: Node, snapshot: Snapshot): Cause | undefined {
  const ready = conditionOf(node, 'Ready');
  if (!ready || ready.status === 'True') return undefined;
  const isJoining =
    snapshot.isRecent(node.metadata.creationTimestamp, 5 * MINUTE) &&
    snapshot.isRecent(ready.lastTransitionTime, 5 * MINUTE) &&
    /not initialized|not have completed|not ready: NetworkReady/.test(ready.message ?? '');
  const isLeaving = node.metadata.deletionTimestamp ?? node.spec?.taints?.some(({ key }) => LEAVING.test(key));
  if (isJoining || (isLeaving && snapshot.isRecent(ready.lastTransitionTime, 10 * MINUTE))) return undefined;
  const isSilent = ready.status === 'Unknown';
  const since = ready.lastTransitionTime ? ` for ${ageOf(ready.lastTransitionTime, snapshot.now)}` : '';
  const firstStep = isSilent
    ? 'See whether the machine is up and can reach the API server.'
    : 'Read the log of its kubelet.';
  return {
    rule: 'node-down',
    severity: 'critical',
    object: refOf(node),
    cause: isSilent ? `is not ready: its kubelet has been silent${since}` : `has been not ready${since}`,
    evidence: [formatCondition(ready)],
    next: `${firstStep} If you have ssh_diagnose, run it on the machine: it checks the kubelet and its runtime.`,
  };
}

export function podOnDownNode(pod: Pod, snapshot: Snapshot): Cause | undefined {
  const isNodeUp = snapshot.suspects()?.downNodes?.has(pod.spec?.nodeName ?? '') === false;
  const node = isNodeUp || pod.status?.phase === 'Failed' ? undefined : nodeOf(pod, snapshot);
  return node ? nodeDown(node, snapshot) : undefined;
}

import { ageOf, listSome } from '@bowline/kit';
import { isA, NAMESPACES, PODS } from '../../objects/kinds.ts';
import { conditionsOf, formatCondition, type KubeObject } from '../../objects/object.ts';
import { refOf } from '../../objects/object-ref.ts';
import type { Cause } from '../finding.ts';
import { MINUTE, type Snapshot } from '../snapshot.ts';

/** A pod's deletionTimestamp already lies at the end of its grace period. */
export function stuckDeleting(object: KubeObject, snapshot: Snapshot): Cause | undefined {
  const { deletionTimestamp, finalizers = [] } = object.metadata;
  if (!deletionTimestamp) return undefined;
  const isAskedAbout = snapshot.isNamed(object) && finalizers.length > 0;
  if (!isAskedAbout && !snapshot.hasLasted(deletionTimestamp, 5 * MINUTE)) return undefined;
  const leftovers = isA(NAMESPACES, object) ? conditionsOf(object).filter(({ status }) => status === 'True') : [];
  const holder = isA(PODS, object) ? `node ${object.spec?.nodeName}, which has not stopped it` : 'what is left in it';
  const isInUse = finalizers.some((finalizer) => /^kubernetes\.io\/pvc?-protection$/.test(finalizer));
  const heldBy = finalizers.length > 0 ? `the finalizer ${listSome(finalizers)}` : holder;
  return {
    rule: 'stuck-deleting',
    severity: 'warning',
    object: refOf(object),
    cause: `has been terminating for ${ageOf(deletionTimestamp, snapshot.now)}, held by ${heldBy}`,
    evidence: leftovers.map(formatCondition),
    next: isInUse
      ? 'It is still in use, and goes when its user does.'
      : 'Look at the controller that should finish it. Removing a finalizer by hand skips its clean-up.',
  };
}

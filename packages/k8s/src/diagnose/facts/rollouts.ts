// Whether a fault came with a rollout, and whether going back would end it.
import { CONTROLLER_REVISIONS, DEPLOYMENTS, isA, PODS, REPLICA_SETS, STATEFUL_SETS } from '../../objects/kinds.ts';
import { diffFields, formatFieldPath, type FieldChange } from '../../objects/field-changes.ts';
import { REVISION } from '../../objects/content.ts';
import { fieldAt } from '../../objects/json.ts';
import { conditionOf, type KubeObject } from '../../objects/object.ts';
import { parseQuantity } from '../../objects/quantity.ts';
import { countsOf, workloadOf } from '../../relations/owners.ts';
import { revisionsAmong, type Revision } from '../../cluster/workloads/revisions.ts';
import { RESTARTED_AT, rolloutOf, type Workload } from '../../objects/workloads/rollout.ts';
import { HOUR, MINUTE, type Snapshot } from '../snapshot.ts';

export interface LastRollout {
  workload: Workload;
  from: Revision;
  to: Revision;
  changes: FieldChange[];
  /** Nothing but the time of a restart was changed. */
  isRestart: boolean;
  /** `to` is an older revision that was brought back, so its `createdAt` does not date this rollout. */
  isRollback: boolean;
  /** Whether the evidence says that `from` works and `to` does not. */
  isToBlame: boolean;
}

/** The strategy Recreate stops the old pods before it makes the new revision. */
function stoppingMs({ spec }: Workload): number {
  if (fieldAt(spec, 'strategy', 'type') !== 'Recreate') return 0;
  return ((spec?.template.spec?.terminationGracePeriodSeconds ?? 30) + 30) * 1000;
}

/** Whether the workload's state shows that it has not worked since this revision came, however long ago that was. */
function hasFailedSince(workload: Workload, { createdAt }: Revision): boolean {
  if (isA(STATEFUL_SETS, workload)) {
    const { type, rollingUpdate } = workload.spec?.updateStrategy ?? {};
    const isHeld = type === 'OnDelete' || Boolean(rollingUpdate?.partition);
    return !isHeld && workload.status?.currentRevision !== workload.status?.updateRevision;
  }
  const available = conditionOf(workload, 'Available');
  const downAfterMs = Date.parse(available?.lastTransitionTime ?? '') - Date.parse(createdAt ?? '');
  return rolloutOf(workload).state === 'failed' || (available?.status === 'False' && downAfterMs < 10 * MINUTE * 1000);
}

function belongsTo({ metadata: { labels = {} } }: KubeObject, { podLabel }: Revision): boolean {
  const [key = '', value] = podLabel.split('=');
  return labels[key] === value;
}

/** More memory breaks no running container, so going back to less mends none. A pod may find no node, though. */
function onlyRaisesMemoryLimit(changes: readonly FieldChange[]): boolean {
  return changes.every(
    ({ path, before, after }) =>
      formatFieldPath(path).endsWith('.resources.limits.memory') &&
      typeof before === 'string' &&
      typeof after === 'string' &&
      parseQuantity(after) > parseQuantity(before),
  );
}

/** The rollout that brought this pod, or that this workload is in, if it is unfinished or lies within a day. */
export function lastRolloutOf(subject: KubeObject, snapshot: Snapshot): LastRollout | undefined {
  const workload = workloadOf(subject, snapshot);
  if (!workload || workload.metadata.generation === 1 || workload.metadata.annotations?.[REVISION] === '1')
    return undefined;
  const isDeployment = isA(DEPLOYMENTS, workload);
  const narrowing = { labels: workload.spec?.selector };
  const holders = snapshot.list<KubeObject>(
    isDeployment ? REPLICA_SETS : CONTROLLER_REVISIONS,
    workload.metadata.namespace,
    narrowing,
  );
  const holderOf = (revision: Revision) => holders?.find(({ metadata }) => metadata.name === revision.name);
  const readyOf = (revision: Revision): number => Number(fieldAt(holderOf(revision), 'status', 'readyReplicas') ?? 0);

  const revisions = revisionsAmong(workload, holders ?? []);
  const to = revisions.pop();
  const serving = revisions.findLast((revision) => readyOf(revision) > 0);
  const from = serving ?? revisions.at(-1);
  if (!to || !from || (isA(PODS, subject) && !belongsTo(subject, to))) return undefined;
  const hasNeverWorked = hasFailedSince(workload, to);
  if (!serving && !hasNeverWorked && !snapshot.isRecent(to.createdAt, 24 * HOUR)) return undefined;
  const changes = diffFields(from.template, to.template);
  const isRestart = changes.every(({ path }) => path.includes(RESTARTED_AT));

  // If no old pod is serving, the new revision is blamed only if it fails as a whole, and is recent or has never
  // worked. It is not blamed if it is an older revision brought back: then somebody has rolled back from `from`.
  const isRollback = Date.parse(to.createdAt ?? '') < Date.parse(from.createdAt ?? '');
  const failsWhole = countsOf(workload).ready === 0 || (!isDeployment && rolloutOf(workload).state !== 'complete');
  const available = conditionOf(workload, 'Available');
  const wasDownBefore =
    available?.status === 'False' &&
    Date.parse(available.lastTransitionTime ?? '') < Date.parse(to.createdAt ?? '') - stoppingMs(workload);
  const isSuspect =
    !isRollback && !wasDownBefore && failsWhole && (hasNeverWorked || snapshot.isRecent(to.createdAt, HOUR));
  const hasRun = isA(PODS, subject) && fieldAt(subject, 'status', 'phase') === 'Running';
  const isHarmless = isRestart || (hasRun && onlyRaisesMemoryLimit(changes));
  return {
    workload,
    from,
    to,
    changes,
    isRestart,
    isRollback,
    isToBlame: !isHarmless && (serving !== undefined || isSuspect),
  };
}

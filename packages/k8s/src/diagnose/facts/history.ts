// What `k8s.history` remembers of an object, for the rules that blame an edit or a deletion.
import { formatTime } from '@bowline/kit';
import { diffFields } from '../../objects/field-changes.ts';
import { isBack } from '../../objects/history/put-back.ts';
import { subjectOf, type RememberedChange } from '../../objects/history/remembered-change.ts';
import { fieldOf } from '../../objects/json.ts';
import { keyOf } from '../../objects/object-ref.ts';
import { lookUpBy } from '../../relations/look-up.ts';
import type { ObjectRef, PastChange } from '../finding.ts';
import type { Snapshot } from '../snapshot.ts';

/** Of one object. A program that writes all the time must not slow the diagnosis down. */
const MOST_CHANGES = 50;

const bySubject = lookUpBy<RememberedChange>((change) => [keyOf(subjectOf(change))]);

/** In milliseconds, and rounded down as Kubernetes' own times are: the earliest at which it can have happened. */
export function earliestTimeOf({ writtenAt, notBefore, seenAt }: RememberedChange): number {
  return Math.floor((writtenAt ?? notBefore ?? seenAt) / 1000) * 1000;
}

/** "at 2025-01-31T09:00:00Z by kubectl-patch", or "between … and …" for a change that was found after a gap. */
export function formatWhen(change: RememberedChange): string {
  const { notBefore, seenAt, by } = change;
  const when =
    notBefore === undefined
      ? `at ${formatTime(earliestTimeOf(change))}`
      : `between ${formatTime(notBefore)} and ${formatTime(seenAt)}`;
  return by ? `${when} by ${by}` : when;
}

/** People often edit a ConfigMap by deleting it and creating it again. That counts as one edit of its data. */
function withReplacementsAsEdits(changes: readonly RememberedChange[]): RememberedChange[] {
  return changes.flatMap((change, index) => {
    if (change.resource.kind !== 'ConfigMap') return change;
    if (change.verb === 'delete' && changes[index - 1]?.verb === 'create') return [];
    const deleted = changes[index + 1];
    if (change.verb !== 'create' || deleted?.verb !== 'delete') return change;
    const fields = diffFields(fieldOf(deleted.object, 'data'), fieldOf(change.object, 'data'), ['data']);
    const isTooLarge = change.isTooLarge ?? deleted.isTooLarge;
    return { ...change, verb: 'edit', fields, object: undefined, isTooLarge };
  });
}

/** Newest first. Empty if there is no history, or it is not loaded yet. */
export function pastChangesOf(object: ObjectRef, snapshot: Snapshot): PastChange[] {
  const stored = bySubject(snapshot.remembered(object.namespace), keyOf(object));
  const changes = withReplacementsAsEdits(stored.slice(0, MOST_CHANGES));
  return changes.map((change, index) => ({ change, later: changes.slice(0, index) }));
}

/** Those of the object that has this name now. */
export function pastEditsOf(object: ObjectRef, snapshot: Snapshot): PastChange[] {
  const isEdit = ({ verb }: RememberedChange): boolean => verb === 'edit';
  return pastChangesOf(object, snapshot).filter(({ change, later }) => isEdit(change) && later.every(isEdit));
}

/** Set if the last that is known of it is its deletion, and it is still not there. */
export function deletionOf(object: ObjectRef, snapshot: Snapshot): PastChange | undefined {
  const [last] = pastChangesOf(object, snapshot);
  if (last?.change.verb !== 'delete') return undefined;
  return snapshot.find(last.change.resource, object.namespace, object.name) === null ? last : undefined;
}

/** Whether Bowline made it to put an earlier edit back. To blame it would be to offer the fault as a fix. */
export function isOwnPutBack({ change }: PastChange, all: readonly PastChange[]): boolean {
  const isEarlier = ({ later }: PastChange): boolean => later.includes(change);
  return change.by === 'bowline' && all.some((past) => isEarlier(past) && isBack(past.change, [change]));
}

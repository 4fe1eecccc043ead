// A change that came shortly before the errors: to the workload that logs them, or to one that it calls.
import { formatTime, listSome } from '@bowline/kit';
import { specEditsOf } from '../../../objects/edits.ts';
import { formatFieldPath } from '../../../objects/field-changes.ts';
import { isBack } from '../../../objects/history/put-back.ts';
import { pathsOf } from '../../../objects/history/remembered-change.ts';
import type { Pod, Service } from '../../../objects/kinds.ts';
import { topOwnerOf, workloadOf } from '../../../relations/owners.ts';
import type { Observation } from '../../cause-groups.ts';
import { earliestTimeOf, formatWhen, isOwnPutBack, pastEditsOf } from '../../facts/history.ts';
import { lastRolloutOf } from '../../facts/rollouts.ts';
import { keyOf, refOf } from '../../../objects/object-ref.ts';
import type { Cause } from '../../finding.ts';
import { rollbackFix, rolloutFix } from '../../fixes.ts';
import { HOUR, type Snapshot } from '../../snapshot.ts';
import { allConfigEditsOf, type ConfigEdit } from '../config-edits.ts';
import type { LoggedError } from '../logged-errors.ts';
import { beganAfter } from '../onset.ts';
import { startOf } from '../../../objects/workloads/ready.ts';

const NO_EARLIER_LOG =
  'The logs of the pods from before that are gone, so it is not known whether these errors are new.';
const PUT_BACK = 'Put the old value back. The cluster does not keep it, so take it from where the object is defined.';

/** The kubelet renews a mounted file at its next round, which by default comes within 90 seconds. */
const RENEWAL_SECONDS = 120;

/** What would be reported if this change were to blame. */
export interface Change extends Observation {
  time: number;
  /** When it reached the pods, if that was later. */
  effectiveAt?: number;
}

function rolloutOf(pod: Pod, hasConfigChanged: boolean, snapshot: Snapshot): Change[] {
  const rollout = lastRolloutOf(pod, snapshot);
  if (!rollout || rollout.isRestart) return [];
  const { workload, to, changes } = rollout;
  // A checksum in an annotation only makes the pods read an edit, and a rollback would leave that edit in place.
  if (hasConfigChanged && changes.every(({ path }) => path[1] === 'annotations')) return [];
  const time = Date.parse(to.createdAt ?? '');
  // An older revision that was brought back has no date, and somebody has just rolled back from the other one.
  if (rollout.isRollback) return [];
  const cause = {
    rule: 'errors-after-rollout',
    cause: `the errors follow the rollout of ${workload.metadata.name} to revision ${to.number} at ${formatTime(time)}`,
    mayBeRollout: true,
    fix: rollbackFix(rollout),
    next: 'Compare the two revisions.',
  };
  return [{ subject: pod, cause, time }];
}

/** The edit that caused the errors has been written over, and the pods have not got the new value. */
function stillHasBadValue(bad: ConfigEdit, mending: ConfigEdit, pod: Pod, snapshot: Snapshot): Cause {
  const { object, isReadOnce, isAfterStart } = bad;
  const title = `${object.kind} ${object.metadata.name}`;
  const story = `the errors follow a change to ${title} (${bad.description}), which has been ${isPutBack(bad) ? 'put back' : 'changed again'} since`;
  // It took up the bad value while it ran, so it does read the file again.
  const willRead = !isReadOnce && isAfterStart && snapshot.now - mending.time < RENEWAL_SECONDS * 1000;
  const state = willRead
    ? 'the kubelet takes a minute or two to renew the mounted file'
    : `its pods ${isReadOnce ? 'read the value only when they start' : 'may not have read the mounted file again'}`;
  return {
    rule: 'stale-value',
    detail: keyOf(refOf(object)),
    cause: `${story}, but ${state}`,
    fix: willRead ? undefined : rolloutFix(`Restart it, to read ${title} again`, 'restart', workloadOf(pod, snapshot)),
    mayQuoteOldSecret: object.kind === 'Secret',
    next: willRead ? 'Wait for that, or restart it.' : 'Replace its pods.',
  };
}

const isPutBack = ({ past }: ConfigEdit): boolean => past !== undefined && isBack(past.change, past.later);

function configChangesOf(pod: Pod, snapshot: Snapshot): Change[] {
  const owner = topOwnerOf(pod, snapshot);
  const hasArrived = ({ isAfterStart, isReadOnce }: ConfigEdit): boolean => !isAfterStart || !isReadOnce;
  const isNew = ({ time, startedAt }: ConfigEdit): boolean =>
    time >= Date.parse(owner.metadata.creationTimestamp ?? '') && startedAt - time < 24 * HOUR * 1000;
  const edits = allConfigEditsOf(pod, snapshot);
  return edits.flatMap((edit, index) => {
    if (!hasArrived(edit) || !isNew(edit) || edit.isOwnPutBack) return [];
    const { object, time, startedAt, description, isReadOnce, past } = edit;
    const change = { subject: pod, time, effectiveAt: Math.max(time, startedAt) };
    const writesOver = (later: ConfigEdit): boolean =>
      later.object === object && edit.keys.every((key) => later.keys.includes(key));
    const overwriting = edits.slice(0, index).filter(writesOver);
    if (overwriting.some(({ isAfterStart }) => !isAfterStart)) return [];
    const [mending] = overwriting;
    if (mending && (isReadOnce || isPutBack(edit)))
      return { ...change, cause: stillHasBadValue(edit, mending, pod, snapshot) };

    const cause = {
      rule: 'errors-after-edit',
      object: refOf(object),
      cause: `the errors follow a change to ${object.kind} ${object.metadata.name}, which ${owner.metadata.name} reads: ${description}`,
      edit: past && { ...past, delaySeconds: isReadOnce ? undefined : RENEWAL_SECONDS + 30 },
      next: PUT_BACK,
    };
    return { ...change, cause };
  });
}

/** Its last rollout, and the edits that have reached it. */
export function changesToPod(pod: Pod, snapshot: Snapshot): Change[] {
  const edits = configChangesOf(pod, snapshot);
  return [...rolloutOf(pod, edits.length > 0, snapshot), ...edits];
}

export function changesToService(service: Service, snapshot: Snapshot): Change[] {
  const blame = (when: string): Cause => ({
    rule: 'errors-after-edit',
    cause: `the errors follow a change to Service ${service.metadata.name} ${when}`,
    next: PUT_BACK,
  });
  const all = pastEditsOf(refOf(service), snapshot);
  const remembered = all.flatMap((past) => {
    const { change, later } = past;
    const paths = pathsOf(change).filter(([top]) => top === 'spec');
    if (paths.length === 0 || isBack(change, later) || isOwnPutBack(past, all)) return [];
    const cause = blame(`${formatWhen(change)}, in ${listSome(paths.map(formatFieldPath), 4)}`);
    return { subject: service, cause: { ...cause, edit: past }, time: earliestTimeOf(change) };
  });
  const others = specEditsOf(service).flatMap(({ fields, manager, time: written }) => {
    const time = Date.parse(written);
    if (all.some(({ change }) => change.writtenAt === time)) return [];
    return {
      subject: service,
      cause: blame(`at ${formatTime(time)} by ${manager}, among ${listSome(fields, 4)}`),
      time,
    };
  });
  return [...remembered, ...others];
}

/** Of the changes after which the error began, the last. The others are its evidence. */
export function changeBefore(error: LoggedError, changes: readonly Change[], snapshot: Snapshot): Change | undefined {
  const newestFirst = changes.toSorted((a, b) => b.time - a.time);
  const [last, ...earlier] = newestFirst.filter(({ time, effectiveAt = time }) =>
    beganAfter(error, effectiveAt, snapshot),
  );
  if (!last) return undefined;
  const evidence = earlier.slice(0, 2).map(({ cause }) => `Another suspect: ${cause.cause}`);
  if (startOf(error.pod, error.container) >= last.time) evidence.push(NO_EARLIER_LOG);
  return { ...last, cause: { ...last.cause, evidence } };
}

// A workload's rollouts and scalings, each with the edit that caused it, and then the edits that caused neither.
import { isReplicas, pathEditsOf, scalerOf, type PathEdit } from '../../objects/edits.ts';
import type { FieldPath } from '../../objects/field-changes.ts';
import { DEPLOYMENTS, isA, STATEFUL_SETS } from '../../objects/kinds.ts';
import type { KubeObject } from '../../objects/object.ts';
import { refOf } from '../../objects/object-ref.ts';
import { formatTime, isNear, REACTION_SECONDS, secondsOf, type Change } from './change.ts';
import type { Occurrence } from './events.ts';
import { isChangeCause } from './object-changes.ts';
import {
  isInTemplate,
  rolloutsOfControllerRevisions,
  rolloutsOfReplicaSets,
  type Holder,
  type Rollout,
} from './rollouts.ts';
import { deploymentScalings, stepsOf, type Scaling } from './scaling.ts';
import { statefulSetScalings } from './stateful-set-scaling.ts';

/** More of an autoscaler's steps than this become one line. */
const MOST_AUTOSCALINGS = 3;

export interface WorkloadHistory {
  workload: KubeObject;
  /** Newest first. The other two lists are oldest first. */
  edits: readonly PathEdit[];
  rollouts: readonly Rollout[];
  scalings: readonly Scaling[];
}

/** From a workload, the holders of its revisions, and its events, oldest first. */
export function historyOf(
  workload: KubeObject,
  holders: readonly Holder[],
  events: readonly Occurrence[],
): WorkloadHistory {
  const edits = pathEditsOf(workload);
  if (!isA(DEPLOYMENTS, workload)) {
    const rollouts = rolloutsOfControllerRevisions(holders);
    const scalings = isA(STATEFUL_SETS, workload) ? statefulSetScalings(workload, rollouts, events) : [];
    return { workload, edits, rollouts, scalings };
  }
  const steps = events.flatMap(stepsOf);
  const startsOf = ({ name }: Holder): number[] =>
    steps.filter(({ replicaSet, isUp, from }) => replicaSet === name && isUp && !from).map(({ time }) => time);
  const stopsOf = ({ name }: Holder): number[] =>
    steps.filter(({ replicaSet, to }) => replicaSet === name && to === 0).map(({ time }) => time);
  const isRecreated = workload.spec?.strategy?.type === 'Recreate';
  const rollouts = rolloutsOfReplicaSets(holders, { edits, startsOf, stopsOf: isRecreated ? stopsOf : undefined });
  const editTimes = edits.map(({ time }) => secondsOf(time));
  return { workload, edits, rollouts, scalings: deploymentScalings(rollouts, steps, editTimes) };
}

const isSelector = ([top, field]: FieldPath): boolean => top === 'spec' && field === 'selector';

/** The edit of such a field that a controller would have acted on at this time. */
function causeAt(
  time: number,
  edits: readonly PathEdit[],
  isField: (path: FieldPath) => boolean,
): PathEdit | undefined {
  return edits.find((edit) => {
    const delay = time - secondsOf(edit.time);
    return !edit.isCreation && delay >= 0 && delay <= REACTION_SECONDS && edit.paths.some(isField);
  });
}

/** Pairs effects with their edits. An edit keeps only the time of its last write, so it explains one effect. */
function causesOf<Effect extends { time: number }>(
  effects: readonly Effect[],
  edits: readonly PathEdit[],
  isField: (path: FieldPath) => boolean,
): Map<Effect, PathEdit> {
  const causes = new Map<Effect, PathEdit>();
  let unused = edits;
  for (const effect of effects) {
    const edit = causeAt(effect.time, unused, isField);
    if (!edit) continue;
    causes.set(effect, edit);
    unused = unused.filter((other) => other !== edit);
  }
  return causes;
}

function describeRollout({ holder, number, isRollback }: Rollout): string {
  if (!isRollback) return number === undefined ? 'rolled out a new revision' : `rolled out revision ${number}`;
  const former = holder.formerNumbers.findLast((each) => each < (number ?? 0));
  return `rolled back to ${former ? `revision ${former}` : 'an earlier revision'}, as revision ${number}`;
}

function describeScaling({ from, to, note }: Scaling): string {
  const sizes = `${from === undefined ? '' : ` from ${from}`}${to === undefined ? '' : ` to ${to}`}`;
  return `scaled${sizes}${note ? ` (${note})` : ''}`;
}

/** An autoscaler at work would crowd out all else. */
function foldAutoscalings(scalings: readonly Scaling[]): readonly Scaling[] {
  const automatic = scalings.filter(({ autoscaler }) => autoscaler);
  const [first] = automatic;
  const last = automatic.at(-1);
  if (!first || !last || automatic.length <= MOST_AUTOSCALINGS) return scalings;
  const sizes = automatic.map(({ to = 0 }) => to);
  const range = `between ${Math.min(...sizes)} and ${Math.max(...sizes)}`;
  const note = `the last of ${automatic.length} or more steps since ${formatTime(first.time)}, ${range}`;
  return scalings.flatMap((each) => (each === last ? [{ ...last, note }] : each.autoscaler ? [] : [each]));
}

function scalerName(workload: KubeObject): string | undefined {
  const manager = scalerOf(workload);
  if (manager === 'kubectl') return 'kubectl scale';
  // The only part of it that scales workloads.
  return manager === 'kube-controller-manager' ? 'an autoscaler' : manager;
}

/**
 * The rollouts and scalings within the period, and what remains of the edits. `diffOf` gives the reader of the
 * difference between two revisions.
 */
export function explainWorkload(
  { workload, edits, rollouts, scalings }: WorkloadHistory,
  period: { since: number; until: number },
  diffOf: (before: Holder | undefined, after: Holder) => Change['readDetails'],
): { changes: Change[]; otherEdits: PathEdit[] } {
  const subject = refOf(workload);
  const [first] = rollouts;
  const isCreation =
    first && (first.number === 1 || isNear(first.time, secondsOf(workload.metadata.creationTimestamp)));
  const later = rollouts.slice(isCreation ? 1 : 0);
  const rolloutCauses = causesOf(later, edits, isInTemplate);
  const scalingCauses = causesOf(scalings, edits, isReplicas);

  const rolloutChanges = later.map((rollout): Change => {
    const { holder, time, isRough } = rollout;
    const before = rollouts[rollouts.indexOf(rollout) - 1]?.holder;
    // The annotation stays on the workload, and is copied to each new revision until someone changes it.
    const hasOwnCause = !rollout.isRollback && holder.cause !== before?.cause;
    return {
      ...subject,
      time,
      isRough,
      type: 'rollout',
      what: describeRollout(rollout),
      by: rolloutCauses.get(rollout)?.manager,
      cause: hasOwnCause ? holder.cause : undefined,
      readDetails: diffOf(before, holder),
    };
  });

  const scalerOfScaling = (scaling: Scaling): string | undefined => {
    if (scaling.autoscaler) return `the autoscaler ${scaling.autoscaler}`;
    return scalingCauses.get(scaling)?.manager ?? (scaling === scalings.at(-1) ? scalerName(workload) : undefined);
  };
  const inPeriod = scalings.filter(({ time }) => time >= period.since && time <= period.until);
  const scalingChanges = foldAutoscalings(inPeriod).map((scaling): Change => ({
    ...subject,
    time: scaling.time,
    type: 'scaling',
    what: describeScaling(scaling),
    by: scalerOfScaling(scaling),
  }));

  const causedRollout = new Set(rolloutCauses.values());
  const causedScaling = new Set(scalingCauses.values());
  const isCauseShown = rolloutChanges.at(-1)?.cause !== undefined;
  const otherEdits = edits.flatMap((edit) => {
    const isExplained = causedRollout.has(edit) || causedScaling.has(edit);
    // Whoever owns the selector applies the whole manifest, so the rest of its fields say nothing.
    if (edit.isCreation || (isExplained && edit.paths.some(isSelector))) return [];
    const isTold = (path: FieldPath): boolean =>
      (isExplained && (isInTemplate(path) || isReplicas(path))) || (isCauseShown && isChangeCause(path));
    const paths = edit.paths.filter((path) => !isTold(path));
    return paths.length > 0 ? [{ ...edit, paths }] : [];
  });
  return { changes: [...scalingChanges.reverse(), ...rolloutChanges.reverse()], otherEdits };
}

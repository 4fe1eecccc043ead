// Adds to a finding the edit or deletion behind it: the old value, and the fix that puts it back.
import { formatTime, type FindingEdit, type Redactor } from '@bowline/kit';
import { isBack, putBackOf } from '../objects/history/put-back.ts';
import { diffOf, subjectOf } from '../objects/history/remembered-change.ts';
import { formatFieldPath } from '../objects/field-changes.ts';
import { CONFIG_MAPS } from '../objects/kinds.ts';
import { refOf } from '../objects/object-ref.ts';
import { workloadOf } from '../relations/owners.ts';
import type { Observation } from './cause-groups.ts';
import { deletionOf, earliestTimeOf, isOwnPutBack, pastEditsOf } from './facts/history.ts';
import type { Fix, ObjectRef, PastChange } from './finding.ts';
import { HOUR, type Snapshot } from './snapshot.ts';

/** The rules on state that find a fault in these fields of their object, whose last edit is then behind it. */
const FIELDS_BY_RULE: Readonly<Record<string, RegExp>> = {
  'selector-matches-nothing': /^spec\.selector/,
  'selector-catches-stranger': /^spec\.selector/,
  'target-port': /^spec\.ports/,
  'wrong-port': /^spec\.ports/,
  'wrong-protocol': /^spec\.ports/,
  'listens-on-other-port': /^spec\.ports/,
  'unknown-host': /^spec\.externalName/,
  'route-port': /^spec\.(?:rules|defaultBackend)/,
  'network-policy': /^spec/,
  forbidden: /^(?:rules|subjects)/,
};

/** Their fix would let more through, which is for a person to choose from the list of changes. */
const NEVER_OFFERED = new Set(['network-policy', 'forbidden']);

export interface RememberedCause {
  edit: FindingEdit;
  fix: Fix | undefined;
  /** Why there is no fix. */
  note: string | undefined;
}

function editBehind({ cause }: Observation, object: ObjectRef, snapshot: Snapshot): PastChange | undefined {
  const isMissingKey = cause.rule === 'missing-key';
  if (cause.rule.startsWith('missing-') && !isMissingKey) return deletionOf(object, snapshot);
  const faulty = FIELDS_BY_RULE[cause.rule];
  if (!faulty && !isMissingKey) return undefined;
  const edits = pastEditsOf(object, snapshot);
  const last = edits.find(({ change }) =>
    change.fields.some(({ path }) => (faulty ? faulty.test(formatFieldPath(path)) : path[1] === cause.detail)),
  );
  if (!last || isBack(last.change, last.later) || isOwnPutBack(last, edits)) return undefined;
  return snapshot.now - last.change.seenAt < 24 * HOUR * 1000 ? last : undefined;
}

/** `object` is the finding's. Undefined if the history has nothing on it. */
export function rememberedCause(
  main: Observation,
  object: ObjectRef,
  snapshot: Snapshot,
  redactor: Redactor,
): RememberedCause | undefined {
  const past = main.cause.edit ?? editBehind(main, object, snapshot);
  if (!past) return undefined;
  const { change, later, delaySeconds } = past;
  const time = formatTime(change.notBefore === undefined ? earliestTimeOf(change) : change.seenAt);
  const edit = { id: change.id, object: subjectOf(change), time, by: change.by, diff: diffOf(change, redactor) };
  if (NEVER_OFFERED.has(main.cause.rule)) return { edit, fix: undefined, note: undefined };

  const { fix, whyNot } = putBackOf(change, later, redactor);
  // It is the workload that has to recover. If its pods keep the bad value, the next diagnosis offers a restart.
  const workload = change.resource.kind === CONFIG_MAPS.kind ? workloadOf(main.subject, snapshot) : undefined;
  const wait = workload && { ...refOf(workload), for: 'rollout' };
  return {
    edit,
    fix: fix && { ...fix, wait, delay_seconds: delaySeconds },
    note: whyNot && `Bowline cannot put it back. ${whyNot}`,
  };
}

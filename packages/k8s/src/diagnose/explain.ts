// Turns a group of observations into a finding: adds the log, the rollout, the manager and the fixes, and redacts it
// all.
import { createHash } from 'node:crypto';
import { oneLine, REDACTED, shorten, type FindingAlert, type Redactor } from '@bowline/kit';
import { CONFIG_MAPS, isA, JOBS, PODS } from '../objects/kinds.ts';
import { changeLines } from '../objects/diff-lines.ts';
import { survivesMasking } from '../objects/history/put-back.ts';
import { controllerOf, formatCondition } from '../objects/object.ts';
import { countsOf, ownersOf, topOwnerOf, workloadOf } from '../relations/owners.ts';
import { managerOf } from '../objects/workloads/managers.ts';
import { oldestFirst, type CauseGroup, type Observation } from './cause-groups.ts';
import { decisiveLines } from './decisive-lines.ts';
import { keyOf, refOf } from '../objects/object-ref.ts';
import { distinct, SEVERITIES, type Change, type Finding, type Fix, type Severity } from './finding.ts';
import { rollbackFix } from './fixes.ts';
import { failureOfJob } from './facts/jobs.ts';
import { lastRolloutOf, type LastRollout } from './facts/rollouts.ts';
import { rememberedCause } from './remembered-cause.ts';
import type { Snapshot } from './snapshot.ts';
import { symptomPath } from './symptom-path.ts';

const LONGEST_LINE_BYTES = 400;
const MOST_DIFF_LINES = 12;
const MOST_QUOTED_ERRORS = 6;
const MOST_ALERTS = 8;

function severityOf({ subject, cause }: Observation, snapshot: Snapshot): Severity {
  if (cause.severity) return cause.severity;
  const workload = workloadOf(subject, snapshot);
  return workload && countsOf(workload).ready === 0 ? 'critical' : 'error';
}

/** A pod's output may hold the values of its Secrets, so it is left out until the pod's own redactor is loaded. */
function evidenceOf({ subject, cause }: Observation, snapshot: Snapshot): string[] {
  const reported = (cause.evidence ?? []).filter((line): line is string => Boolean(line));
  if (!isA(PODS, subject)) return reported;
  const [owner] = ownersOf(subject, snapshot);
  const failure = owner && isA(JOBS, owner) ? failureOfJob(owner) : undefined;
  const log = cause.log ? snapshot.log(subject, cause.log.container, cause.log.isOfEndedRun) : undefined;
  const redactor = reported.length > 0 ? snapshot.redactorFor(subject) : undefined;
  return [
    ...(redactor ? reported.map((line) => redactor.redact(line)) : []),
    ...(log?.length === 0 ? ['Its log is empty.'] : decisiveLines(log ?? []).map((line) => `log: ${line}`)),
    ...(failure ? [`Job ${owner?.metadata.name}: ${formatCondition(failure)}`] : []),
  ];
}

function fitDiff(lines: readonly string[]): string[] {
  const shown = lines.slice(0, MOST_DIFF_LINES).map((line) => shorten(line, LONGEST_LINE_BYTES));
  return lines.length > shown.length ? [...shown, `  and ${lines.length - shown.length} more lines`] : shown;
}

function changeOf({ workload, from, to, changes }: LastRollout, redactor: Redactor): Change {
  return {
    workload: refOf(workload),
    from_revision: from.number,
    to_revision: to.number,
    diff: fitDiff(changeLines(changes, from.template, to.template, redactor)),
  };
}

function rollbackOf(rollout: LastRollout | undefined): Fix | undefined {
  return rollout?.isToBlame ? rollbackFix(rollout) : undefined;
}

function managedBy({ subject }: Observation, snapshot: Snapshot): string | undefined {
  const topOwner = topOwnerOf(subject, snapshot);
  const manager = managerOf(topOwner);
  const operator = isA(PODS, topOwner) ? undefined : controllerOf(topOwner);
  return manager ? `${manager.tool} ${manager.unit}` : operator && `${operator.kind} ${operator.name}`;
}

/** Masks each longer word of a quoted line that has more than letters in it, but for times and names with dots. */
function withoutPossiblePasswords(line: string): string {
  const quoteAt = line.indexOf('): ');
  const mayBePassword = (word: string): boolean =>
    /[a-z]/i.test(word) && !/^(?:[a-z.]+|\d{4}-[\d-]{5}T\d\d)$/i.test(word);
  const masked = line
    .slice(quoteAt)
    .replace(/[^\s"'`/:=,;()[\]{}\\]{8,}/g, (word) => (mayBePassword(word) ? REDACTED : word));
  return line.slice(0, quoteAt) + masked;
}

export const tidyLine = (text: string, redactor: Redactor): string =>
  shorten(oneLine(redactor.redact(text)), LONGEST_LINE_BYTES);

function tidyAlert(
  { name, severity, since, summary, runbook_url: runbook }: FindingAlert,
  redactor: Redactor,
): FindingAlert {
  const tidy = (text: string | undefined) => text && tidyLine(text, redactor);
  return {
    name: tidyLine(name, redactor),
    severity: tidy(severity),
    since,
    summary: tidy(summary),
    runbook_url: tidy(runbook),
  };
}

export function explain(group: CauseGroup, snapshot: Snapshot, redactor: Redactor): Finding {
  const { key, object, observations, symptoms, errors, alerts, involved } = group;
  const tidy = (text: string): string => tidyLine(text, redactor);
  // The newest pod represents the others of its workload, since it is of the latest revision or run.
  const byAge = oldestFirst(observations);
  const representatives = distinct(
    byAge,
    ({ subject, cause }) => `${keyOf(refOf(topOwnerOf(subject, snapshot)))} ${JSON.stringify(cause.fix)}`,
  );
  const main =
    representatives.find(({ subject }) => keyOf(refOf(topOwnerOf(subject, snapshot))) === keyOf(object)) ??
    representatives[0] ??
    observations[0];

  const rollouts = representatives.map(({ subject, cause }) =>
    cause.mayBeRollout ? lastRolloutOf(subject, snapshot) : undefined,
  );
  const rollout = rollouts.find((one) => one?.isToBlame) ?? rollouts.find(Boolean);
  const offered = representatives.flatMap(({ cause }, index) => cause.fix ?? rollbackOf(rollouts[index]) ?? []);
  const remembered = rememberedCause(main, object, snapshot, redactor);
  const putBack = remembered?.fix;
  // A ConfigMap's old value is more certain than one that was worked out.
  const isReplaced = (fix: Fix): boolean =>
    putBack?.arguments.kind === CONFIG_MAPS.kind && keyOf(fix.arguments) === keyOf(putBack.arguments);
  const others = offered.filter((fix) => survivesMasking(fix, redactor) && !isReplaced(fix));
  const fixes = distinct(putBack ? [putBack, ...others] : others, (fix) => JSON.stringify(fix.arguments));
  const edit = remembered && { ...remembered.edit, diff: fitDiff(remembered.edit.diff) };
  const notes = remembered?.note ? [remembered.note] : [];
  const severities = new Set([...representatives, ...symptoms].map((observation) => severityOf(observation, snapshot)));
  const consequences = distinct(symptoms, ({ cause }) => cause.rule).map(
    ({ subject, cause }) => `So ${subject.kind} ${subject.metadata.name}: ${cause.cause}`,
  );
  const lines = errors?.lines.slice(0, MOST_QUOTED_ERRORS) ?? [];
  const quoted = main.cause.mayQuoteOldSecret ? lines.map(withoutPossiblePasswords) : lines;
  return {
    id: createHash('sha256').update(key).digest('hex').slice(0, 10),
    rule: main.cause.rule,
    severity: SEVERITIES.find((severity) => severities.has(severity)) ?? 'error',
    object,
    cause: tidy(main.cause.cause),
    affected: [...involved.values()].filter((ref) => keyOf(ref) !== keyOf(object)),
    evidence: [...evidenceOf(main, snapshot), ...quoted, ...consequences, ...notes].map(tidy),
    error_interval: errors && Math.ceil(errors.intervalMs / 1000),
    alerts: alerts?.slice(0, MOST_ALERTS).map((alert) => tidyAlert(alert, redactor)),
    series: main.cause.series,
    change: rollout && changeOf(rollout, redactor),
    edit,
    path: symptomPath(group, main, edit, snapshot),
    managed_by: managedBy(main, snapshot),
    fixes,
    next: fixes.length > 0 ? undefined : main.cause.next,
  };
}

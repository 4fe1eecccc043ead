// Whether a fix has helped. It is called fixed only if both the wait and a complete diagnosis say so.
import {
  oneLine,
  UNEXPLAINED_ALERT,
  type DiagnosisReport,
  type Finding,
  type ObjectRef,
  type ToolResult,
} from '@bowline/kit';
import { isSameObject } from './diagnose.ts';

/** The findings that only metrics show. */
const MEASURED_RULES = ['cpu-throttled', 'memory-near-limit', 'memory-growing', 'volume-filling'];

export type FixVerdict =
  | { outcome: 'fixed' }
  /** Nothing shows that the fix failed, but it was not seen to work. */
  | { outcome: 'unconfirmed'; reason: string }
  /** `remaining` are the object's findings that the fix left or caused. */
  | { outcome: 'not-fixed'; reason: string; remaining: Finding[] };

interface Evidence {
  /** The object that was to be mended. */
  target: ObjectRef;
  /** The objects that logged errors because of the problem. They have to stop. */
  victims?: readonly ObjectRef[];
  /** The finding that the fix was for. */
  mended?: Finding;
  /** The IDs of the other findings from before the fix, which it was not meant to mend. */
  otherFindings: ReadonlySet<string>;
  /** The result of waiting for the object, if there was a wait. */
  waited: ToolResult | undefined;
  /** The diagnosis after the fix. */
  report: DiagnosisReport;
}

/** Whether a finding lies in the object, or affects it. */
export function involves({ object, affected }: Finding, target: ObjectRef): boolean {
  return [object, ...affected].some((ref) => isSameObject(ref, target));
}

export const logsErrors = (finding: Finding): boolean => finding.error_interval !== undefined;

/** When one of the objects last logged an error that is no finding, in milliseconds. 0 if none has. */
export function lastErrorAmong(objects: readonly ObjectRef[], { leads }: DiagnosisReport): number {
  const ofThose = leads.filter((lead) => objects.some((object) => isSameObject(lead.object, object)));
  return Math.max(0, ...ofThose.map(({ error_at: time = '' }) => Date.parse(time) || 0));
}

/** Judges a fix by what was seen after it. */
export function judgeFix({ target, mended, victims = [], otherFindings, waited, report }: Evidence): FixVerdict {
  const hasVictim = (finding: Finding): boolean =>
    logsErrors(finding) && victims.some((victim) => involves(finding, victim));
  // An alert fires on for some minutes after its cause has gone.
  const causes = report.findings.filter(({ rule }) => rule !== UNEXPLAINED_ALERT);
  const ofTarget = causes.filter((finding) => involves(finding, target) || hasVictim(finding));
  const remaining = ofTarget.filter(({ id }) => !otherFindings.has(id));
  const hasOtherProblem = ofTarget.length > remaining.length;
  const notFixed = (reason: string): FixVerdict => ({ outcome: 'not-fixed', reason, remaining });

  // Prometheus has not yet seen what the change did: the old numbers may still stand, and new pods have none.
  const isMeasured = mended && MEASURED_RULES.includes(mended.rule);
  if (isMeasured && !waited?.failure && remaining.every(({ id }) => id === mended.id))
    return { outcome: 'unconfirmed', reason: 'only the metrics of the next minutes can show that it worked' };
  if (remaining.length > 0) return notFixed(remaining.map(({ cause }) => cause).join('; '));
  // If another problem holds the pods up, a failed wait says nothing about this fix.
  if (waited?.failure === 'failed' && !hasOtherProblem) return notFixed(oneLine(waited.text));
  if (!report.conclusive) return notFixed('the diagnosis is incomplete');
  if (!waited?.failure) return { outcome: 'fixed' };
  const reason = hasOtherProblem ? 'another problem keeps its pods from running' : oneLine(waited.text);
  return { outcome: 'unconfirmed', reason };
}

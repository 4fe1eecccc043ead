// A diagnosis as data. A server writes it, triage reads it, and `bowline triage --json` prints it.
import { z } from 'zod';
import { plural } from '../text/units.ts';

export const REPORT_VERSION = 1;

/** Worst first: something is down; something fails while the rest serves; something will get in the way. */
export const SEVERITIES = ['critical', 'error', 'warning'] as const;

export const objectRef = z.object({ kind: z.string(), namespace: z.string().optional(), name: z.string() });

export const fix = z.object({
  /** It also names the fix within its finding, so it stays the same from one diagnosis to the next. */
  summary: z.string(),
  /** For `k8s_apply`, as they are. Beside a manifest, `kind` and `name` are those of its one object. */
  arguments: objectRef.extend({ action: z.string(), context: z.string().optional() }).loose(),
  /** The arguments for `k8s_wait`, if the fix takes time to work. */
  wait: objectRef.loose().optional(),
  /** How long errors may go on after it, if longer than usual: the kubelet is slow to renew a mounted file. */
  delay_seconds: z.number().optional(),
});

/** The rollout that may have caused a problem. */
const rolloutChange = z.object({
  workload: objectRef,
  from_revision: z.number(),
  to_revision: z.number(),
  diff: z.array(z.string()),
});

/** The edit or deletion that may have caused a problem, as `k8s.history` kept it. */
const findingEdit = z.object({
  /** That of its entry in the timeline. */
  id: z.string(),
  object: objectRef,
  time: z.string(),
  /** The program that wrote. */
  by: z.string().optional(),
  /** Masked. Lines with "-" have the old values, and lines with "+" the new. */
  diff: z.array(z.string()),
});

/** One object on the way from a symptom to its cause. */
const pathStep = z.object({
  object: objectRef,
  /** A few words that follow the object's name, such as "logs errors" or "was edited". */
  text: z.string(),
});

/** The rule of a finding that is only a firing alert. */
export const UNEXPLAINED_ALERT = 'alert-firing';

const findingAlert = z.object({
  name: z.string(),
  /** As its rule has it, in any words. */
  severity: z.string().optional(),
  since: z.string().optional(),
  summary: z.string().optional(),
  runbook_url: z.string().optional(),
});

/** A few points of the metric that shows a problem, to be drawn. */
const findingSeries = z.object({
  /** Such as "memory". */
  name: z.string(),
  /** A share goes from 0 to 1. */
  unit: z.enum(['bytes', 'share']),
  /** In milliseconds, oldest first, one for each value. */
  times: z.array(z.number()),
  values: z.array(z.number()),
  limit: z.number().optional(),
});

const finding = z.object({
  /** The same in each diagnosis, for as long as the cause lasts. */
  id: z.string(),
  rule: z.string(),
  severity: z.enum(SEVERITIES),
  object: objectRef,
  cause: z.string(),
  affected: z.array(objectRef),
  /** How many affected objects were left out for lack of room. */
  more_affected: z.number().optional(),
  evidence: z.array(z.string()),
  /** Set if pods log errors because of it: the usual seconds between them. Only a longer silence shows that a fix worked. */
  error_interval: z.number().optional(),
  /** The firing alerts that it explains, worst first. */
  alerts: z.array(findingAlert).optional(),
  series: findingSeries.optional(),
  change: rolloutChange.optional(),
  edit: findingEdit.optional(),
  /** The symptom first and the cause last. Absent if both are in one object. */
  path: z.array(pathStep).optional(),
  /** Such as "Helm release web". */
  managed_by: z.string().optional(),
  fixes: z.array(fix),
  next: z.string().optional(),
});

/** No problem now, but worth a look: an error that has stopped, or a recent change. */
const lead = z.object({
  object: objectRef,
  text: z.string(),
  /** For an error, when it was last logged. */
  error_at: z.string().optional(),
});

export const diagnosisReport = z.object({
  version: z.literal(REPORT_VERSION),
  /** Such as "in shop (context staging)". */
  where: z.string(),
  findings: z.array(finding),
  /** How many findings were left out for lack of room. */
  omitted: z.number(),
  leads: z.array(lead),
  /** How many leads were left out for lack of room. */
  more_leads: z.number().optional(),
  /** Which logs were read and how far back, and what a diagnosis never sees. */
  coverage: z.string(),
  /** Workloads and pods that are not ready yet, and not yet late. */
  starting: z.array(objectRef),
  not_checked: z.array(z.object({ what: z.string(), why: z.string() })),
  /** False if the pods could not be read, or a read failed for a reason other than access. */
  conclusive: z.boolean(),
});

export type Severity = (typeof SEVERITIES)[number];
export type ObjectRef = z.output<typeof objectRef>;
export type Fix = z.output<typeof fix>;
export type RolloutChange = z.output<typeof rolloutChange>;
export type FindingEdit = z.output<typeof findingEdit>;
export type PathStep = z.output<typeof pathStep>;
export type FindingAlert = z.output<typeof findingAlert>;
export type FindingSeries = z.output<typeof findingSeries>;
export type Finding = z.output<typeof finding>;
export type Lead = z.output<typeof lead>;
export type DiagnosisReport = z.output<typeof diagnosisReport>;

/** As "KubePodCrashLooping (warning, since 2025-01-31T09:00:00Z): Pod is crash looping. Runbook: https://…" */
export function formatAlert({ name, severity, since, summary, runbook_url: runbook }: FindingAlert): string {
  const details = [severity, since && `since ${since}`].filter(Boolean).join(', ');
  return [name, details && ` (${details})`, summary && `: ${summary}`, runbook && ` Runbook: ${runbook}`]
    .filter(Boolean)
    .join('');
}

/** The edit and the rollout that may have caused a problem, each with a line to stand above its diff. */
export function changesBehind({ edit, change }: Finding): { title: string; diff: string[] }[] {
  const changes = [
    edit && {
      title: `${edit.object.kind} ${edit.object.name}, ${edit.time}${edit.by ? `, by ${edit.by}` : ''}`,
      diff: edit.diff,
    },
    change && {
      title: `${change.workload.name}, revision ${change.from_revision} → ${change.to_revision}`,
      diff: change.diff,
    },
  ];
  return changes.filter((one) => one !== undefined);
}

/** The first line of a diagnosis that has no finding. */
export function formatAllClear(report: Omit<DiagnosisReport, 'version' | 'omitted'>): string {
  const { where, conclusive, not_checked: gaps, leads, more_leads: moreLeads = 0 } = report;
  const count = leads.length + moreLeads;
  const butLeads = count > 0 ? `, but there ${count === 1 ? 'is' : 'are'} ${plural(count, 'lead')}` : '';
  if (!conclusive) return `The diagnosis ${where} is incomplete. What could be read shows no problem${butLeads}.`;
  return `No problems found ${where}${gaps.length > 0 ? ', in what could be checked' : ''}${butLeads}.`;
}

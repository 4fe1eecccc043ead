// An incident as it is stored. See docs/formats.md.
import { callerSchema, changeTimeline, chart, diagnosisReport, fix, objectRef, listedPatterns } from '@bowline/kit';
import { z } from 'zod';

export const INCIDENT_VERSION = 1;

const texts = z.record(z.string(), z.string());
const finding = diagnosisReport.shape.findings.element;

/** Every text in it is masked. */
export const storedAlert = z.object({
  fingerprint: z.string(),
  status: z.enum(['firing', 'resolved']),
  labels: texts,
  annotations: texts,
  expression: z.string().optional(),
  /** Of its latest firing. */
  starts_at: z.string(),
  ends_at: z.string().optional(),
  times_fired: z.number(),
  /** When Alertmanager last sent it. */
  heard_at: z.string(),
  /** Set once a diagnosis has found a cause of its latest firing. */
  is_explained: z.boolean().optional(),
});

const scope = z.object({
  context: z.string().optional(),
  namespace: z.string().optional(),
  all_namespaces: z.boolean().optional(),
  kind: z.string().optional(),
  name: z.string().optional(),
});

const cause = z.object({
  finding,
  alerts: z.array(z.string()),
  link: z.enum(['object', 'namespace']),
  path: z.array(objectRef),
  gone_at: z.string().optional(),
});

const diagnosis = diagnosisReport
  .pick({ where: true, conclusive: true, coverage: true, leads: true, not_checked: true, omitted: true })
  .extend({ at: z.string(), unrelated: z.array(finding) });

const attempt = z.object({
  id: z.string(),
  /** The fix that is asked for, or that is to be undone. */
  offer: z.object({ finding, fix }),
  /** Set for an undo: the ID of the change that it takes back. */
  undoes: z.string().optional(),
  /** The attempt that began the repair of this problem, if that is another. */
  first: z.string().optional(),
  /** The IDs of the findings that the repair is not meant to mend. */
  other_findings: z.array(z.string()),
  caller: callerSchema,
  /** False if a person asked for this very step. */
  is_automatic: z.boolean(),
  round: z.number(),
  asked_at: z.string(),
  state: z.enum([
    'asking',
    'waiting',
    'running',
    'checking',
    'fixed',
    'not-fixed',
    'unconfirmed',
    'done',
    'refused',
    'expired',
    'withdrawn',
    'failed',
    'interrupted',
  ]),
  /** Stored before the question is opened, so that a later process can find that. */
  conversation: z.string().optional(),
  /** They differ if a changed diff had to be asked about again. */
  first_question: z.string().optional(),
  question: z.string().optional(),
  preview: z.string().optional(),
  approver: z.string().optional(),
  detail: z.string().optional(),
  change: z.string().optional(),
  changed_at: z.string().optional(),
  is_undone: z.boolean(),
  /** Why its question is to be withdrawn. */
  unwanted: z.string().optional(),
});

const part = <Value extends z.ZodType>(value: Value) =>
  z.object({ value: value.optional(), problem: z.string().optional() }).optional();

const background = z.object({
  changes: part(changeTimeline),
  logs: part(z.array(z.object({ object: objectRef, text: z.string(), patterns: listedPatterns.optional() }))),
  charts: part(z.array(chart)),
  runbook: part(z.object({ title: z.string().optional(), source: z.string().optional(), text: z.string() })),
  investigation: part(z.object({ model: z.string(), text: z.string() })),
});

const event = z.object({
  at: z.string(),
  kind: z.enum(['opened', 'alert', 'diagnosis', 'question', 'answer', 'change', 'check', 'notice', 'closed']),
  text: z.string(),
});

export const incidentFields = z.object({
  id: z.string(),
  /** Whose alerts it gathers: one namespace's, those with none, or any during a storm. A person's has no alerts. */
  group: z.enum(['namespace', 'cluster', 'storm', 'person']),
  /** The value of its alerts' label that names the cluster. */
  cluster: z.string().optional(),
  scope,
  /** Who its diagnoses run as. */
  owner: callerSchema,
  title: z.string().optional(),
  opened_at: z.string(),
  updated_at: z.string(),
  closed: z.object({ at: z.string(), because: z.enum(['resolved', 'silence', 'person', 'joined']) }).optional(),
  joined: z.string().optional(),
  /** How often it was reopened or renewed. */
  round: z.number(),
  /** When an alert last came back to it, long after it had resolved. What was posted before then is posted anew. */
  renewed_at: z.string().optional(),
  /** When an alert last began to fire in it. */
  last_fired_at: z.string(),
  /** The most alerts that Alertmanager has left out of one message. */
  alerts_left_out: z.number(),

  /** Counts what makes a diagnosis out of date, other than alerts: changes, reopenings and requests. */
  revision: z.number(),
  /** What the latest diagnosis was for, whether or not it worked. */
  diagnosed: z.object({ revision: z.number(), firings: z.number(), problem: z.string().optional() }).optional(),
  diagnosis: diagnosis.optional(),
  /** Set if the alerts' cluster is no context, so that the default one was diagnosed. */
  is_context_assumed: z.boolean().optional(),
  /** Set if the whole cluster may not be read, so that its namespaces were diagnosed one by one. */
  is_piecemeal: z.boolean().optional(),
  causes: z.array(cause),
  no_fix_reason: z.string().optional(),
  attempts: z.array(attempt),
  background,
  /** What the background was gathered for. It is gathered again when that changes. */
  background_key: z.string().optional(),
  investigated_at: z.string().optional(),
  events: z.array(event),
  conversations: z.array(z.object({ id: z.string(), caller: callerSchema })),
});

export type StoredAlert = z.output<typeof storedAlert>;
export type StoredAttempt = z.output<typeof attempt>;
export type StoredCause = z.output<typeof cause>;
/** Its alerts are by fingerprint. */
export type StoredIncident = z.output<typeof incidentFields> & { alerts: Map<string, StoredAlert> };

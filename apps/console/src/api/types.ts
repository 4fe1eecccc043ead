// Every route of the console's API, with its JSON. Times are ISO 8601 in UTC. Every text may come from a cluster, an
// alert or a model, so show it as text. An error has a 4xx or 5xx status and the body `ApiError`.
//
//   POST /alerts                            Alertmanager's webhook, with the alerts' token
//   GET  /api/status                        Status
//   GET  /api/events                        server-sent events, each with a `LiveEvent` as its data
//   GET  /api/incidents[?all]               IncidentSummary[]: the open ones, or all that are kept. Newest first.
//   POST /api/incidents                     StartIncident → 201 Incident
//   GET  /api/incidents/ID                  Incident. One that was joined to another has `joined`: go there.
//   GET  /api/incidents/ID/report           its write-up, as text/markdown
//   POST /api/incidents/ID/diagnose         {} → 202 Incident
//   POST /api/incidents/ID/fix              AskForFix → Asked. It also asks again, after an expiry or a no.
//   POST /api/incidents/ID/undo             AskForUndo → Asked
//   POST /api/incidents/ID/close            CloseIncident → Incident. For an approver, or whoever started it.
//   GET  /api/questions[?all]               AskedQuestion[]
//   GET  /api/questions/ID                  AskedQuestion
//   POST /api/questions/ID                  { approve, reason? } → AskedQuestion, with 202 while it still runs
//   DELETE /api/questions/ID                withdraws it → AskedQuestion
//   GET  /api/findings[?namespace&context]  Findings
//   GET  /api/changes[?namespace&since&context]   Changes. With no namespace, of all. `since` is as "6h".
//   POST /api/changes/undo                  AskForUndo → Asked
//   POST /api/changes/put-back              AskToPutBack → Asked
//   GET  /api/record[?text&person&tool&since&until]   RecordSearch
//   GET  /api/record/ID                     Conversation
//
// A viewer gets 403 for every POST. A POST that asks only opens a question: show that next.
import type { AskedQuestion, Passage, RecordEntry, Verification } from '@bowline/agent';
import type { ChangeTimeline, Chart, DiagnosisReport, Finding, ObjectRef, Severity } from '@bowline/kit';
import type { Background, IncidentEvent, IncidentStatus, Part, Scope } from '../incidents/types.ts';

export type { AskedQuestion, Chart, Finding, ObjectRef, Passage, RecordEntry, Severity, Verification };
export type { Background, IncidentEvent, IncidentStatus, Part, Scope };

/** The `timeline` of `k8s_changes`. */
export type Timeline = ChangeTimeline;

export interface ApiError {
  error: { message: string };
}

/** What this console can do, for the page's empty states. */
export interface Status {
  /** Whether `console.alerts_token_env` is set. */
  takes_alerts: boolean;
  has_cluster: boolean;
  /** Whether `k8s.allow_writes` is on. */
  can_write: boolean;
  /** As `provider/name`, if a model investigates. */
  model?: string | undefined;
  /** Set while incidents cannot be stored, as on a full disk. */
  fault?: string | undefined;
}

/**
 * Says only that something changed: fetch it again. `hello` comes first on each connection, so fetch everything then.
 * If no event comes for three times `heartbeat_seconds`, the server is lost.
 */
export type LiveEvent =
  | { type: 'hello'; heartbeat_seconds: number }
  | { type: 'heartbeat' }
  | { type: 'incident'; id: string }
  | { type: 'question'; id: string };

export interface IncidentSummary {
  id: string;
  title: string;
  severity: Severity;
  status: IncidentStatus;
  /** The cause in one line. If there is none, this says so, or why the diagnosis failed. */
  headline: string;
  scope: Scope;
  opened_at: string;
  updated_at: string;
  closed_at?: string | undefined;
  /** Absent if an alert opened it. */
  started_by?: string | undefined;
  alerts_firing: number;
  alerts_resolved: number;
  /** The IDs of its questions that wait. */
  questions: string[];
}

export interface IncidentAlert {
  fingerprint: string;
  name: string;
  status: 'firing' | 'resolved';
  labels: Record<string, string>;
  annotations: Record<string, string>;
  summary?: string | undefined;
  /** Only ever http or https. */
  runbook_url?: string | undefined;
  /** The PromQL of its rule, if the alert carried it. */
  expression?: string | undefined;
  /** What its labels point to. */
  object?: ObjectRef | undefined;
  starts_at: string;
  ends_at?: string | undefined;
  /** More than 1 if it flaps. */
  times_fired: number;
}

/** A finding that explains the incident. */
export interface Cause {
  finding: Finding;
  /** The names of the alerts that it explains. */
  alerts: string[];
  /** `object`: it involves what an alert names. `namespace`: the alerts name no object, and it lies in their scope. */
  link: 'object' | 'namespace';
  /** From the symptom to the object in which the cause lies. It has at least that one. */
  path: ObjectRef[];
  /** Set once a later diagnosis no longer found it. */
  gone_at?: string | undefined;
}

export interface Diagnosis extends Pick<
  DiagnosisReport,
  'where' | 'conclusive' | 'coverage' | 'leads' | 'not_checked'
> {
  at: string;
  /** Findings that explain none of the alerts. Their fixes are asked for only by a person. */
  unrelated: Finding[];
  /** How many findings were left out. */
  omitted: number;
}

export type AttemptState =
  | 'asking'
  | 'waiting'
  | 'running'
  | 'checking'
  /** These three are the verdicts of a check. */
  | 'fixed'
  | 'not-fixed'
  | 'unconfirmed'
  /** An undo that ran. */
  | 'done'
  | 'refused'
  | 'expired'
  | 'withdrawn'
  | 'failed'
  /** Bowline stopped while it ran. It may have made its change. */
  | 'interrupted';

/** One fix or undo, from its question to its verdict. */
export interface Attempt {
  id: string;
  kind: 'fix' | 'undo';
  summary: string;
  object: ObjectRef;
  /** The ID of the finding that it is for. */
  finding: string;
  /** Absent if the console asked by itself. */
  asked_by?: string | undefined;
  asked_at: string;
  state: AttemptState;
  /** Its latest question, which has the diff. Questions are kept for a week. */
  question?: string | undefined;
  /** The diff that was asked about, masked, for when the question is no longer kept. */
  preview?: string | undefined;
  approver?: string | undefined;
  /** The reason for a no, the error, the verdict's reason, or what the check is waiting for. */
  detail?: string | undefined;
  /** The ID of the change that it made. */
  change?: string | undefined;
  /** Whether to offer undo: send `change`. The undo's own plan says whether it still can. */
  offers_undo: boolean;
  is_undone: boolean;
}

export interface Incident extends IncidentSummary {
  /** The incident that this one became part of, since they have one cause. */
  joined?: string | undefined;
  /** Up to 200, the firing ones first. The counts cover all. */
  alerts: IncidentAlert[];
  /** The best explanation first. */
  causes: Cause[];
  /** A sentence that names the firing alerts which none of the causes explains. Absent if there is no cause at all. */
  unexplained?: string | undefined;
  /** The cluster that the alerts name, if that is no context and the default one was diagnosed in its place. */
  unknown_cluster?: string | undefined;
  diagnosis?: Diagnosis | undefined;
  /** Why no fix is asked for although there is one, as when writes are off. */
  no_fix_reason?: string | undefined;
  /** Oldest first. */
  attempts: Attempt[];
  background: Background;
  /** Oldest first. The cluster's own changes are in `background.changes`. */
  events: IncidentEvent[];
  /** Set while a notification could not be delivered. */
  notify_problem?: string | undefined;
  /** The IDs of its conversations in the record. */
  conversations: string[];
}

/** With no namespace, the configured one. `kind` and `name` go together. */
export interface StartIncident extends Scope {
  title?: string | undefined;
}

export interface AskForFix {
  /** The `id` of a finding in `causes` or `diagnosis.unrelated`. */
  finding: string;
  /** The `summary` of one of its fixes. */
  fix: string;
  /** The object that the fix writes. It matters only if several fixes have that summary. */
  object?: ObjectRef | undefined;
}

export interface AskForUndo {
  change: string;
  context?: string | undefined;
}

export interface AskToPutBack {
  /** The `id` of an entry of the timeline. */
  entry: string;
  namespace?: string | undefined;
  context?: string | undefined;
}

export interface CloseIncident {
  reason?: string | undefined;
}

/** If no question could be opened, as when there is nothing to change, the status is 409 and the error says why. */
export interface Asked {
  question: AskedQuestion;
}

export interface Findings extends Omit<Diagnosis, 'unrelated'> {
  /** Only those with findings, the worst first. `namespace` is absent for what belongs to the whole cluster. */
  namespaces: { namespace?: string | undefined; findings: Finding[] }[];
}

export interface Changes {
  at: string;
  timeline: Timeline;
}

export interface ConversationSummary {
  id: string;
  started_at: string;
  /** What opened it, such as `chat` or `console`. */
  origin: string;
  caller: string;
  /** How many of its calls are among the hits. */
  calls: number;
  /** What it is about, or the lines that match the search. */
  lines: string[];
}

export interface RecordSearch {
  /** The latest first, up to 100. */
  conversations: ConversationSummary[];
  has_more: boolean;
}

export interface Conversation {
  id: string;
  /** Up to 2,000 from `?offset`. */
  entries: RecordEntry[];
  next_offset?: number | undefined;
  verification: Verification;
}

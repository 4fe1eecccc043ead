// An incident as one person may see it.
import { isSamePerson } from '@bowline/agent';
import { groupBy, UNKNOWN_PERSON, type Caller } from '@bowline/kit';
import { alertRunbook, alertSummary, severityRank } from '@bowline/kit/metrics';
import { objectOf } from '../incidents/labels.ts';
import type { StoredAlert, StoredAttempt, StoredIncident } from '../incidents/format.ts';
import {
  describeUnexplained,
  firingAlerts,
  headlineOf,
  isConsole,
  nameOfAlert,
  severityOf,
  statusOf,
  summaryOf,
  titleOfIncident,
} from '../incidents/state.ts';
import { offersUndo } from '../respond/attempts.ts';
import type { Attempt, Incident, IncidentAlert, IncidentEvent, IncidentSummary } from './types.ts';

const MOST_ALERTS_SHOWN = 200;
/** An alert's start and end are told for this many names. */
const MOST_NAMES_TOLD = 20;

/** Who looks, and whether what one person can read may be forbidden to another. */
export interface Viewer {
  person: Caller;
  isImpersonating: boolean;
}

/** Whether the viewer may see what was read or planned as this caller. An approver must, in order to answer. */
export function maySeeWorkOf(caller: Caller, { person, isImpersonating }: Viewer): boolean {
  return !isImpersonating || person.role === 'approver' || isConsole(caller) || isSamePerson(caller, person);
}

/**
 * A record holds all that its caller has read, also what took a yes. So only approvers see another's, and under
 * impersonation not even they.
 */
export function maySeeRecordOf(name: string, { person, isImpersonating }: Viewer): boolean {
  if (isConsole({ name }) || name.toLowerCase() === person.name?.toLowerCase()) return true;
  return person.role === 'approver' && !isImpersonating;
}

const nameUnlessConsole = (caller: Caller): string | undefined =>
  isConsole(caller) ? undefined : (caller.name ?? UNKNOWN_PERSON);

function alertView(alert: StoredAlert): IncidentAlert {
  const { heard_at: _heardAt, is_explained: _isExplained, ...fields } = alert;
  const conventional = { ...alert, activeAt: undefined };
  const runbook = alertRunbook(conventional) ?? '';
  return {
    ...fields,
    name: nameOfAlert(alert),
    summary: alertSummary(conventional),
    runbook_url: /^https?:\/\//i.test(runbook) && URL.canParse(runbook) ? runbook : undefined,
    object: objectOf(alert.labels),
  };
}

function attemptView(attempt: StoredAttempt, viewer: Viewer): Attempt {
  const { id, offer, undoes, caller, asked_at, state, question, preview, approver, detail, change, is_undone } =
    attempt;
  const { kind, namespace, name } = offer.fix.arguments;
  return {
    id,
    kind: undoes === undefined ? 'fix' : 'undo',
    summary: summaryOf(attempt),
    object: { kind, namespace, name },
    finding: offer.finding.id,
    asked_by: nameUnlessConsole(caller),
    asked_at,
    state,
    approver,
    change,
    offers_undo: offersUndo(attempt),
    is_undone,
    ...(maySeeWorkOf(caller, viewer) && { question, preview, detail }),
  };
}

/** When the alerts of each name began and ended. These lines are worked out, so that an alert never rewrites the file. */
function alertEvents(alerts: readonly StoredAlert[]): IncidentEvent[] {
  const byName = [...groupBy(alerts, nameOfAlert)].slice(0, MOST_NAMES_TOLD);
  return byName.flatMap(([name, group]) => {
    const which = group.length > 1 ? `${name} (${group.length} alerts)` : name;
    const [start = ''] = group.map((alert) => alert.starts_at).sort();
    const again = group.every((alert) => alert.times_fired > 1) ? ' again' : '';
    const events: IncidentEvent[] = [{ at: start, kind: 'alert', text: `${which} began to fire${again}.` }];
    const ends = group.flatMap((alert) => alert.ends_at ?? []).sort();
    if (ends.length === group.length)
      events.push({ at: ends.at(-1) ?? start, kind: 'alert', text: `${which} resolved.` });
    return events;
  });
}

export function summaryView(incident: StoredIncident, viewer: Viewer): IncidentSummary {
  const { id, scope, opened_at, updated_at, closed, owner, alerts, attempts } = incident;
  const firing = firingAlerts(incident).length;
  const waiting = attempts.filter(({ state, caller }) => state === 'waiting' && maySeeWorkOf(caller, viewer));
  return {
    id,
    title: titleOfIncident(incident),
    severity: severityOf(incident),
    status: statusOf(incident),
    headline: headlineOf(incident),
    scope,
    opened_at,
    updated_at,
    closed_at: closed?.at,
    started_by: nameUnlessConsole(owner),
    alerts_firing: firing,
    alerts_resolved: alerts.size - firing,
    questions: waiting.flatMap(({ question }) => question ?? []),
  };
}

export function incidentView(incident: StoredIncident, viewer: Viewer, notifyProblem: string | undefined): Incident {
  const { joined, causes, diagnosis, no_fix_reason, attempts, background, events, conversations } = incident;
  const isResolved = ({ status }: StoredAlert): number => Number(status === 'resolved');
  const rankOf = ({ labels }: StoredAlert): number => severityRank(labels.severity);
  const alerts = [...incident.alerts.values()].sort((a, b) => isResolved(a) - isResolved(b) || rankOf(a) - rankOf(b));
  const readable = conversations.filter(({ caller }) => maySeeRecordOf(caller.name ?? UNKNOWN_PERSON, viewer));
  return {
    ...summaryView(incident, viewer),
    joined,
    alerts: alerts.slice(0, MOST_ALERTS_SHOWN).map(alertView),
    causes,
    unexplained: describeUnexplained(incident),
    unknown_cluster: incident.is_context_assumed ? incident.cluster : undefined,
    diagnosis,
    no_fix_reason,
    attempts: attempts.map((attempt) => attemptView(attempt, viewer)),
    background,
    events: [...alertEvents(alerts), ...events].sort((a, b) => a.at.localeCompare(b.at)),
    notify_problem: notifyProblem,
    conversations: readable.map(({ id }) => id),
  };
}

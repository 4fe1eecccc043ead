// What follows from an incident's fields. Pure.
import { titleOf } from '@bowline/agent';
import { CONSOLE_CALLER, listSome, plural, SEVERITIES, sumOf, type Caller, type Severity } from '@bowline/kit';
import { severityRank } from '@bowline/kit/metrics';
import { namespaceOf, objectOf } from './labels.ts';
import type { IncidentStatus, Scope } from './types.ts';
import type { StoredAlert, StoredAttempt, StoredCause, StoredIncident } from './format.ts';

export const now = (): string => new Date().toISOString();
export const msSince = (time: string): number => Date.now() - Date.parse(time);

export const isConsole = ({ name }: Pick<Caller, 'name'>): boolean => name === CONSOLE_CALLER.name;
export const nameOfAlert = ({ labels }: Pick<StoredAlert, 'labels'>): string => labels.alertname ?? '(unnamed)';

export function firingAlerts({ alerts }: StoredIncident): StoredAlert[] {
  return [...alerts.values()].filter(({ status }) => status === 'firing');
}

/** The firing alerts for which no diagnosis has found a cause. */
export function unexplainedAlerts(incident: StoredIncident): StoredAlert[] {
  return firingAlerts(incident).filter((alert) => !alert.is_explained);
}

/** It grows whenever an alert begins to fire. */
export function countFirings({ alerts }: StoredIncident): number {
  return sumOf([...alerts.values()], (alert) => alert.times_fired);
}

/** The causes that the latest diagnosis still found. */
export function liveCauses({ causes }: StoredIncident): StoredCause[] {
  return causes.filter((cause) => cause.gone_at === undefined);
}

/** Whether it was approved, and has no verdict yet. */
export const isUnderWay = ({ state }: StoredAttempt): boolean => state === 'running' || state === 'checking';
export const isUnanswered = ({ state }: StoredAttempt): boolean => state === 'asking' || state === 'waiting';
export const isActive = (attempt: StoredAttempt): boolean => isUnanswered(attempt) || isUnderWay(attempt);

export function summaryOf({ offer, undoes }: StoredAttempt): string {
  return undoes === undefined ? offer.fix.summary : `Undo: ${offer.fix.summary}`;
}

/** Whether the latest diagnosis worked, and nothing has been changed since. */
export function isDiagnosisCurrent({ diagnosed, revision }: StoredIncident): boolean {
  return diagnosed?.revision === revision && diagnosed.problem === undefined;
}

export function needsDiagnosis(incident: StoredIncident): boolean {
  const { closed, diagnosed, revision, attempts } = incident;
  // A check ends with a diagnosis of its own.
  if (closed || attempts.some(isUnderWay)) return false;
  return diagnosed?.revision !== revision || diagnosed.firings !== countFirings(incident);
}

export function statusOf(incident: StoredIncident): IncidentStatus {
  const { closed, attempts, round, diagnosis } = incident;
  if (closed) return 'closed';
  if (attempts.some(({ state }) => state === 'waiting')) return 'waiting';
  if (attempts.some(isUnderWay)) return 'fixing';
  if (attempts.some(isUnanswered) || needsDiagnosis(incident)) return 'diagnosing';
  const hasWorked = attempts.some((one) => one.state === 'fixed' && one.round === round && !one.is_undone);
  const isClear = isDiagnosisCurrent(incident) && diagnosis?.conclusive && liveCauses(incident).length === 0;
  return hasWorked && isClear && unexplainedAlerts(incident).length === 0 ? 'fixed' : 'needs-person';
}

/** As "Deployment shop/web", "shop" or "the cluster". */
function placeOf({ kind, name, namespace, all_namespaces: isAll }: Scope): string {
  if (kind !== undefined && name !== undefined) return titleOf({ kind, namespace, name });
  return namespace ?? (isAll ? 'the cluster' : 'the default namespace');
}

export function titleOfIncident(incident: StoredIncident): string {
  const { title, group, scope, cluster, alerts } = incident;
  if (title !== undefined) return title;
  if (group === 'person') return `A look at ${placeOf(scope)}`;
  const names = listSome([...new Set([...alerts.values()].map(nameOfAlert))], 2);
  const ofCluster = cluster === undefined ? '' : ` (${cluster})`;
  if (group === 'storm') return `A storm of ${plural(alerts.size, 'alert')}: ${names}${ofCluster}`;
  return group === 'namespace' ? `${names} in ${scope.namespace}${ofCluster}` : `${names}${ofCluster}`;
}

function severityOfAlert({ labels }: StoredAlert): Severity {
  return SEVERITIES[severityRank(labels.severity)] ?? 'warning';
}

/** The worst of its alerts and causes. */
export function severityOf({ alerts, causes }: StoredIncident): Severity {
  const all = new Set([...[...alerts.values()].map(severityOfAlert), ...causes.map(({ finding }) => finding.severity)]);
  return SEVERITIES.find((severity) => all.has(severity)) ?? 'warning';
}

export function describeCause({ finding }: Pick<StoredCause, 'finding'>): string {
  return `${titleOf(finding.object)}: ${finding.cause}`;
}

/** As "ErrorsHigh on Deployment shop/web", "ErrorsHigh in shop" or "ErrorsHigh". */
export function titleOfAlert({ labels }: Pick<StoredAlert, 'labels'>): string {
  const name = nameOfAlert({ labels });
  const object = objectOf(labels);
  if (object) return `${name} on ${titleOf(object)}`;
  const namespace = namespaceOf(labels);
  return namespace === undefined ? name : `${name} in ${namespace}`;
}

/** Names the alerts that the incident's causes leave unexplained, once a diagnosis has looked for theirs. */
export function describeUnexplained(incident: StoredIncident): string | undefined {
  const { causes, diagnosis, diagnosed } = incident;
  const alerts = unexplainedAlerts(incident);
  if (!diagnosis || causes.length === 0 || alerts.length === 0) return undefined;
  if (diagnosed?.problem !== undefined || diagnosed?.firings !== countFirings(incident)) return undefined;
  const incomplete = diagnosis.conclusive ? '' : ' The diagnosis is incomplete.';
  return `No cause was found ${diagnosis.where} for ${listSome([...new Set(alerts.map(titleOfAlert))], 3)}.${incomplete}`;
}

/** The cause in one line, or why there is none. */
export function headlineOf(incident: StoredIncident): string {
  const { causes, diagnosis, diagnosed, closed, joined, group } = incident;
  const [cause] = causes;
  if (joined !== undefined) return `It has the same cause as the incident ${joined}, and is now part of that.`;
  if (cause?.gone_at) return describeUnexplained(incident) ?? `No longer found: ${describeCause(cause)}`;
  if (cause) return describeCause(cause);
  if (diagnosed?.problem !== undefined) return `Not diagnosed. ${diagnosed.problem}`;
  if (!diagnosis) return closed ? 'It closed before it was diagnosed.' : 'Looking for the cause.';

  const sentences = [`No cause was found ${diagnosis.where}.`];
  if (!diagnosis.conclusive) sentences.push('The diagnosis is incomplete.');
  const others = diagnosis.unrelated.length;
  if (others > 0 && group !== 'person')
    sentences.push(`${plural(others, 'problem was', 'problems were')} found, with no link to the alerts.`);
  return sentences.join(' ');
}

// Diagnoses an incident, and works out which findings are its causes.
import { isSameOffer, whyNoFixes, type Agent } from '@bowline/agent';
import { mapInParallel, messageOf, UsageError, type DiagnosisReport, type Finding } from '@bowline/kit';
import { causesOf, causesWithoutAlerts, explainedAmong, isFault } from '../alerts/explain.ts';
import { clusterOf, CONTEXT_NAME, namespaceOf, subjectsOf } from '../incidents/labels.ts';
import type { StoredAlert, StoredCause, StoredIncident } from '../incidents/format.ts';
import {
  countFirings,
  describeCause,
  describeUnexplained,
  firingAlerts,
  headlineOf,
  isUnanswered,
  liveCauses,
  now,
} from '../incidents/state.ts';
import { diagnoseWidely, type WideDiagnosis } from './diagnose-widely.ts';
import { joinIfSameCause } from './join.ts';
import type { Services } from './services.ts';

const MOST_CAUSES = 30;
const MOST_UNRELATED = 30;
const MOST_AFFECTED = 50;
const MOST_JOBS_LOOKED_UP = 5;

/** A finding can name thousands of pods. The workloads and Services matter most. */
function trimmed(finding: Finding): Finding {
  const { affected, more_affected: more = 0 } = finding;
  if (affected.length <= MOST_AFFECTED) return finding;
  const podsLast = affected.toSorted((a, b) => Number(a.kind === 'Pod') - Number(b.kind === 'Pod'));
  return {
    ...finding,
    affected: podsLast.slice(0, MOST_AFFECTED),
    more_affected: more + affected.length - MOST_AFFECTED,
  };
}

/** The alerts that a diagnosis of its cluster can explain: those that fire or, once none does, all. */
function alertsToExplain({ config }: Services, incident: StoredIncident): StoredAlert[] {
  const firing = firingAlerts(incident);
  const alerts = firing.length > 0 ? firing : [...incident.alerts.values()];
  return alerts.filter(({ labels }) => clusterOf(labels, config.cluster_label) === incident.cluster);
}

/** Diagnoses in the context that the alerts' cluster stands for, and notes that context in the incident's scope. */
async function diagnoseInContext(services: Services, incident: StoredIncident): Promise<WideDiagnosis> {
  const { conversations, config, signal } = services;
  const { cluster } = incident;
  const namespaces = new Set(alertsToExplain(services, incident).flatMap(({ labels }) => namespaceOf(labels) ?? []));
  const run = (context?: string): Promise<WideDiagnosis> =>
    diagnoseWidely(
      conversations.agentOf(incident),
      { ...incident.scope, context },
      namespaces.size > 0 ? [...namespaces] : services.app.namespaces,
      signal,
    );
  if (cluster === undefined) return run(incident.scope.context);

  const hasMapping = Object.keys(config.contexts).length > 0;
  const mapped = Object.hasOwn(config.contexts, cluster) ? config.contexts[cluster] : undefined;
  if (mapped !== undefined || CONTEXT_NAME.test(cluster)) {
    // Other steps read the scope meanwhile, so it gets the context only once that is known to be one.
    const context = mapped ?? cluster;
    const outcome = await run(context).then(
      (diagnosis) => ({ diagnosis }),
      (error: unknown) => ({ error }),
    );
    const isNoContext = mapped === undefined && 'error' in outcome && outcome.error instanceof UsageError;
    if (!isNoContext) {
      incident.scope.context = context;
      if ('error' in outcome) throw outcome.error;
      incident.is_context_assumed = undefined;
      return outcome.diagnosis;
    }
  }
  incident.scope.context = undefined;
  if (hasMapping)
    throw new Error(
      `The alerts come from the cluster "${cluster}", which is no context, and is not in console.contexts.`,
    );
  if (!incident.is_context_assumed) {
    const text = `The alerts come from the cluster "${cluster}", which is no context, so the default context is diagnosed. console.contexts can say which is meant.`;
    services.incidents.note(incident, 'diagnosis', text);
  }
  incident.is_context_assumed = true;
  return run();
}

/** The label `job` names a scrape job, which is often a Service, and often just a word. Only the cluster can tell. */
async function jobsThatAreNoObjects(
  agent: Agent,
  context: string | undefined,
  alerts: readonly StoredAlert[],
  signal: AbortSignal,
): Promise<Set<string>> {
  const jobs = [...new Set(alerts.flatMap((alert) => onlyJobOf(alert) ?? []))].slice(0, MOST_JOBS_LOOKED_UP);
  const missing = await mapInParallel(jobs, async (job) => {
    const [namespace, name] = job.split('/');
    const reads = ['Service', 'Deployment'].map((kind) =>
      agent.call('k8s_get', { kind, name, namespace, context }, { signal }),
    );
    return (await Promise.all(reads)).every(({ failure }) => failure === 'failed') ? [job] : [];
  });
  return new Set(missing.flat());
}

/** As "namespace/job", if that label is all that the alert has to name an object. */
function onlyJobOf({ labels }: StoredAlert): string | undefined {
  const [subject] = subjectsOf(labels);
  const namespace = namespaceOf(labels);
  return subject?.label === 'job' && namespace !== undefined ? `${namespace}/${subject.name}` : undefined;
}

interface Explanation {
  found: StoredCause[];
  /** The alerts that have a cause among those. */
  explained: StoredAlert[];
}

async function explain(services: Services, incident: StoredIncident, faults: readonly Finding[]): Promise<Explanation> {
  if (incident.group === 'person') {
    const link = incident.scope.name === undefined ? 'namespace' : 'object';
    return { found: causesWithoutAlerts(faults, link), explained: [] };
  }
  const alerts = alertsToExplain(services, incident);
  const explanationWith = (namesNothing: (alert: StoredAlert) => boolean): Explanation => ({
    found: causesOf(alerts, faults, namesNothing),
    explained: explainedAmong(alerts, faults, namesNothing),
  });
  // In a cluster that may not be the alert's, a fault in a namespace of the same name proves too little.
  if (incident.is_context_assumed) return explanationWith(() => false);

  const isUnexplained = (alert: StoredAlert): boolean =>
    onlyJobOf(alert) !== undefined && causesOf([alert], faults, () => false).length === 0;
  const doubtful = faults.length > 0 ? alerts.filter(isUnexplained) : [];
  const words = await jobsThatAreNoObjects(
    services.conversations.agentOf(incident),
    incident.scope.context,
    doubtful,
    services.signal,
  );
  return explanationWith((alert) => subjectsOf(alert.labels).length === 0 || words.has(onlyJobOf(alert) ?? ''));
}

/** Passes over an alert that has begun to fire anew in the meantime. */
function markExplained({ alerts }: StoredIncident, explained: readonly StoredAlert[]): void {
  for (const { fingerprint, times_fired: timesFired } of explained) {
    const alert = alerts.get(fingerprint);
    if (alert?.times_fired === timesFired) alert.is_explained = true;
  }
}

async function noFixReason(agent: Agent, report: DiagnosisReport): Promise<string | undefined> {
  const why = await whyNoFixes(agent, report);
  if (!why) return undefined;
  return why.cause === 'denied' ? why.reason : 'A fix is a cluster write, so it needs k8s.allow_writes.';
}

/** Keeps the earlier causes for the write-up. One counts as gone only if a complete diagnosis no longer finds it. */
function withEarlierCauses(
  earlier: readonly StoredCause[],
  found: StoredCause[],
  faults: readonly Finding[],
  isConclusive: boolean,
): StoredCause[] {
  const causes = [...found];
  for (const old of earlier) {
    const again = found.find(({ finding }) => finding.id === old.finding.id);
    const still = faults.find(({ id }) => id === old.finding.id);
    if (again) again.alerts = [...new Set([...old.alerts, ...again.alerts])];
    else if (still) causes.push({ ...old, finding: still, gone_at: undefined });
    else causes.push(isConclusive ? { ...old, gone_at: old.gone_at ?? now() } : old);
  }
  return causes.sort((a, b) => Number(a.gone_at !== undefined) - Number(b.gone_at !== undefined)).slice(0, MOST_CAUSES);
}

/** Reads a report, and gives the function that puts it into the incident. That does not wait, so nothing comes between. */
export async function readReport(
  services: Services,
  incident: StoredIncident,
  report: DiagnosisReport,
): Promise<() => void> {
  const { incidents, conversations } = services;
  const faults = report.findings.filter(isFault);
  const firings = countFirings(incident);
  const { found, explained } = await explain(services, incident, faults);
  const reason = await noFixReason(conversations.agentOf(incident), report);

  return () => {
    const before = { headline: headlineOf(incident), ids: liveCauses(incident).map(({ finding }) => finding.id) };
    const causes = withEarlierCauses(incident.causes, found, faults, report.conclusive);
    const others = faults.filter(({ id }) => !causes.some(({ finding }) => finding.id === id));
    const unrelated = others.slice(0, MOST_UNRELATED).map(trimmed);
    const { where, conclusive, coverage, leads, not_checked: notChecked } = report;
    const omitted = report.omitted + others.length - unrelated.length;
    incident.causes = causes.map((cause) => ({ ...cause, finding: trimmed(cause.finding) }));
    incident.diagnosis = {
      at: now(),
      where,
      conclusive,
      coverage,
      leads: leads.slice(0, MOST_UNRELATED),
      not_checked: notChecked,
      omitted,
      unrelated,
    };
    incident.diagnosed = { revision: incident.revision, firings };
    incident.no_fix_reason = reason;
    markExplained(incident, explained);

    for (const cause of liveCauses(incident).filter(({ finding }) => !before.ids.includes(finding.id)))
      incidents.note(incident, 'diagnosis', `Found: ${describeCause(cause)}`);
    if (causes.length === 0 && headlineOf(incident) !== before.headline)
      incidents.note(incident, 'diagnosis', headlineOf(incident));
    const unexplained = describeUnexplained(incident);
    const lastNote = incident.events.findLast(({ kind }) => kind === 'diagnosis');
    if (unexplained !== undefined && unexplained !== lastNote?.text) incidents.note(incident, 'diagnosis', unexplained);
    for (const attempt of incident.attempts.filter((one) => isUnanswered(one) && one.undoes === undefined)) {
      const isOffered = faults.some((finding) =>
        finding.fixes.some((fix) => isSameOffer({ finding, fix }, attempt.offer)),
      );
      if (conclusive && !isOffered) attempt.unwanted = 'A later diagnosis no longer offers this fix.';
    }
    incidents.changed(incident);
  };
}

/** Diagnoses the incident once. A failure becomes part of the incident. */
export async function findCauses(services: Services, incident: StoredIncident): Promise<void> {
  const { incidents, signal } = services;
  const { revision } = incident;
  const firings = countFirings(incident);
  try {
    const { report, isPiecemeal } = await diagnoseInContext(services, incident);
    const takeReport = await readReport(services, incident, report);
    if (incident.revision !== revision) return;
    takeReport();
    // An alert that came meanwhile may be of a fault that this diagnosis was too early for.
    incident.diagnosed = { revision, firings };
    incident.is_piecemeal = isPiecemeal || undefined;
  } catch (error) {
    signal.throwIfAborted();
    const problem = messageOf(error);
    if (incident.diagnosed?.problem !== problem)
      incidents.note(incident, 'diagnosis', `The diagnosis failed. ${problem}`);
    incident.diagnosed = { revision, firings, problem };
    incidents.changed(incident);
    return;
  }
  await joinIfSameCause(services, incident);
}

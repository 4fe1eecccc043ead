import { didYouMean, listSome, UsageError, type Redactor } from '@bowline/kit';
import { NAMESPACES, PODS } from '../objects/kinds.ts';
import { isSameResource } from '../objects/resource.ts';
import { coverageOf, metricsGaps } from './coverage.ts';
import { explain, tidyLine } from './explain.ts';
import { keyOf, refOf } from '../objects/object-ref.ts';
import { distinct, SEVERITIES, type Finding, type ObjectRef, type Report } from './finding.ts';
import { leadsIn, settingsIn } from './leads.ts';
import { Snapshot } from './snapshot.ts';
import { TimedOut } from './sources/read-limiter.ts';
import { NotHeld, type Source } from './sources/source.ts';
import type { Metrics, MetricsReading, NoMetrics } from './sources/metrics-data.ts';
import { killedContainers } from './survey-metrics.ts';
import { Survey, type Focus } from './survey.ts';

export interface Question {
  /** Undefined for the whole cluster. */
  namespace: string | undefined;
  kind?: string | undefined;
  name?: string | undefined;
}

const byUrgency = (a: Finding, b: Finding): number =>
  SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
  b.affected.length - a.affected.length ||
  keyOf(a.object).localeCompare(keyOf(b.object));

async function focusOf(source: Source, resource: Focus['resource'], { namespace, name }: Question): Promise<Focus> {
  const collection = { resource, namespace: resource.namespaced ? namespace : undefined };
  if (name === undefined)
    return { resource, objects: isSameResource(resource, PODS) ? [] : await source.list(collection) };
  const objects =
    resource.namespaced && namespace === undefined
      ? await source.list(collection, { fields: { 'metadata.name': name } })
      : [await source.find({ ...collection, name })].filter((object) => object !== null);
  if (objects.length > 0) return { resource, objects, named: objects[0] };
  const hint = didYouMean(name, await source.names(collection).catch(() => []));
  const place = collection.namespace ? `in ${namespace} ` : '';
  throw new Error(`${resource.kind} "${name}" was not found ${place}(${source.name}).${hint}`);
}

/** Runs `compute`, loads what it asked the snapshot for, and repeats until it asks for nothing new. */
async function repeatUntilLoaded<Result>(snapshot: Snapshot, compute: () => Result): Promise<Result> {
  while (true) {
    const result = compute();
    const hasLoadedMore = await snapshot.load();
    if (!hasLoadedMore) return result;
  }
}

/** Neither a dead connection nor a mistyped namespace may pass for a healthy one. */
async function requireAnswers(source: Source, snapshot: Snapshot): Promise<void> {
  const { namespace } = snapshot;
  const podFailure = snapshot.failures.get('pods');
  if (podFailure && !podFailure.isExpected && snapshot.failures.has('events')) {
    throw podFailure.error instanceof TimedOut
      ? new Error(`No answer from the cluster (${source.name}).`)
      : podFailure.error;
  }
  if (namespace === undefined || snapshot.find(NAMESPACES, undefined, namespace) !== null) return;
  const hint = didYouMean(namespace, await source.names({ resource: NAMESPACES }).catch(() => []));
  throw new Error(`Namespace "${namespace}" was not found (${source.name}).${hint}`);
}

/** Surveys the objects while the metrics are read, and once more if those hold anything of note. */
async function surveyWith(
  reading: MetricsReading | undefined,
  source: Source,
  snapshot: Snapshot,
  focus: Focus | undefined,
): Promise<{ survey: Survey; metrics: Metrics | NoMetrics }> {
  const runSurvey = () => repeatUntilLoaded(snapshot, () => new Survey(snapshot, focus));
  try {
    const survey = await runSurvey();
    await requireAnswers(source, snapshot);
    if (!reading) return { survey, metrics: { why: 'a dump has none', isAbsent: true } };
    const metrics = await reading.finish(killedContainers(survey.groups, snapshot));
    if ('why' in metrics) return { survey, metrics };
    snapshot.metrics = metrics;
    const { alerts, throttled, memory, volumes } = metrics;
    const hasNews = [alerts, throttled, memory, volumes].some((list) => list.length > 0);
    return { survey: hasNews ? await runSurvey() : survey, metrics };
  } finally {
    reading?.stop();
  }
}

export async function diagnose(source: Source, question: Question, redactor: Redactor): Promise<Report> {
  const { kind, name } = question;
  if (name !== undefined && kind === undefined) throw new UsageError('A name needs its kind.');
  const resource = kind === undefined ? undefined : await source.resolve(kind);
  if (resource && name !== undefined && isSameResource(resource, NAMESPACES))
    return diagnose(source, { namespace: name }, redactor);

  const focus = resource && (await focusOf(source, resource, question));
  const namespace = resource?.namespaced === false ? undefined : question.namespace;
  const snapshot = new Snapshot(source, namespace, focus?.named && refOf(focus.named));
  // Asked for now, they are read while the pods are.
  if (resource?.namespaced !== false) settingsIn(snapshot);
  const reading = source.metrics?.({ namespace, name, hasPods: resource?.namespaced !== false });
  const { survey, metrics } = await surveyWith(reading, source, snapshot, focus);

  const isAsked = (ref: ObjectRef): boolean =>
    !resource || (ref.kind === resource.kind && (name ?? ref.name) === ref.name);
  const dependencies = new Set(survey.logs?.dependencies.map((service) => keyOf(refOf(service))));
  const isWanted = (ref: ObjectRef): boolean => isAsked(ref) || dependencies.has(keyOf(ref));
  const causeGroups = survey.groups.all().filter(({ involved }) => [...involved.values()].some(isWanted));
  const { findings, leads } = await repeatUntilLoaded(snapshot, () => {
    const knowingAll = redactor.knowing(snapshot.secretValues);
    const ofLogs = survey.logs ? leadsIn(survey.logs, survey.groups, focus && isAsked, snapshot) : [];
    const found = [...survey.leads.filter(({ object }) => isWanted(object)), ...ofLogs];
    return {
      findings: causeGroups.map((group) => explain(group, snapshot, knowingAll)),
      leads: found.map((lead) => ({ ...lead, text: tidyLine(lead.text, knowingAll) })),
    };
  });

  const failures = [...snapshot.failures.values()];
  const hasMissedReads = failures.some(({ what, error, isExpected }) =>
    what === 'pods' ? !(error instanceof NotHeld) : !isExpected && what !== 'logs' && what !== 'old values',
  );
  const gaps = [...survey.gaps, ...survey.groups.malformed, ...(source.gaps ?? [])];
  const caveats = listSome([...snapshot.maskingCaveats], 3);
  const unmasked = caveats ? [{ what: 'secret values in the evidence', why: caveats }] : [];
  const starting = [...survey.starting.values()].filter(isAsked);
  const subject = resource ? `with ${name === undefined ? resource.plural : `${resource.kind} ${name}`} ` : '';
  const place = resource?.namespaced === false ? '' : `in ${namespace ?? 'all namespaces'} `;
  return {
    where: `${subject}${place}(${source.name})`,
    findings: findings.sort(byUrgency),
    leads,
    coverage: coverageOf(survey.logs, metrics, snapshot),
    starting: starting.sort((a, b) => Number(a.kind === PODS.kind) - Number(b.kind === PODS.kind)),
    not_checked: distinct([...failures, ...gaps, ...metricsGaps(metrics, survey.logs), ...unmasked], ({ what }) => what)
      .map(({ what, why }) => ({ what, why: tidyLine(why, redactor) }))
      .sort((a, b) => a.what.localeCompare(b.what)),
    conclusive: !hasMissedReads && gaps.length === 0,
  };
}

// What is added to an incident once its question is open: changes, log patterns, metrics and the runbook.
import {
  errorOf,
  isSameObject,
  openRunbooks,
  type Agent,
  type CallOptions,
  type CallResult,
  type Passage,
} from '@bowline/agent';
import {
  formatTime,
  messageOf,
  UNEXPLAINED_ALERT,
  type ChangeTimeline,
  type Chart,
  type Finding,
  type ObjectRef,
} from '@bowline/kit';
import { comparedIn } from '@bowline/kit/metrics';
import { objectOf } from '../incidents/labels.ts';
import type { ObjectLog, Part } from '../incidents/types.ts';
import type { StoredIncident } from '../incidents/format.ts';
import { liveCauses, msSince, nameOfAlert, severityOf } from '../incidents/state.ts';
import type { Services } from './services.ts';

const BEFORE_MS = 3600_000;
const CHARTS_BEFORE_MS = 30 * 60_000;
/** While an incident is open, its background is gathered anew at these ages, so that its charts go on. */
const REFRESH_MINUTES = [1, 3, 10, 30, 60, 180];
const TIMELINE_BYTES = 128 * 1024;
const CHART_BYTES = 512 * 1024;
const PATTERNS_BYTES = 64 * 1024;
const MOST_LOGS = 3;
const MOST_EXPRESSIONS = 2;
const MOST_NAMES = 3;
const KINDS_WITH_PODS = ['Deployment', 'StatefulSet', 'DaemonSet', 'Job', 'Pod'];

interface Gathering {
  agent: Agent;
  incident: StoredIncident;
  signal: AbortSignal;
}

/** Changes whenever the background is out of date. */
export function backgroundKeyOf({ diagnosed, causes, closed, opened_at: openedAt }: StoredIncident): string {
  const refreshes = REFRESH_MINUTES.filter((minutes) => msSince(openedAt) >= minutes * 60_000).length;
  return JSON.stringify([diagnosed?.revision, causes[0]?.finding.id, closed ? 'closed' : refreshes]);
}

function since({ opened_at: openedAt }: StoredIncident, beforeMs: number): string {
  return formatTime(Date.parse(openedAt) - beforeMs);
}

/** The workloads from the cause to the symptom or, if no cause was found, those that the alerts name. */
function workloadsOf({ causes, alerts, scope }: StoredIncident): ObjectRef[] {
  const [cause] = causes;
  const { kind, name, namespace } = scope;
  const asked = kind !== undefined && name !== undefined ? [{ kind, namespace, name }] : [];
  const named = [...alerts.values()].slice(0, 20).flatMap(({ labels }) => objectOf(labels) ?? []);
  const all = cause ? [...cause.path.toReversed(), ...cause.finding.affected] : [...asked, ...named];
  const withPods = all.filter((object) => KINDS_WITH_PODS.includes(object.kind));
  const controllers = withPods.filter((object) => object.kind !== 'Pod');
  const chosen = controllers.length > 0 ? controllers : withPods;
  return chosen.filter((object, index) => chosen.findIndex((other) => isSameObject(object, other)) === index);
}

/** The results that worked. It throws if none did. */
function thoseThatWorked<Result extends CallResult>(results: Result[]): Result[] {
  const worked = results.filter(({ failure }) => !failure);
  if (results[0] && worked.length === 0) throw new Error(results[0].text);
  return worked;
}

/** Calls `k8s_changes` for its data. It throws if the call fails. */
export async function readTimeline(
  agent: Pick<Agent, 'call'>,
  args: object,
  options: CallOptions,
): Promise<ChangeTimeline> {
  const { text, failure, data } = await agent.call('k8s_changes', args, options);
  if (failure) throw errorOf(failure, text);
  if (!data?.timeline)
    throw new Error('The Kubernetes server sent no timeline as data. If it runs elsewhere, upgrade it.');
  return data.timeline;
}

async function changesOf({ agent, incident, signal }: Gathering): Promise<ChangeTimeline> {
  const { context, namespace, all_namespaces: isAll } = incident.scope;
  // In an incident of the whole cluster, what changed near the cause says most.
  const near = namespace ?? (isAll ? incident.causes[0]?.finding.object.namespace : undefined);
  const args = {
    context,
    namespace: near,
    all_namespaces: near === undefined ? isAll : undefined,
    since: since(incident, BEFORE_MS),
  };
  return readTimeline(agent, args, { signal, dataBytes: TIMELINE_BYTES });
}

async function logsOf({ agent, incident, signal }: Gathering): Promise<ObjectLog[]> {
  const { context } = incident.scope;
  const results = [];
  for (const object of workloadsOf(incident).slice(0, MOST_LOGS)) {
    const args = { ...object, context, view: 'patterns', since: since(incident, BEFORE_MS) };
    results.push({ object, ...(await agent.call('k8s_get', args, { signal, dataBytes: PATTERNS_BYTES })) });
  }
  return thoseThatWorked(results).map(({ object, text, data }) => ({ object, text, patterns: data?.patterns }));
}

/** An alert's expression has values only while it fires. Without its comparison it shows the time before, too. */
async function chartOfAlert(
  { agent, incident, signal }: Gathering,
  name: string,
  expression: string,
): Promise<CallResult> {
  const compared = comparedIn(expression);
  const threshold = compared && Number(expression.slice(compared.length).replace(/^[<>=!]+/, ''));
  const limit = typeof threshold === 'number' && Number.isFinite(threshold) ? threshold : undefined;
  const args = { query: compared?.trim() ?? expression, since: since(incident, CHARTS_BEFORE_MS) };
  const options = { signal, dataBytes: CHART_BYTES };

  let result = await agent.call('k8s_metrics', { ...args, context: incident.scope.context }, options);
  const hasSeries = result.data?.charts?.some(({ series }) => series.length > 0);
  // The monitoring server knows nothing of `k8s.scope`, so it does not get what that has refused.
  const mayTryOther = !hasSeries && result.failure !== 'refused';
  if (mayTryOther && (await agent.tools()).some((tool) => tool.name === 'metrics_query'))
    result = await agent.call('metrics_query', args, options);
  const charts = result.data?.charts?.map((chart) => ({
    ...chart,
    title: `${name}: ${args.query}`,
    series: chart.series.map((one) => ({ ...one, limit })),
  }));
  return { ...result, data: { charts } };
}

async function chartsOf(gathering: Gathering): Promise<Chart[]> {
  const { agent, incident, signal } = gathering;
  const expressions = new Map<string, string>();
  for (const alert of incident.alerts.values()) {
    if (alert.expression !== undefined && expressions.size < MOST_EXPRESSIONS)
      expressions.set(alert.expression, nameOfAlert(alert));
  }
  const results: CallResult[] = [];
  for (const [expression, name] of expressions) results.push(await chartOfAlert(gathering, name, expression));
  const [workload] = workloadsOf(incident);
  if (workload) {
    const args = { ...workload, context: incident.scope.context, since: since(incident, CHARTS_BEFORE_MS) };
    const result = await agent.call('k8s_metrics', args, { signal, dataBytes: CHART_BYTES });
    const charts = result.data?.charts?.map((chart) => ({ ...chart, title: `${workload.name}: ${chart.title}` }));
    results.push({ ...result, data: { charts } });
  }
  const charts = thoseThatWorked(results).flatMap(({ data }) => data?.charts ?? []);
  const drawable = charts.filter(({ series }) => series.length > 0);
  // With nothing to draw, a refusal must not look as if there were no metrics.
  const refused = results.find(({ failure }) => failure === 'refused');
  if (drawable.length === 0 && refused) throw new Error(refused.text);
  return drawable;
}

async function runbookOf({ agent, incident, signal }: Gathering): Promise<Passage | undefined> {
  const [cause] = incident.causes;
  const names = cause?.alerts ?? [...new Set([...incident.alerts.values()].map(nameOfAlert))];
  if (!cause && names.length === 0) return undefined;
  const [object = { kind: 'Alert', name: '' }] = workloadsOf(incident);
  const finding: Finding = cause?.finding ?? {
    id: '',
    rule: UNEXPLAINED_ALERT,
    severity: severityOf(incident),
    object,
    cause: '',
    affected: [],
    evidence: [],
    fixes: [],
  };
  const warnings: string[] = [];
  const find = await openRunbooks(agent, { signal, onWarning: (warning) => warnings.push(warning) });
  const passage = await find({ ...finding, alerts: names.slice(0, MOST_NAMES).map((name) => ({ name })) });
  if (!passage && warnings.length > 0) throw new Error(warnings.join(' '));
  return passage;
}

/** Gathers each part, and shows it as soon as it is there. A part that fails keeps what it had. */
export async function gatherBackground(
  { incidents, conversations, signal }: Services,
  incident: StoredIncident,
): Promise<void> {
  const key = backgroundKeyOf(incident);
  const gathering = { agent: conversations.agentOf(incident), incident, signal };
  const { background } = incident;
  async function refreshed<Value>(
    earlier: Part<Value> | undefined,
    gather: (given: Gathering) => Promise<Value | undefined>,
  ): Promise<Part<Value>> {
    try {
      return { value: await gather(gathering) };
    } catch (error) {
      signal.throwIfAborted();
      return { value: earlier?.value, problem: messageOf(error) };
    }
  }

  background.changes = await refreshed(background.changes, changesOf);
  incidents.changed(incident);
  // Once the cause has gone, so have the pods that logged it. What they logged is the evidence, and stays.
  const isPast = incident.causes.length > 0 && liveCauses(incident).length === 0;
  if (!isPast || !background.logs) background.logs = await refreshed(background.logs, logsOf);
  incidents.changed(incident);
  background.charts = await refreshed(background.charts, chartsOf);
  if (!isPast || !background.runbook) background.runbook = await refreshed(background.runbook, runbookOf);
  incident.background_key = key;
  incidents.changed(incident);
}

// `k8s_metrics`: what a workload, a node or a namespace has used over time, or the answer to a user's PromQL.
import {
  ageOf,
  byteLength,
  failureKind,
  formatTime,
  listSome,
  messageOf,
  oneLine,
  plural,
  RefusedError,
  shorten,
  UsageError,
} from '@bowline/kit';
import type { CallContext, ResultContext, ToolResult } from '@bowline/kit';
import {
  answerQuery,
  formatMatcher,
  formatTimeIn,
  formatWarnings,
  periodOf,
  stepsFor,
  unpacked,
  type Period,
  type Steps,
} from '@bowline/kit/metrics';
import type { Cluster } from '../../cluster/cluster.ts';
import { findPrometheus, type FoundPrometheus } from '../../cluster/metrics/find-prometheus.ts';
import { inNamespace } from '../../cluster/metrics/queries.ts';
import type { Pod } from '../../objects/kinds.ts';
import { statusesOf } from '../../objects/workloads/pods.ts';
import { readChanges } from '../changes/list-changes.ts';
import { newestFirst } from '../changes/timeline.ts';
import { containerCharts, nodeCharts, volumeChart, type Chart } from './charts.ts';
import { ChartRows, WIDTH } from './format.ts';
import { subjectOf, type Subject, type SubjectArguments } from './subject.ts';

const MOST_CHANGES = 6;
const SHORTEST_RATE_SECONDS = 120;
/** More series get longer steps. A workload's past pods count too. */
const FEWEST_SERIES_EXPECTED = 5000;

type MetricsCall = ResultContext & Pick<CallContext, 'dataBytes'>;

export interface MetricsArguments extends SubjectArguments {
  since?: string | undefined;
  query?: string | undefined;
}

async function requirePrometheus(cluster: Cluster, namespace: string | undefined): Promise<FoundPrometheus> {
  try {
    return await findPrometheus(cluster, namespace);
  } catch (error) {
    if (failureKind(error) !== 'failed') throw error;
    const advice = 'k8s.prometheus names one. For the use right now, k8s_get has the view top.';
    throw new Error(`No metrics (context ${cluster.context.name}): ${messageOf(error).replace(/\.$/, '')}. ${advice}`);
  }
}

function refuseQuery(key: string): never {
  throw new RefusedError(
    `Refused: PromQL can read anything, so query is off while k8s.scope.${key} is set. Give kind and name.`,
  );
}

async function answerPromql(
  cluster: Cluster,
  args: MetricsArguments & { query: string },
  period: Period,
  call: MetricsCall,
): Promise<ToolResult> {
  const { scope } = cluster.config;
  if (scope.namespaces) refuseQuery('namespaces');
  if (scope.enabled_resource_kinds) refuseQuery('enabled_resource_kinds');
  if (args.kind !== undefined || args.name !== undefined)
    throw new UsageError('Give query, or kind and name, not both. A query chooses its series by its own matchers.');
  const { client, name, matchers } = await requirePrometheus(cluster, args.namespace);
  if (scope.contexts && matchers.length > 0) refuseQuery('contexts');

  const lines = [`From ${name} (context ${cluster.context.name}).`];
  if (matchers.length > 0)
    lines.push(`It may hold other clusters too. This one has ${matchers.map(formatMatcher).join(', ')}.`);
  if (args.namespace !== undefined && !args.query.includes('namespace'))
    lines.push('The argument namespace does not narrow a query.');
  const heading = lines.join(' ');
  const room = { ...call, signal: cluster.signal, maxBytes: call.maxBytes - byteLength(heading) - 1 };
  const { text, data } = await answerQuery(client, args.query, period, room);
  return { text: `${heading}\n${text}`, data };
}

function chartsOf(
  { namespace, containers, claims, node }: Subject,
  { matchers }: FoundPrometheus,
  steps: Steps,
): Chart[] {
  const seconds = steps.step / 1000;
  const windows = {
    step: `${seconds}s`,
    rate: `${Math.max(seconds + SHORTEST_RATE_SECONDS / 2, SHORTEST_RATE_SECONDS)}s`,
  };
  return [
    ...(node ? nodeCharts(matchers, node.metadata.name, windows) : []),
    ...(containers ? containerCharts([...matchers, ...containers], windows) : []),
    ...(claims?.length === 0 ? [] : [volumeChart([...matchers, ...inNamespace(namespace)], claims)]),
  ];
}

/** The kubelet's own count, which needs no kube-state-metrics. */
function restartsNow(pods: readonly Pod[]): string[] {
  const restarted = pods
    .flatMap((pod) => statusesOf(pod).map((status) => ({ pod, status })))
    .filter(({ status }) => status.restartCount > 0);
  if (restarted.length === 0) return pods.length > 0 ? ['No container of the present pods has restarted.'] : [];
  restarted.sort((a, b) => b.status.restartCount - a.status.restartCount);
  const texts = restarted.map(({ pod, status }) => {
    const ended = status.state?.terminated ?? status.lastState?.terminated;
    const last = ended ? `, last ${ended.reason ?? 'ended'} ${ageOf(ended.finishedAt)} ago` : '';
    return `${pod.metadata.name}/${status.name} (${plural(status.restartCount, 'restart')}${last})`;
  });
  return [`Restarted: ${listSome(texts, 4)}.`];
}

/** A line with a mark under the place of each change in the sparklines, and the changes in words. */
async function markedChanges(
  cluster: Cluster,
  args: MetricsArguments,
  steps: Steps,
  { redactor }: ResultContext,
): Promise<string[]> {
  const { kind, name, namespace } = args;
  const question = { kind: name === undefined ? undefined : kind, name, namespace, since: formatTime(steps.start) };
  const changes = await readChanges(cluster, question, redactor).then(newestFirst, (error: unknown) =>
    messageOf(error),
  );
  if (typeof changes === 'string') return [`Changes were not read: ${shorten(oneLine(changes), 200)}`];
  if (changes.length === 0) return ['No change to it was found in this period.'];

  const marks = Array.from({ length: WIDTH }, () => '·');
  for (const { time } of changes) {
    const share = (time * 1000 - steps.start) / (steps.end - steps.start);
    marks[Math.max(Math.min(Math.floor(share * WIDTH), WIDTH - 1), 0)] = '▲';
  }
  const shown = changes.slice(0, MOST_CHANGES).toReversed();
  const lines = shown.map((change) => {
    const text = redactor.redact(`${change.kind} ${change.name} ${change.what}`);
    return `  ${formatTimeIn(steps, change.time * 1000)} ${shorten(oneLine(text), 160)}`;
  });
  const cut = changes.length > shown.length ? `, the last ${shown.length} of ${changes.length}` : '';
  return [`Changes${cut} (k8s_changes has the details):`, `  ${marks.join('')}`, ...lines];
}

export async function showMetrics(cluster: Cluster, args: MetricsArguments, call: MetricsCall): Promise<ToolResult> {
  const period = periodOf({ since: args.since });
  if (args.query !== undefined) return answerPromql(cluster, { ...args, query: args.query }, period, call);

  const subject = await subjectOf(cluster, args);
  const prometheus = await requirePrometheus(cluster, subject.namespace);
  const steps = stepsFor(period, FEWEST_SERIES_EXPECTED);
  const warnings: string[] = [];
  async function read(chart: Chart): Promise<ChartRows> {
    const rows = new ChartRows(chart, subject);
    const scanned = await prometheus.client.scan(chart.promql, steps, cluster.signal, (series) =>
      rows.add(unpacked(series)),
    );
    warnings.push(...scanned.warnings);
    return rows;
  }
  const [changes, ...charts] = await Promise.all([
    markedChanges(cluster, args, steps, call),
    ...chartsOf(subject, prometheus, steps).map(read),
  ]);

  const when = `from ${formatTime(steps.start)} to ${formatTime(steps.end)}`;
  const heading = [
    `${subject.title} (context ${cluster.context.name}) ${when}, from ${prometheus.name}.`,
    ...(charts.every(({ isEmpty }) => isEmpty)
      ? ['It has no series of this, which says nothing about its health.']
      : []),
    ...subject.notes,
    ...formatWarnings(warnings, call.redactor),
  ];
  const textWith = (mostRows: number): string =>
    [
      ...heading,
      ...charts.flatMap((rows) => rows.format(steps, mostRows)),
      ...restartsNow(subject.pods),
      ...changes,
    ].join('\n');
  const text = [8, 5, 3].map(textWith).find((one) => byteLength(one) <= 0.75 * call.maxBytes) ?? textWith(2);
  return { text, data: call.dataBytes > 0 ? { charts: charts.flatMap((rows) => rows.data(steps) ?? []) } : undefined };
}

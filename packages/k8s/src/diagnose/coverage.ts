// What a diagnosis has looked at, so that an all-clear claims no more than that.
import { formatTime, listSome, plural } from '@bowline/kit';
import type { LogSurvey } from './errors/survey-logs.ts';
import { keyOf, refOf } from '../objects/object-ref.ts';
import type { Gap } from './finding.ts';
import type { Metrics, NoMetrics } from './sources/metrics-data.ts';
import type { Snapshot } from './snapshot.ts';
import type { ReadLog } from './sources/source.ts';

const NEVER_SEEN =
  'Not looked at: traces, live traffic, the logs of pods that are gone, and anything outside the cluster.';

function howFarBack(logs: readonly ReadLog[]): string {
  if (logs.some(({ readAt }) => readAt === undefined)) return 'as far as the dump has them';
  const starts = logs.filter(({ isCut }) => isCut).map(({ firstTime }) => firstTime ?? 0);
  if (starts.length === 0) return 'all that the node keeps';
  return `${plural(starts.length, 'long log')} only in part, but all back to ${formatTime(Math.max(...starts))}`;
}

function logsCovered({ sample }: LogSurvey, snapshot: Snapshot): string {
  const read = [...snapshot.recentLogs.values()];
  if (read.length === 0) return sample.readyPods === 0 ? 'no log, since no pod is Ready' : 'no log of a Ready pod';
  const pods = new Set(read.map(({ pod }) => keyOf(refOf(pod))));
  const sampled = sample.pods.filter((pod) => pods.has(keyOf(refOf(pod)))).length;
  const all = sample.readyPods === undefined ? 'more Ready pods' : plural(sample.readyPods, 'Ready pod');
  const others = pods.size > sampled ? ` and of ${pods.size - sampled} that they call` : '';
  const logs = read.map(({ log }) => log);
  const lines = logs.reduce((sum, log) => sum + log.lines, 0);
  return `the logs of ${sampled} of ${all}${others} (${plural(lines, 'line')}, ${howFarBack(logs)})`;
}

/** Prometheus may lack a node's kubelet, or not have scraped a new pod yet. Only the sampled pods are compared. */
function unmeasuredPods({ measuredPods }: Metrics, logs: LogSurvey | undefined): Gap[] {
  if (!measuredPods || !logs) return [];
  const names = logs.sample.pods.map(({ metadata }) => metadata.name).filter((name) => !measuredPods.has(name));
  if (names.length === 0) return [];
  return [{ what: `the CPU and memory of ${listSome(names, 3)}`, why: 'no series in Prometheus' }];
}

/** A Prometheus that is there and failed is a gap, like any read that failed. */
export function metricsGaps(metrics: Metrics | NoMetrics, logs: LogSurvey | undefined): Gap[] {
  if (!('why' in metrics)) return [...metrics.gaps, ...unmeasuredPods(metrics, logs)];
  return metrics.isAbsent ? [] : [{ what: 'metrics and alerts', why: metrics.why }];
}

function metricsCovered(metrics: Metrics | NoMetrics): string[] {
  if ('why' in metrics) return metrics.isAbsent ? [`Metrics and alerts were not checked: ${metrics.why}.`] : [];
  const { source, covered, absent } = metrics;
  const lacks =
    absent.length > 0 ? `; not checked, since it has no data on them here: ${absent.toSorted().join(', ')}` : '';
  return [`From ${source}: ${covered.toSorted().join(', ') || 'nothing'}${lacks}.`];
}

/** `logs` is undefined for a kind that has no pods. */
export function coverageOf(logs: LogSurvey | undefined, metrics: Metrics | NoMetrics, snapshot: Snapshot): string {
  const hasMissedPods = [...snapshot.failures.values()].some(({ what }) => what === 'pods');
  if (hasMissedPods && snapshot.recentLogs.size === 0) {
    const covered = 'Looked at: the objects that could be read, and no log, since the pods could not be.';
    return [covered, ...metricsCovered(metrics), NEVER_SEEN].join(' ');
  }
  const covered = logs ? logsCovered(logs, snapshot) : 'no log';
  return [`Looked at: the objects' state and warnings, and ${covered}.`, ...metricsCovered(metrics), NEVER_SEEN].join(
    ' ',
  );
}

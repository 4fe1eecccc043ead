// The queries behind `k8s_metrics`, one for each section of its answer.
import type { Chart as ChartData } from '@bowline/kit';
import { equals, oneOf, selector, type Matcher } from '@bowline/kit/metrics';
import {
  CLAIM_LABELS,
  CONTAINER_LABELS,
  CPU_SECONDS,
  ofContainers,
  throttledShare,
  VOLUME_AVAILABLE,
  VOLUME_USED,
  WORKING_SET,
} from '../../cluster/metrics/queries.ts';

export type Unit = NonNullable<ChartData['unit']>;

export interface Chart {
  title: string;
  promql: string;
  unit: Unit;
  /** The limit that a row is held against. */
  resource?: 'cpu' | 'memory';
  /** Rows that are always zero are only counted. */
  hidesZero?: boolean;
  /** What it means if there is no series. */
  ifEmpty: string;
}

/** The durations in a query, as PromQL writes them. */
export interface Windows {
  /** From one point to the next. Memory is the most of each, so that no peak is lost. */
  step: string;
  /** For a rate, which needs two scrapes. */
  rate: string;
}

const NOT_SCRAPED = "no series: Prometheus does not scrape the kubelet's cAdvisor, or nothing ran in this period";

export function containerCharts(matchers: readonly Matcher[], { step, rate }: Windows): Chart[] {
  const each = (expression: string): string => `max by (${CONTAINER_LABELS}) (${expression})`;
  const memory = ofContainers(WORKING_SET, matchers);
  const restarts = ofContainers('kube_pod_container_status_restarts_total', matchers);
  return [
    {
      title: 'CPU',
      promql: each(`rate(${ofContainers(CPU_SECONDS, matchers)}[${rate}])`),
      unit: 'cores',
      resource: 'cpu',
      ifEmpty: NOT_SCRAPED,
    },
    {
      title: 'Throttled share of CPU periods',
      promql: throttledShare(matchers, rate),
      unit: 'share',
      hidesZero: true,
      ifEmpty: 'no series, as for containers that are idle or have no CPU limit',
    },
    {
      title: 'Memory (working set)',
      promql: `${each(`max_over_time(${memory}[${step}])`)} or ${each(`last_over_time(${memory}[1m])`)}`,
      unit: 'bytes',
      resource: 'memory',
      ifEmpty: NOT_SCRAPED,
    },
    {
      title: 'Restarts',
      promql: each(restarts),
      unit: 'count',
      hidesZero: true,
      ifEmpty: 'no history, which takes kube-state-metrics',
    },
  ];
}

/** Of these claims, or of all that the matchers leave. */
export function volumeChart(matchers: readonly Matcher[], claims?: readonly string[]): Chart {
  const chosen = claims ? [...matchers, oneOf('persistentvolumeclaim', claims)] : matchers;
  const of = (metric: string): string => `max by (${CLAIM_LABELS}) (${selector(metric, chosen)})`;
  return {
    title: 'Volumes, share used',
    promql: `${of(VOLUME_USED)} / (${of(VOLUME_USED)} + ${of(VOLUME_AVAILABLE)})`,
    unit: 'share',
    ifEmpty: 'no series: no claim is mounted, or its driver reports no use',
  };
}

/** Scrape configs put the node's name in one of these. */
const NODE_LABELS = ['node', 'instance', 'kubernetes_io_hostname'];

/** The whole machine, which is the root cgroup. kube-prometheus-stack drops that, so then its containers are summed. */
export function nodeCharts(matchers: readonly Matcher[], node: string, { rate }: Windows): Chart[] {
  function ofNode(metric: string, valueOf: (series: string) => string): string {
    const places = NODE_LABELS.map((label) => [...matchers, equals(label, node)]);
    const roots = places.map((place) => `max(${valueOf(selector(metric, [...place, equals('id', '/')]))})`);
    const containers = places.map((place) => `max by (${CONTAINER_LABELS}) (${valueOf(ofContainers(metric, place))})`);
    const sum = `label_replace(sum(${containers.join(' or ')}), "container", "the sum of its containers", "", "")`;
    return `(${roots.join(' or ')}) or on () ${sum}`;
  }
  const ifEmpty = "no series with the node's name";
  return [
    {
      title: 'CPU of the node',
      promql: ofNode(CPU_SECONDS, (series) => `rate(${series}[${rate}])`),
      unit: 'cores',
      resource: 'cpu',
      ifEmpty,
    },
    {
      title: 'Memory of the node (working set)',
      promql: ofNode(WORKING_SET, (series) => series),
      unit: 'bytes',
      resource: 'memory',
      ifEmpty,
    },
  ];
}

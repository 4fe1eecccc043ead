// The queries of a diagnosis. Prometheus first picks out what may be in trouble, and only those histories are read.
import { groupBy, plural } from '@bowline/kit';
import { escapeRegex, NAME_LABEL, oneOf, selector, workloadNameOf } from '@bowline/kit/metrics';
import type { Alert, Labels, Matcher, Sample } from '@bowline/kit/metrics';
import type { FoundPrometheus } from '../../cluster/metrics/find-prometheus.ts';
import {
  CLAIM_LABELS,
  CONTAINER_LABELS,
  inNamespace,
  ofContainers,
  PERIODS,
  THROTTLED_PERIODS,
  throttledShare,
  VOLUME_AVAILABLE,
  VOLUME_USED,
  WORKING_SET,
} from '../../cluster/metrics/queries.ts';
import type { Gap } from '../finding.ts';
import { readFiringAlerts } from './firing-alerts.ts';
import { WARM_UP_MS } from './metrics-data.ts';
import type {
  ContainerName,
  KilledContainer,
  MemoryHistory,
  MetricsQuestion,
  Points,
  Throttling,
  VolumeHistory,
} from './metrics-data.ts';
import { familyOf } from './ready-pods.ts';

/** Of each kind of trouble. */
const MOST_HISTORIES = 40;
const MOST_OF_ONE_WORKLOAD = 3;
/** In seconds. 26 hours show a slow leak and the last peak of a daily rhythm, and the last minutes a quick leak. */
const RESOLUTIONS = [
  { length: 93_600, step: 300 },
  { length: 7200, step: 60 },
  { length: 600, step: 3 },
];
const RESIDENT = 'container_memory_rss';
const CACHED = 'container_memory_total_active_file_bytes';
/** Of kube-state-metrics, for which a sidecar is an init container. */
const LIMITS = ['kube_pod_container_resource_limits', 'kube_pod_init_container_resource_limits'];
const NO_POINTS: Points = { times: [], values: [] };

const nameOf = ({ namespace = '', pod = '', container = '' }: Labels): ContainerName => ({ namespace, pod, container });
const containerKey = ({ namespace, pod, container }: Partial<ContainerName>) => `${namespace}/${pod}/${container}`;
const workloadKey = ({ namespace, pod = '', container }: Partial<ContainerName>) =>
  containerKey({ namespace, pod: workloadNameOf(pod), container });
const claimKey = ({ namespace, persistentvolumeclaim }: Labels): string => `${namespace}/${persistentvolumeclaim}`;

function anyOf(label: string, items: readonly Labels[]): Matcher {
  return oneOf(label, [...new Set(items.map((labels) => labels[label] ?? ''))]);
}

export class MetricsQueries {
  /** What was left out, or what the server said of its answers. */
  readonly gaps: Gap[] = [];
  readonly #prometheus: FoundPrometheus;
  readonly #question: MetricsQuestion;
  readonly #signal: AbortSignal;
  readonly #onAnswer: () => void;
  readonly #place: Matcher[];

  constructor(prometheus: FoundPrometheus, question: MetricsQuestion, signal: AbortSignal, onAnswer: () => void) {
    this.#prometheus = prometheus;
    this.#question = question;
    this.#signal = signal;
    this.#onAnswer = onAnswer;
    this.#place = [...prometheus.matchers, ...inNamespace(question.namespace)];
  }

  /** Undefined if it evaluates no rules. */
  async firingAlerts(): Promise<Alert[] | undefined> {
    const { alerts, warnings } = await readFiringAlerts(this.#prometheus, this.#signal);
    this.#onAnswer();
    this.#note(warnings);
    return alerts;
  }

  /**
   * The pods whose containers have series. Some runtimes give only those of whole pods, which no rule reads. For the
   * whole cluster, one empty name stands for them all.
   */
  async measuredPods(): Promise<string[]> {
    const each = this.#question.namespace === undefined ? '' : ' by (pod)';
    const samples = await this.#instant(`count${each} (${ofContainers(WORKING_SET, this.#place)})`);
    return samples.map(({ labels }) => labels.pod ?? '');
  }

  /** Undefined if there are no such series. */
  async throttled(): Promise<Throttling[] | undefined> {
    if (!(await this.#has(ofContainers(PERIODS, this.#place)))) return undefined;
    const periods = ofContainers(THROTTLED_PERIODS, this.#place);
    const each = `${CONTAINER_LABELS}, id`;
    // A sidecar that wakes once a minute may be throttled each time. One period a second is a tenth of all time.
    const isOften = `max by (${each}) (rate(${periods}[5m])) >= 1`;
    const goesOn = `max by (${each}) (irate(${periods}[3m])) > 0`;
    const all = await this.#instant(
      `(${throttledShare(this.#place, '5m', each)}) >= 0.25 and ${isOften} and ${goesOn}`,
    );
    const chosen = this.#worst(all, 'throttled container');
    if (chosen.length === 0) return [];
    const share = throttledShare(this.#among(chosen.map(({ labels }) => labels)), '2m');
    const histories = await this.#history(() => share, RESOLUTIONS.slice(1), containerKey);
    return chosen.map(({ labels, value }) => {
      const history = histories.get(containerKey(labels))?.points ?? NO_POINTS;
      return { ...nameOf(labels), cgroup: labels.id ?? '', share: value, history };
    });
  }

  /** The containers that are near their limit or may get there. With no limits in Prometheus, the largest. */
  async memorySuspects(): Promise<ContainerName[]> {
    const used = ofContainers(WORKING_SET, this.#place);
    const ahead = (window: string, seconds: number): string =>
      `${used} + clamp_min(deriv(${used}[${window}]), 0) * ${seconds}`;
    const forecasts = [ahead('2h', 86_400), ahead('15m', 10_800)].map((one) => `max by (${CONTAINER_LABELS}) (${one})`);
    const forecast = `((${forecasts[0]} > ${forecasts[1]}) or ${forecasts[1]})`;
    // kube-prometheus drops the kubelet's series of limits, and has those of kube-state-metrics.
    const ofKubelet = ofContainers('container_spec_memory_limit_bytes', this.#place);
    const ofState = selector(undefined, [oneOf(NAME_LABEL, LIMITS), ...this.#place, oneOf('resource', ['memory'])]);
    const limits = `max by (${CONTAINER_LABELS}) (${ofKubelet} or ${ofState})`;
    const now = `max by (${CONTAINER_LABELS}) (${used})`;
    // Ranked by how full each is now. A start-up makes a steep forecast, and must not crowd out the others.
    const atRisk = `(${now} / (${limits} > 0)) and (${forecast} >= 0.85 * ${limits})`;
    const all = await this.#instant(`(${atRisk}) or (${now} unless on () ${limits})`);
    return this.#worst(all, 'container').map(({ labels }) => nameOf(labels));
  }

  async memory(suspects: readonly ContainerName[], killed: readonly KilledContainer[]): Promise<MemoryHistory[]> {
    const first = killed.slice(0, MOST_HISTORIES);
    const wanted = [...new Map([...suspects, ...first].map((one) => [containerKey(one), one])).values()];
    if (wanted.length === 0) return [];
    const among = this.#among(wanted.map(({ namespace, pod }) => ({ namespace, pod })));
    const used = ofContainers(WORKING_SET, among);
    const parts = selector(undefined, [oneOf(NAME_LABEL, [RESIDENT, CACHED]), ...among]);
    const [histories, shares, peaks] = await Promise.all([
      this.#history(
        (step) => `max by (${CONTAINER_LABELS}, id) (min_over_time(${used}[${step}s]))`,
        RESOLUTIONS,
        (labels) => `${containerKey(labels)} ${labels.id}`,
      ),
      this.#instant(`max by (${NAME_LABEL}, ${CONTAINER_LABELS}) (${parts})`),
      this.#peaks(first),
    ]);
    const runsOf = groupBy(histories.values(), ({ labels }) => containerKey(labels));
    const sharesOf = groupBy(shares, ({ labels }) => containerKey(labels));
    const hasJustStarted = (name: ContainerName) =>
      runsOf.get(containerKey(name))?.some(({ points }) => Date.now() - (points.times[0] ?? 0) < WARM_UP_MS);
    const levels = await this.#settledLevels(suspects.filter(hasJustStarted));
    return wanted.map(({ namespace, pod, container }) => {
      const key = containerKey({ namespace, pod, container });
      const runs = new Map(runsOf.get(key)?.map(({ labels, points }) => [labels.id ?? '', points]));
      const valueOf = (metric: string) => sharesOf.get(key)?.find(({ labels }) => labels[NAME_LABEL] === metric)?.value;
      return {
        namespace,
        pod,
        container,
        runs,
        peak: peaks.get(key),
        settled: levels.get(workloadKey({ namespace, pod, container })),
        resident: valueOf(RESIDENT),
        cached: valueOf(CACHED),
      };
    });
  }

  /** Undefined if there are no such series. */
  async volumes(): Promise<VolumeHistory[] | undefined> {
    const of = (expression: string): string => `max by (${CLAIM_LABELS}) (${expression})`;
    const used = selector(VOLUME_USED, this.#place);
    if (!(await this.#has(used))) return undefined;
    const available = of(selector(VOLUME_AVAILABLE, this.#place));
    const fullness = `${of(used)} / (${of(used)} + ${available})`;
    const mayFill = ['6h', '30m'].map((window) => `${of(`deriv(${used}[${window}])`)} * 7 * 86400 > ${available}`);
    const all = await this.#instant(`(${fullness}) and (${fullness} >= 0.9 or ${mayFill.join(' or ')})`);
    const chosen = this.#worst(all, 'volume').map(({ labels }) => labels);
    if (chosen.length === 0) return [];
    const among = [...this.#prometheus.matchers, anyOf('namespace', chosen), anyOf('persistentvolumeclaim', chosen)];
    const [histories, free] = await Promise.all([
      this.#history((step) => of(`min_over_time(${selector(VOLUME_USED, among)}[${step}s])`), RESOLUTIONS, claimKey),
      this.#instant(of(selector(VOLUME_AVAILABLE, among))),
    ]);
    return free.map(({ labels, value }) => {
      const { namespace = '', persistentvolumeclaim: claim = '' } = labels;
      return { namespace, claim, available: value, used: histories.get(claimKey(labels))?.points ?? NO_POINTS };
    });
  }

  /** By `workloadKey`, the highest level that a container of these workloads has kept for half an hour in the last day. */
  async #settledLevels(containers: readonly ContainerName[]): Promise<Map<string, number>> {
    const levels = new Map<string, number>();
    if (containers.length === 0) return levels;
    const workloads = new Set(containers.map(({ pod }) => escapeRegex(workloadNameOf(pod))));
    const used = ofContainers(WORKING_SET, [
      ...this.#place,
      { label: 'pod', operator: '=~', value: `(?:${[...workloads].join('|')})(?:-.*)?` },
    ]);
    const level = `avg_over_time(${used}[15m])`;
    const levelBefore = `avg_over_time(${used}[15m] offset 30m)`;
    const kept = `${level} and abs(${level} / ${levelBefore} - 1) <= 0.02`;
    const samples = await this.#instant(`max by (${CONTAINER_LABELS}) (max_over_time((${kept})[1d:15m]))`);
    for (const { labels, value } of samples) {
      const key = workloadKey(labels);
      levels.set(key, Math.max(levels.get(key) ?? 0, value));
    }
    return levels;
  }

  /** By the key of each killed container. */
  async #peaks(killed: readonly KilledContainer[]): Promise<Map<string, number>> {
    const patterns = new Set(killed.flatMap(({ siblings }) => siblings ?? []));
    const peaks = new Map<string, number>();
    if (patterns.size === 0) return peaks;
    const used = ofContainers(WORKING_SET, [
      ...this.#place,
      { label: 'pod', operator: '=~', value: [...patterns].join('|') },
    ]);
    const samples = await this.#instant(`max by (${CONTAINER_LABELS}) (max_over_time(${used}[1d]))`);
    for (const one of killed) {
      const pods = new RegExp(`^(?:${one.siblings ?? ''})$`);
      const own = samples.filter(
        ({ labels }) =>
          labels.namespace === one.namespace && labels.container === one.container && pods.test(labels.pod ?? ''),
      );
      if (own.length > 0) peaks.set(containerKey(one), Math.max(...own.map(({ value }) => value)));
    }
    return peaks;
  }

  #among(pods: readonly Labels[]): Matcher[] {
    return [...this.#prometheus.matchers, anyOf('namespace', pods), anyOf('pod', pods)];
  }

  /** The highest few of each workload, those of the object that was named first. */
  #worst(samples: readonly Sample[], noun: string): Sample[] {
    const { name } = this.#question;
    const isNamed = ({ labels }: Sample): number =>
      Number(name !== undefined && (labels.pod ?? labels.persistentvolumeclaim ?? '').startsWith(name));
    const ranked = samples.toSorted((a, b) => isNamed(b) - isNamed(a) || b.value - a.value);
    const workloads = groupBy(ranked, ({ labels }) =>
      labels.pod === undefined ? claimKey(labels) : `${familyOf(labels.namespace, labels.pod)}/${labels.container}`,
    );
    const left = workloads.size - MOST_HISTORIES;
    if (left > 0)
      this.gaps.push({ what: `the history of ${plural(left, `more ${noun}`)}`, why: 'only the worst are read' });
    const each = Math.min(Math.max(Math.floor(MOST_HISTORIES / workloads.size), 1), MOST_OF_ONE_WORKLOAD);
    return [...workloads.values()].slice(0, MOST_HISTORIES).flatMap((alike) => alike.slice(0, each));
  }

  async #has(series: string): Promise<boolean> {
    const samples = await this.#instant(`count(${series})`);
    return samples.length > 0;
  }

  async #instant(promql: string): Promise<Sample[]> {
    const { samples, warnings } = await this.#prometheus.client.instant(promql, this.#signal);
    this.#onAnswer();
    this.#note(warnings);
    return samples;
  }

  /** Each series at all the resolutions, joined end to end. */
  async #history(
    queryFor: (stepSeconds: number) => string,
    resolutions: typeof RESOLUTIONS,
    keyOf: (labels: Labels) => string,
  ): Promise<Map<string, { labels: Labels; points: Points }>> {
    const now = Date.now();
    const answers = resolutions.map(({ length, step }, index) => {
      const end = now - (resolutions[index + 1]?.length ?? 0) * 1000;
      const steps = { start: now - (length - step) * 1000, end, step: step * 1000 };
      return this.#prometheus.client.range(queryFor(step), steps, this.#signal);
    });
    const joined = new Map<string, { labels: Labels; points: Points }>();
    for (const { series, warnings } of await Promise.all(answers)) {
      this.#note(warnings);
      for (const { labels, times, values } of series) {
        const { points } = joined.get(keyOf(labels)) ?? { points: NO_POINTS };
        const longer = { times: [...points.times, ...times], values: [...points.values, ...values] };
        joined.set(keyOf(labels), { labels, points: longer });
      }
    }
    return joined;
  }

  #note(warnings: readonly string[]): void {
    // Prometheus 3 also remarks on the style of a query.
    const [warning] = warnings.filter((text) => !text.startsWith('PromQL '));
    if (warning) this.gaps.push({ what: 'some metrics', why: `Prometheus warns: ${warning}` });
  }
}

// Reads Prometheus beside the other reads of a diagnosis, and sees to it that a slow one does not hold that up.
import { setMaxListeners } from 'node:events';
import { messageOf, oneLine } from '@bowline/kit';
import { alertNamespaceOf } from './alert-labels.ts';
import type { PrometheusAlert } from '@bowline/kit/metrics';
import type { Cluster } from '../../cluster/cluster.ts';
import type { Link } from '../../cluster/links.ts';
import {
  findPrometheus,
  forgetPrometheus,
  NoPrometheus,
  type FoundPrometheus,
} from '../../cluster/metrics/find-prometheus.ts';
import { PERIODS, VOLUME_USED, WORKING_SET } from '../../cluster/metrics/queries.ts';
import { allowsNamespace } from '../../cluster/scope.ts';
import { PODS } from '../../objects/kinds.ts';
import type { KilledContainer, Metrics, MetricsQuestion, MetricsReading, NoMetrics } from './metrics-data.ts';
import { MetricsQueries } from './metrics-queries.ts';

/** Once the other reads are done, how long to wait for a Prometheus that has not answered anything yet. */
const WAIT_FOR_FIRST_ANSWER_MS = 750;
/** And how long for one that has. */
const WAIT_FOR_ALL_ANSWERS_MS = 8000;
/** For this long after a wait in vain, only a Prometheus that has answered by then is waited for. */
const IMPATIENT_MS = 60_000;
const TOO_SLOW = 'Prometheus gave no answer in time';

const gaveUpAt = new WeakMap<Link, number>();

export class LiveMetricsReading implements MetricsReading {
  readonly #cluster: Cluster;
  readonly #question: MetricsQuestion;
  readonly #stopper = new AbortController();
  readonly #killed: Promise<readonly KilledContainer[]>;
  readonly #result: Promise<Metrics | NoMetrics>;
  #giveKilled: (killed: readonly KilledContainer[]) => void = () => {};
  #startSilenceTimer: (() => void) | undefined;
  #isAsking = false;
  #hasAnswered = false;

  constructor(cluster: Cluster, question: MetricsQuestion) {
    const signal = AbortSignal.any([cluster.signal, this.#stopper.signal]);
    setMaxListeners(0, signal);
    this.#cluster = cluster.withSignal(signal);
    this.#question = question;
    this.#killed = new Promise((resolve) => {
      this.#giveKilled = resolve;
    });
    this.#result = this.#read().catch((error: unknown) => {
      return { why: this.#whyOf(error), isAbsent: error instanceof NoPrometheus };
    });
  }

  async finish(killed: readonly KilledContainer[]): Promise<Metrics | NoMetrics> {
    this.#giveKilled(killed);
    const { link } = this.#cluster;
    const isImpatient = performance.now() - (gaveUpAt.get(link) ?? -Infinity) < IMPATIENT_MS;
    const timers = [setTimeout(() => this.stop(), WAIT_FOR_ALL_ANSWERS_MS)];
    const stopIfSilent = (): void => {
      if (!this.#hasAnswered) this.stop();
    };
    // The search for its Service is a read of the API server like any other, and does not count as silence.
    this.#startSilenceTimer = () => timers.push(setTimeout(stopIfSilent, isImpatient ? 0 : WAIT_FOR_FIRST_ANSWER_MS));
    if (this.#isAsking) this.#startSilenceTimer();

    const result = await this.#result;
    for (const timer of timers) clearTimeout(timer);
    if (!this.#stopper.signal.aborted) gaveUpAt.delete(link);
    else if (!isImpatient) gaveUpAt.set(link, performance.now());
    return result;
  }

  stop(): void {
    this.#stopper.abort(new Error(TOO_SLOW));
  }

  #whyOf(error: unknown): string {
    return this.#stopper.signal.aborted ? TOO_SLOW : oneLine(messageOf(error));
  }

  async #read(): Promise<Metrics> {
    const { namespace, hasPods } = this.#question;
    if (hasPods) await this.#cluster.requireKind(PODS);
    const onAnswer = (): void => {
      this.#hasAnswered = true;
    };
    const onAsking = (): void => {
      if (!this.#isAsking) this.#startSilenceTimer?.();
      this.#isAsking = true;
    };
    const prometheus = await findPrometheus(this.#cluster, namespace, { onAsking, onAnswer });
    const queries = new MetricsQueries(prometheus, this.#question, this.#cluster.signal);
    const metrics: Metrics = {
      source: prometheus.name,
      covered: [],
      absent: [],
      gaps: queries.gaps,
      alerts: [],
      throttled: [],
      memory: [],
      volumes: [],
    };

    /** One part that fails must not cost the others. `metric` is what the part needs. */
    const attempt = async <Item>(
      what: string,
      metric: string | undefined,
      read: () => Promise<Item[]>,
    ): Promise<Item[]> => {
      try {
        const isThere = metric === undefined || (await queries.has(metric).finally(onAnswer));
        const items = isThere ? await read() : [];
        (isThere ? metrics.covered : metrics.absent).push(what);
        return items;
      } catch (error) {
        forgetPrometheus(this.#cluster);
        metrics.gaps.push({ what, why: this.#whyOf(error) });
        return [];
      }
    };
    const readMemory = async () => queries.memory(await queries.memorySuspects(), await this.#killed);
    [metrics.alerts, metrics.throttled, metrics.memory, metrics.volumes] = await Promise.all([
      attempt('firing alerts', undefined, () => this.#firingAlerts(prometheus).finally(onAnswer)),
      hasPods ? attempt('CPU throttling', PERIODS, () => queries.throttled()) : [],
      hasPods ? attempt('memory use', WORKING_SET, readMemory) : [],
      hasPods ? attempt('volume use', VOLUME_USED, () => queries.volumes()) : [],
    ]);
    const [gap] = metrics.gaps;
    if (gap && metrics.covered.length + metrics.absent.length === 0) throw new Error(gap.why);
    return metrics;
  }

  async #firingAlerts({ client, matchers }: FoundPrometheus): Promise<PrometheusAlert[]> {
    const { alerts } = await client.alerts(this.#cluster.signal);
    const { scope } = this.#cluster.config;
    return alerts.filter(({ state, labels }) => {
      // A rule may have summed the cluster's label away.
      const isOfOtherCluster = matchers.some(({ label, value }) => (labels[label] ?? value) !== value);
      const namespace = alertNamespaceOf(labels);
      const isInScope = namespace === undefined || allowsNamespace(scope, namespace);
      const isAsked = this.#question.namespace === undefined || namespace === this.#question.namespace;
      return state === 'firing' && !isOfOtherCluster && isInScope && isAsked;
    });
  }
}

// Reads Prometheus beside the other reads of a diagnosis, and sees to it that a slow one does not hold that up.
import { setMaxListeners } from 'node:events';
import { messageOf, oneLine } from '@bowline/kit';
import type { Cluster } from '../../cluster/cluster.ts';
import type { Link } from '../../cluster/links.ts';
import { findPrometheus, forgetPrometheus, NoPrometheus } from '../../cluster/metrics/find-prometheus.ts';
import { PODS } from '../../objects/kinds.ts';
import { isWantedAlert } from './alert-labels.ts';
import type { KilledContainer, Metrics, MetricsQuestion, MetricsReading, NoMetrics } from './metrics-data.ts';
import { MetricsQueries } from './metrics-queries.ts';

/** Once the other reads are done, how long to wait for a Prometheus that has not answered anything yet. */
const WAIT_FOR_FIRST_ANSWER_MS = 750;
/** And how long for one that has. */
const WAIT_FOR_ALL_ANSWERS_MS = 8000;
/** For this long after a wait in vain, only a Prometheus that has answered by then is waited for. */
const IMPATIENT_MS = 60_000;
/** And only for this long, if last time it stalled after a first answer. */
const WAIT_AFTER_STALL_MS = 750;
const ALERTS = 'firing alerts';
const TOO_SLOW = 'Prometheus gave no answer in time';

const lastWaitInVain = new WeakMap<Link, { at: number; hadStalled: boolean }>();

/** Whether a query about use got through. Alerts do not count, since a Prometheus that is overloaded still lists them. */
function hasReadSeries(result: Metrics | NoMetrics): boolean {
  return !('why' in result) && [...result.covered, ...result.absent].some((what) => what !== ALERTS);
}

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
    const last = lastWaitInVain.get(link);
    const isImpatient = last !== undefined && performance.now() - last.at < IMPATIENT_MS;
    const waitMs = isImpatient && last.hadStalled ? WAIT_AFTER_STALL_MS : WAIT_FOR_ALL_ANSWERS_MS;
    const timers = [setTimeout(() => this.stop(), waitMs)];
    const stopIfSilent = (): void => {
      if (!this.#hasAnswered) this.stop();
    };
    // The search for its Service is a read of the API server like any other, and does not count as silence.
    this.#startSilenceTimer = () => timers.push(setTimeout(stopIfSilent, isImpatient ? 0 : WAIT_FOR_FIRST_ANSWER_MS));
    if (this.#isAsking) this.#startSilenceTimer();

    const result = await this.#result;
    for (const timer of timers) clearTimeout(timer);
    const hadStalled = this.#hasAnswered && !hasReadSeries(result);
    if (!this.#stopper.signal.aborted) lastWaitInVain.delete(link);
    else if (!isImpatient) lastWaitInVain.set(link, { at: performance.now(), hadStalled });
    else last.hadStalled ||= hadStalled;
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
    const queries = new MetricsQueries(prometheus, this.#question, this.#cluster.signal, onAnswer);
    const metrics: Metrics = {
      source: prometheus.name,
      covered: [],
      absent: [],
      gaps: queries.gaps,
      measuredPods: undefined,
      alerts: [],
      throttled: [],
      memory: [],
      volumes: [],
    };

    /** One part that fails must not cost the others. `read` gives undefined if Prometheus has nothing to go by. */
    const attempt = async <Item>(what: string, read: () => Promise<Item[] | undefined>): Promise<Item[]> => {
      try {
        const items = await read();
        (items ? metrics.covered : metrics.absent).push(what);
        return items ?? [];
      } catch (error) {
        forgetPrometheus(this.#cluster);
        metrics.gaps.push({ what, why: this.#whyOf(error) });
        return [];
      }
    };
    const readAlerts = async () => {
      const alerts = await queries.firingAlerts();
      return alerts?.filter(({ labels }) => isWantedAlert(labels, namespace, this.#cluster.config.scope));
    };
    const readMemory = async () => {
      const pods = await queries.measuredPods();
      if (pods.length === 0) return undefined;
      if (namespace !== undefined) metrics.measuredPods = new Set(pods);
      return queries.memory(await queries.memorySuspects(), await this.#killed);
    };
    [metrics.alerts, metrics.throttled, metrics.memory, metrics.volumes] = await Promise.all([
      attempt(ALERTS, readAlerts),
      hasPods ? attempt('CPU throttling', () => queries.throttled()) : [],
      hasPods ? attempt('memory use', readMemory) : [],
      hasPods ? attempt('volume use', () => queries.volumes()) : [],
    ]);
    const [gap] = metrics.gaps;
    if (gap && metrics.covered.length + metrics.absent.length === 0) throw new Error(gap.why);
    return metrics;
  }
}

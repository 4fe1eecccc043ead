import { untilAborted, UsageError, type Redactor } from '@bowline/kit';
import type { Pod } from '../../objects/kinds.ts';
import { METADATA_ONLY } from '../../cluster/api/connection.ts';
import { hasStatus } from '../../cluster/api/errors.ts';
import type { Collection, Ref } from '../../cluster/api/urls.ts';
import { withKind, type Cluster, type Page } from '../../cluster/cluster.ts';
import type { StoredHistory } from '../../cluster/history/history.ts';
import { recall } from '../../cluster/history/recall.ts';
import { tablePages } from '../../cluster/table.ts';
import { readLog } from '../../cluster/logs/read.ts';
import { summarizeLogFrom } from '../../cluster/logs/summarize-from.ts';
import { summarizeLog } from '../../cluster/logs/summarize.ts';
import { PodMasks, type PodMask } from '../../cluster/masking/pod-secrets.ts';
import type { KubeObject } from '../../objects/object.ts';
import { fieldSelector, formatSelector } from '../../objects/selector.ts';
import { statusOf } from '../../objects/workloads/pods.ts';
import type { MetricsQuestion, MetricsReading } from './metrics-data.ts';
import { LiveMetricsReading } from './metrics.ts';
import { ReadLimiter } from './read-limiter.ts';
import { slim } from './slim.ts';
import { NotHeld, type LogPart, type Narrowing, type ReadLog, type Source, type Suspects } from './source.ts';
import { readSuspects } from './suspects.ts';

const MOST_LISTED = 20_000;
const LOG_LINES = 200;
/** A log comes from the kubelet, which may be the very thing that is down. */
const LOG_SECONDS = 5;
/** A kubelet sends a long log line by line, so it gets more time. */
const LOG_BYTES_A_SECOND = 512 * 1024;
const LONGEST_LOG_SECONDS = 25;
/** Nodes that send no logs must leave time for the reads that follow. */
const ALL_READY_LOGS_SECONDS = 35;

export class LiveSource implements Source {
  readonly name: string;
  readonly now = Date.now();
  readonly remembered: Source['remembered'];
  readonly #cluster: Cluster;
  readonly #limiter: ReadLimiter;
  readonly #readyLogLimiter: ReadLimiter;
  /** Shared, so that a Secret is read once however many pods have it. */
  readonly #masks: PodMasks;

  constructor(cluster: Cluster, history?: StoredHistory) {
    this.name = `context ${cluster.context.name}`;
    this.#cluster = cluster;
    this.#limiter = new ReadLimiter(cluster);
    this.#readyLogLimiter = new ReadLimiter(cluster, ALL_READY_LOGS_SECONDS);
    this.#masks = new PodMasks(this.#limiter.untilEnd());
    if (history) this.remembered = (namespace) => this.#recall(history, namespace);
  }

  async #recall(history: StoredHistory, namespace: string) {
    const { changes } = await this.#limiter.run((cluster) => recall(cluster, history, { namespace, since: 0 }));
    return changes;
  }

  resolve(kind: string) {
    return this.#cluster.resolve(kind);
  }

  holds(): boolean {
    return true;
  }

  list<Type>(collection: Collection<Type>, { labels, fields, limit, metadataOnly }: Narrowing = {}): Promise<Type[]> {
    const query = {
      labelSelector: labels && formatSelector(labels),
      fieldSelector: fields && fieldSelector(fields),
      ...(limit && { limit }),
    };
    return this.#limiter.run(async (cluster) => {
      const objects: Type[] = [];
      const request = { query, accept: metadataOnly ? METADATA_ONLY : undefined };
      try {
        for await (const { items } of cluster.replies<Page & { items?: KubeObject[] }>(collection, request)) {
          const bare = metadataOnly ? items?.map(({ metadata }) => ({ metadata })) : items;
          objects.push(...withKind(collection.resource, bare as Type[] | undefined).map(slim));
          if (limit && objects.length >= limit) break;
          if (objects.length > MOST_LISTED) throw new UsageError(`there are more than ${MOST_LISTED}`);
        }
      } catch (error) {
        // A cluster that does not serve a kind has none of it.
        if (!hasStatus(error, 404) && (await this.#serves(collection))) throw error;
      }
      return objects;
    });
  }

  /** RBAC and the scope also refuse a kind that is not installed. That must not be reported as "not checked". */
  async #serves({ resource: { group } }: Collection): Promise<boolean> {
    if (group !== 'gateway.networking.k8s.io') return true;
    return (await this.#cluster.catalogue()).preferred.some((served) => served.group === group);
  }

  async find<Type>(ref: Ref<Type>): Promise<Type | null> {
    const object = await this.#limiter.run((cluster) => cluster.find(ref));
    return object ? slim(object) : null;
  }

  names(collection: Collection): Promise<string[]> {
    return this.#limiter.run(async (cluster) => {
      const names: string[] = [];
      for await (const { rows } of tablePages(cluster, collection)) names.push(...rows.map(({ name }) => name));
      return names;
    });
  }

  suspects(namespace: string | undefined): Promise<Suspects> {
    return readSuspects(this.#limiter, namespace);
  }

  metrics(question: MetricsQuestion): MetricsReading {
    return new LiveMetricsReading(this.#cluster, question);
  }

  maskFor(pod: Pod): Promise<PodMask> {
    const { namespace, name } = pod.metadata;
    const read = () => (pod.spec ? this.#masks.forPod(pod) : this.#masks.forPodNamed(namespace, name));
    return this.#limiter.run(({ signal }) => untilAborted(read(), signal));
  }

  summarize(pod: Pod, container: string, part: LogPart, redactor: Redactor): Promise<ReadLog> {
    const { maxBytes } = part;
    const seconds = Math.min(LOG_SECONDS + maxBytes / LOG_BYTES_A_SECOND, LONGEST_LOG_SECONDS);
    return this.#readyLogLimiter.run(async (cluster) => {
      const readAt = Date.now();
      const log = await ('from' in part
        ? summarizeLogFrom(cluster, pod, { container, from: part.from, maxBytes }, redactor)
        : summarizeLog(cluster, pod, { container, tailLines: part.lines, maxBytes }, redactor, {
            skipsCalmStart: true,
          }));
      if (!log) throw new NotHeld('no longer on the node');
      return { ...log, readAt };
    }, seconds);
  }

  log(pod: Pod, container: string, isOfEndedRun: boolean, redactor: Redactor): Promise<string[]> {
    // While a container is down, its current log is that of the run that ended.
    const previous = isOfEndedRun && statusOf(pod, container)?.state?.running !== undefined;
    return this.#limiter.run(async (cluster) => {
      const read = (earlier: boolean) =>
        readLog(cluster, pod, { container, previous: earlier, tailLines: LOG_LINES }, redactor);
      let log = await read(previous);
      if (isOfEndedRun && !log?.lines.length) {
        // The container may have restarted since the pod was read, so the run that ended may be the other one.
        const other = await read(!previous).catch(() => undefined);
        log = other ?? log;
      }
      if (!log) throw new NotHeld('no longer on the node');
      return log.lines;
    }, LOG_SECONDS);
  }
}

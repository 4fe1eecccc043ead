// Reads the logs of several containers at once, within the limits of one answer.
import {
  LogWindow,
  mapInParallel,
  messageOf,
  SECONDS_OF_CONTEXT,
  shorten,
  type Collector,
  type LineChoice,
} from '@bowline/kit';
import { hasStatus } from '../../../cluster/api/errors.ts';
import type { Cluster } from '../../../cluster/cluster.ts';
import { streamLog, type Tail } from '../../../cluster/logs/stream.ts';
import { PodMasks } from '../../../cluster/masking/pod-secrets.ts';
import { titleOf } from '../../../objects/object.ts';
import { formatState, statusOf } from '../../../objects/workloads/pods.ts';
import type { LogSource } from './sources.ts';

const MOST_BYTES_OF_A_LOG = 32 * 1024 * 1024;
const MOST_BYTES_OF_ALL = 1024 * 1024 * 1024;
/** A call has 60 seconds. What was read by now is still answered. */
const READING_SECONDS = 50;

export interface ReadLog<Sink extends Collector> extends LogSource {
  /** The pod's name, with the container's where they are not all the same. */
  label: string;
  /** The container's state, masked. */
  state: string;
  caveats: string[];
  window: LogWindow<Sink>;
  bytes: number;
  /** The limit that kept earlier lines from being read. */
  cutBy: 'tail' | 'bytes' | undefined;
  missesEnd: boolean;
  /** Whether the previous run's log was gone, so that this is the latest run's. */
  isLatestInstead: boolean;
}

export interface ReadLogs<Sink extends Collector> {
  logs: ReadLog<Sink>[];
  failures: { label: string; reason: string }[];
  bytesForEach: number;
}

export interface Reading<Sink> {
  choice: LineChoice;
  previous: boolean | undefined;
  newCollector: () => Sink;
}

export const titleOfSource = ({ pod, container }: LogSource): string =>
  `${titleOf('Pod', pod.metadata)}, container ${container}`;

async function readOne<Sink extends Collector>(
  cluster: Cluster,
  masks: PodMasks,
  source: LogSource,
  { choice, previous, newCollector }: Reading<Sink>,
  maxBytes: number,
): Promise<Omit<ReadLog<Sink>, 'label'>> {
  const { pod, container } = source;
  const title = titleOfSource(source);
  if (!pod.spec?.nodeName) throw new Error(`${title} has no log: the pod is not on a node yet. Its events say why.`);
  const { redactor, caveats } = await masks.forPod(pod).catch((error: unknown) => {
    throw new Error(`The log of ${title} is withheld: ${messageOf(error)}`);
  });
  const state = shorten(redactor.redact(formatState(statusOf(pod, container)?.state)), 400);

  const { since, until } = choice;
  const sinceSeconds = since === undefined ? undefined : Math.ceil((Date.now() - since) / 1000) + SECONDS_OF_CONTEXT;
  // The API counts a tail from the log's end, and not from `until`.
  const tailLines = until === undefined ? choice.tail : undefined;
  const newWindow = (fitting: Tail | undefined): LogWindow<Sink> => {
    const tail = fitting ? Math.min(fitting.lines, choice.tail ?? Infinity) : choice.tail;
    return new LogWindow({ since, until, tail }, newCollector());
  };
  const stream = (earlier: boolean | undefined) => {
    const request = { container, previous: earlier, tailLines, sinceSeconds, maxBytes };
    return streamLog(cluster, pod, request, redactor, newWindow).catch((error: unknown) => {
      throw hasStatus(error, 400) ? new Error(`${title} has no such log: ${error.message}. It is ${state}.`) : error;
    });
  };

  const asked = await stream(previous);
  const log = asked ?? (previous ? await stream(false) : undefined);
  if (!log)
    throw new Error(`The node no longer has the log of ${title}. It is ${state}. Try again after its next start.`);
  const { sink: window, bytes, missesEnd } = log;
  window.end(log.skipped);
  let cutBy: ReadLog<Sink>['cutBy'] = window.isCut ? 'tail' : undefined;
  if (log.cutBy === 'bytes') cutBy = 'bytes';
  return { ...source, state, caveats, window, bytes, cutBy, missesEnd, isLatestInstead: !asked };
}

/** A log that cannot be read is named among the failures. If none can, this throws the first reason. */
export async function readLogs<Sink extends Collector>(
  cluster: Cluster,
  sources: readonly LogSource[],
  reading: Reading<Sink>,
): Promise<ReadLogs<Sink>> {
  const masks = new PodMasks(cluster);
  const timeLimit = AbortSignal.timeout(READING_SECONDS * 1000);
  const limited = cluster.withSignal(AbortSignal.any([cluster.signal, timeLimit]));
  const bytesForEach = Math.min(MOST_BYTES_OF_A_LOG, Math.floor(MOST_BYTES_OF_ALL / sources.length));
  const namesContainers = new Set(sources.map(({ container }) => container)).size > 1;
  const outOfTime = new Error(`The limit of ${READING_SECONDS} s for reading was met. Narrow with since or tail.`);

  const results = await mapInParallel(sources, async (source) => {
    const label = source.pod.metadata.name + (namesContainers ? `/${source.container}` : '');
    try {
      return { label, ...(await readOne(limited, masks, source, reading, bytesForEach)) };
    } catch (error) {
      cluster.signal.throwIfAborted();
      return { label, error: timeLimit.aborted ? outOfTime : error };
    }
  });
  const logs = results.filter((result) => 'window' in result);
  const failed = results.filter((result) => 'error' in result);
  if (logs.length === 0) throw failed[0]?.error;
  return { logs, failures: failed.map(({ label, error }) => ({ label, reason: messageOf(error) })), bytesForEach };
}

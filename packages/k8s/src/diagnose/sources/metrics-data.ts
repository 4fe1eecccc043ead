// What a diagnosis has read from Prometheus, as the rules get it.
import type { Alert, Series } from '@bowline/kit/metrics';
import type { Gap } from '../finding.ts';

/** Oldest first, with times in milliseconds. They are closer together towards the end. */
export type Points = Pick<Series, 'times' | 'values'>;

/** Memory that grows for this long after a start may be a warm-up. */
export const WARM_UP_MS = 30 * 60_000;

export interface ContainerName {
  namespace: string;
  pod: string;
  container: string;
}

export interface Throttling extends ContainerName {
  /** "" where Prometheus drops the label. */
  cgroup: string;
  /** Of its periods in the last five minutes, from 0 to 1. */
  share: number;
  history: Points;
}

export interface MemoryHistory extends ContainerName {
  /** The least working set of each step, by the container's cgroup. That is "" where Prometheus drops the label. */
  runs: Map<string, Points>;
  /** The most that this container has used in the last day, in any pod of its workload. */
  peak: number | undefined;
  /** For a run that has just begun: the highest level at which this container has stayed in its workload's other runs. */
  settled: number | undefined;
  /** What the program itself holds now, without files. */
  resident: number | undefined;
  /** The part of the working set that is cached files, which the kernel can drop. Older kubelets do not give it. */
  cached: number | undefined;
}

export interface VolumeHistory {
  namespace: string;
  claim: string;
  used: Points;
  available: number;
}

export interface Metrics {
  /** "Prometheus at monitoring/prometheus:web" */
  source: string;
  /** What was looked at, such as "firing alerts". */
  covered: string[];
  /** What it has no series or rules for. */
  absent: string[];
  gaps: Gap[];
  /** The pods of the namespace whose containers have series. Undefined if that was not asked. */
  measuredPods: Set<string> | undefined;
  alerts: Alert[];
  /** These three hold only what may be in trouble. */
  throttled: Throttling[];
  memory: MemoryHistory[];
  volumes: VolumeHistory[];
}

/** Why there are no metrics. `isAbsent` says that there is no Prometheus, as against one that failed. */
export interface NoMetrics {
  why: string;
  isAbsent: boolean;
}

/** A container that was killed for lack of memory, and a regular expression for the names of its workload's pods. */
export interface KilledContainer extends ContainerName {
  siblings: string | undefined;
}

export interface MetricsQuestion {
  /** Undefined for the whole cluster. */
  namespace: string | undefined;
  /** False if only alerts matter, as for a node. */
  hasPods: boolean;
  /** Pods and claims whose names start with it are the first to be read. */
  name: string | undefined;
}

/** A read that goes on beside the other reads of a diagnosis. */
export interface MetricsReading {
  /** Adds the histories of these containers, and gives the result within a few seconds. It does not throw. */
  finish(killed: readonly KilledContainer[]): Promise<Metrics | NoMetrics>;
  stop(): void;
}

import type { LogSummary, Redactor } from '@bowline/kit';
import type { LabelSelector } from 'kubernetes-types/meta/v1.d.ts';
import type { RememberedChange } from '../../objects/history/remembered-change.ts';
import type { Pod } from '../../objects/kinds.ts';
import type { Resource } from '../../objects/resource.ts';
import type { Collection, Ref } from '../../cluster/api/urls.ts';
import type { PodMask } from '../../cluster/masking/pod-secrets.ts';
import type { KubeObject } from '../../objects/object.ts';
import type { Gap } from '../finding.ts';
import type { MetricsQuestion, MetricsReading } from './metrics-data.ts';

export interface Narrowing {
  labels?: LabelSelector;
  /** Paths and their values, as a field selector takes them. */
  fields?: Record<string, string>;
  limit?: number;
  metadataOnly?: boolean;
}

/** The Ready pods of one workload, as far as their names tell. */
export interface ReadyPods {
  namespace: string | undefined;
  /** Of the first few. */
  names: string[];
  count: number;
  /** In each pod. */
  containers: number;
}

/** A log's last lines, or what follows a time. */
export type LogPart = { lines: number; maxBytes: number } | { from: number; maxBytes: number };

export interface ReadLog extends LogSummary {
  /** When the log was as it is here, in milliseconds, if that is known. */
  readAt: number | undefined;
}

export interface Suspects {
  /** Every pod that may be in trouble. Healthy ones may be among them. */
  pods: Pod[];
  ready: ReadyPods[];
  /** The names of the nodes that are not Ready, if that is known without reading each. */
  downNodes?: ReadonlySet<string> | undefined;
  gaps: Gap[];
}

/** Where a diagnosis gets its objects: a cluster or a dump. A read that cannot be answered throws. */
export interface Source {
  /** "context staging" */
  name: string;
  /** When the objects were as they are, in milliseconds. */
  now: number;
  /** What it could not take in at all. */
  gaps?: Gap[];
  resolve(kind: string): Promise<Resource<KubeObject>>;
  /** Whether an empty list of this kind means that there are none. */
  holds(resource: Resource, namespace: string | undefined): boolean;
  list<Type>(collection: Collection<Type>, narrowing?: Narrowing): Promise<Type[]>;
  /** Null if there is no such object. */
  find<Type>(ref: Ref<Type>): Promise<Type | null>;
  names(collection: Collection): Promise<string[]>;
  suspects(namespace: string | undefined): Promise<Suspects>;
  /** Starts to read them. A dump has none. */
  metrics?(question: MetricsQuestion): MetricsReading;
  /** What `k8s.history` has kept of a namespace, newest first. Absent if there is no history. */
  remembered?: ((namespace: string) => Promise<RememberedChange[]>) | undefined;
  /** For what the pod prints. A pod with no spec is known only from an event. */
  maskFor(pod: Pod): Promise<PodMask>;
  /** The last lines, redacted. */
  log(pod: Pod, container: string, isOfEndedRun: boolean, redactor: Redactor): Promise<string[]>;
  /** A part of a running container's log, as patterns. */
  summarize(pod: Pod, container: string, part: LogPart, redactor: Redactor): Promise<ReadLog>;
}

/** The source does not hold this, and nothing is wrong with the source. */
export class NotHeld extends Error {}

import { basename } from 'node:path';
import { groupBy, type Redactor, RefusedError, summarizeLogText, UsageError } from '@bowline/kit';
import {
  builtin,
  CONFIG_MAPS,
  EVENTS,
  NAMESPACES,
  PODS,
  REPLICA_SETS,
  SECRETS,
  type Pod,
  type Secret,
} from '../../objects/kinds.ts';
import { Catalogue, type ServedKind } from '../../cluster/api/catalogue.ts';
import type { Resource } from '../../objects/resource.ts';
import type { Collection, Ref } from '../../cluster/api/urls.ts';
import { allowsNamespace, requireKind, requireNamespace } from '../../cluster/scope.ts';
import type { Scope } from '../../config.ts';
import { redactedLines } from '../../cluster/logs/read.ts';
import { maskForPod, type PodMask, type Reading } from '../../cluster/masking/pod-secrets.ts';
import { secretsIn } from '../../cluster/seen-secrets.ts';
import { fieldAt } from '../../objects/json.ts';
import { groupOf, type KubeObject } from '../../objects/object.ts';
import { matchesSelector } from '../../objects/selector.ts';
import { isReady, runningContainersOf } from '../../objects/workloads/ready.ts';
import { distinct } from '../finding.ts';
import { readDumpFiles, type DumpFiles } from './dump-files.ts';
import { timeOfDump } from './dump-time.ts';
import { ReadyPodCounter } from './ready-pods.ts';
import { slim } from './slim.ts';
import { NotHeld, type LogPart, type Narrowing, type ReadLog, type Source, type Suspects } from './source.ts';

const LOG_LINES = 200;
const SHORT_NAMES: Readonly<Record<string, string>> = {
  Pod: 'po',
  Deployment: 'deploy',
  StatefulSet: 'sts',
  DaemonSet: 'ds',
  ReplicaSet: 'rs',
  CronJob: 'cj',
  Service: 'svc',
  Ingress: 'ing',
  Node: 'no',
  Namespace: 'ns',
  ConfigMap: 'cm',
  Event: 'ev',
  PersistentVolumeClaim: 'pvc',
  HorizontalPodAutoscaler: 'hpa',
  PodDisruptionBudget: 'pdb',
};

interface DumpOptions {
  scope: Scope;
  redactor: Redactor;
  /** The kinds that may be named even if the dump holds no object of them. */
  knownKinds: readonly Resource<KubeObject>[];
}

const kindKey = ({ kind, group }: Pick<Resource, 'kind' | 'group'>): string => `${kind}.${group}`;
const kindKeyOf = ({ kind, apiVersion }: KubeObject): string => kindKey({ kind, group: groupOf(apiVersion) });

/** A dump has no discovery: its kinds are those that we know, and those that it holds. */
function catalogueOf(samples: readonly KubeObject[], knownKinds: DumpOptions['knownKinds']): Catalogue {
  const held = samples.map(({ apiVersion, kind, metadata }) =>
    builtin(
      apiVersion,
      kind,
      `${kind
        .toLowerCase()
        .replace(/(?<![aeiou])y$/, 'ie')
        .replace(/s$/, 'se')}s`,
      metadata.namespace !== undefined,
    ),
  );
  const resources = distinct([...held, PODS, EVENTS, SECRETS, CONFIG_MAPS, REPLICA_SETS, ...knownKinds], kindKey);
  const serve = (resource: Resource<KubeObject>): ServedKind => {
    const shortNames = [SHORT_NAMES[resource.kind] ?? []].flat();
    return { ...resource, singular: resource.kind.toLowerCase(), shortNames, verbs: [], subresources: [] };
  };
  return new Catalogue(resources.map(serve), []);
}

export class DumpSource implements Source {
  readonly name: string;
  readonly now: number;
  readonly #files: DumpFiles;
  readonly #scope: Scope;
  readonly #redactor: Redactor;
  readonly #catalogue: Catalogue;
  /** By kind, and by kind and namespace. */
  readonly #objects: Map<string, KubeObject[]>;
  readonly #namespaces: Set<string>;

  static async open(path: string, options: DumpOptions, signal: AbortSignal): Promise<DumpSource> {
    return new DumpSource(basename(path), await readDumpFiles(path, signal), options);
  }

  constructor(name: string, files: DumpFiles, { scope, redactor, knownKinds }: DumpOptions) {
    this.name = `dump ${name}`;
    this.now = timeOfDump(files.objects, files.modifiedAt);
    this.#files = files;
    this.#scope = scope;
    this.#redactor = redactor;
    const objects = distinct(
      files.objects,
      (object) => `${kindKeyOf(object)} ${object.metadata.namespace}/${object.metadata.name}`,
    ).filter(({ metadata: { namespace } }) => namespace === undefined || allowsNamespace(scope, namespace));
    if (objects.length === 0) throw new RefusedError('Refused: all of the dump is outside k8s.scope.namespaces.');
    this.#catalogue = catalogueOf(distinct(objects, kindKeyOf), knownKinds);
    this.#objects = new Map([
      ...groupBy(objects, kindKeyOf),
      ...groupBy(objects, (object) => `${kindKeyOf(object)} ${object.metadata.namespace}`),
    ]);
    this.#namespaces = new Set(
      objects.flatMap(({ kind, metadata }) => (kind === NAMESPACES.kind ? metadata.name : (metadata.namespace ?? []))),
    );
  }

  async resolve(kind: string): Promise<ServedKind> {
    const resource = this.#catalogue.find(kind);
    if (!resource || !this.holds(resource, undefined)) throw new UsageError(`The ${this.name} holds no "${kind}".`);
    return resource;
  }

  holds(resource: Resource, namespace: string | undefined): boolean {
    if (this.#held(resource, namespace)) return true;
    return this.#files.listedKinds.has(resource.kind) && (namespace === undefined || this.#namespaces.has(namespace));
  }

  #held(resource: Resource, namespace: string | undefined): KubeObject[] | undefined {
    return this.#objects.get(namespace === undefined ? kindKey(resource) : `${kindKey(resource)} ${namespace}`);
  }

  #read<Type>({ resource, namespace }: Collection<Type>): (KubeObject & Type)[] {
    if (namespace !== undefined) requireNamespace(this.#scope, namespace);
    requireKind(this.#scope, this.#catalogue, resource);
    if (!this.holds(resource, namespace)) throw new NotHeld('not in the dump');
    return (this.#held(resource, namespace) ?? []) as (KubeObject & Type)[];
  }

  async list<Type>(collection: Collection<Type>, { labels = {}, fields = {}, limit }: Narrowing = {}): Promise<Type[]> {
    const matches = (object: KubeObject): boolean =>
      matchesSelector(labels, object.metadata.labels) &&
      Object.entries(fields).every(([path, value]) => fieldAt(object, ...path.split('.')) === value);
    return this.#read(collection).filter(matches).slice(0, limit).map(slim);
  }

  async find<Type>(ref: Ref<Type>): Promise<Type | null> {
    const isNamespace = ref.resource.kind === NAMESPACES.kind;
    if (isNamespace && !this.#namespaces.has(ref.name)) return null;
    const found = this.#read(ref).find(({ metadata }) => metadata.name === ref.name);
    if (!found && isNamespace) throw new NotHeld('not in the dump');
    return found ? slim(found) : null;
  }

  async names(collection: Collection): Promise<string[]> {
    if (collection.resource.kind === NAMESPACES.kind) return [...this.#namespaces];
    return this.#read(collection).map(({ metadata }) => metadata.name);
  }

  async suspects(namespace: string | undefined): Promise<Suspects> {
    const pods = await this.list({ resource: PODS, namespace });
    const ready = new ReadyPodCounter();
    for (const pod of pods.filter(isReady))
      ready.add(pod.metadata.namespace, pod.metadata.name, runningContainersOf(pod).length);
    return { pods, ready: ready.all(), gaps: [] };
  }

  get gaps() {
    return this.#files.gaps;
  }

  maskFor(pod: Pod): Promise<PodMask> {
    const secrets = (this.#held(SECRETS, pod.metadata.namespace) ?? []) as Secret[];
    const read = async (name: string): Promise<Reading<Secret>> => {
      const value = secrets.find(({ metadata }) => metadata.name === name);
      return value ? { value } : { lack: 'is not in the dump' };
    };
    // For a pod that is known only from an event, any of the namespace's Secrets may be its own.
    return maskForPod(pod, read, pod.spec ? this.#redactor : this.#redactor.knowing(secrets.flatMap(secretsIn)));
  }

  async log(pod: Pod, container: string, _: boolean, redactor: Redactor): Promise<string[]> {
    return redactedLines(await this.#logText(pod, container), redactor).slice(-LOG_LINES);
  }

  /** A dump does not say when a log was taken, and holds only its end. */
  async summarize(pod: Pod, container: string, _: LogPart, redactor: Redactor): Promise<ReadLog> {
    return { ...summarizeLogText(await this.#logText(pod, container), redactor), readAt: undefined };
  }

  async #logText({ metadata }: Pod, container: string): Promise<string> {
    const text = await this.#files.log(`${metadata.namespace}/${metadata.name}`, container);
    // kubectl writes its own failure in the log's place.
    if (text === undefined || /^(?:Request log error|unable to retrieve container logs)/.test(text))
      throw new NotHeld('not in the dump');
    return text.replace(/\n$/, '');
  }
}

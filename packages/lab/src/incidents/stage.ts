import { setTimeout as sleep } from 'node:timers/promises';
import { connectRaw, type RawRequest } from '../cluster/api.ts';
import { type Cluster, kubectlOf } from '../cluster/cluster.ts';
import { createNamespace } from '../cluster/namespaces.ts';
import { NODE_IMAGE } from '../cluster/node.ts';
import { Objects } from '../cluster/objects.ts';
import { eventually } from '../process/eventually.ts';
import type { Defer } from '../process/teardown.ts';
import { TRIP_FILE } from './program.ts';

const POLLING = { intervalMs: 500 };

/** The API group of each resource that is read or edited here, and is not in the core group. */
const GROUPS: Record<string, string> = {
  deployments: 'apps',
  statefulsets: 'apps',
  roles: 'rbac.authorization.k8s.io',
};

interface Pod {
  metadata: { name: string };
  status: { podIP?: string; containerStatuses?: { ready: boolean; restartCount: number }[] };
}

interface Workload {
  metadata: { name: string; generation: number };
  spec: { replicas: number };
  status: { observedGeneration?: number; replicas?: number; updatedReplicas?: number };
}

function hasRolledOut({ metadata, spec, status }: Workload): boolean {
  const { observedGeneration, replicas = 0, updatedReplicas = 0 } = status;
  return observedGeneration === metadata.generation && replicas === spec.replicas && updatedReplicas === replicas;
}

const isReady = ({ status }: Pod): boolean => status.containerStatuses?.every(({ ready }) => ready) ?? false;

/** A fresh namespace in which an incident is staged, and the waits that tell how far it has come. */
export class Stage {
  readonly namespace: string;
  /** Its own, and those that `another` gave. */
  readonly namespaces: string[];
  readonly #cluster: Cluster;
  readonly #objects: Objects;
  readonly #request: RawRequest;
  readonly #defer: Defer;
  #lastChange = new Date(0);

  private constructor(cluster: Cluster, objects: Objects, namespace: string, defer: Defer) {
    this.namespace = namespace;
    this.namespaces = [namespace];
    this.#cluster = cluster;
    this.#objects = objects;
    this.#request = connectRaw(cluster, cluster.admin.token, defer);
    this.#defer = defer;
    defer(() => objects.remove('namespace', namespace));
  }

  /** The namespace is named `prefix`, a dash and six hex digits. `defer` is given its deletion. */
  static async open(cluster: Cluster, prefix: string, defer: Defer): Promise<Stage> {
    const objects = new Objects(cluster);
    return new Stage(cluster, objects, await createNamespace(objects, prefix), defer);
  }

  /** A second namespace, which is deleted with this one. */
  async another(prefix: string): Promise<Stage> {
    const other = await Stage.open(this.#cluster, prefix, this.#defer);
    this.namespaces.push(other.namespace);
    return other;
  }

  /** Applies objects, with the cluster's own busybox image. */
  async apply(...objects: object[]): Promise<void> {
    const text = JSON.stringify(objects).replaceAll(NODE_IMAGE, this.#cluster.image);
    await this.#objects.apply(JSON.parse(text) as object[], this.namespace);
  }

  /** Applies objects, and waits until every rollout in the namespace has ended and every pod is Ready. */
  async deploy(...objects: object[]): Promise<void> {
    await this.apply(...objects);
    await eventually(() => this.requireAllReady(), POLLING);
  }

  /** Edits an object as `kubectl patch` does, and waits as `deploy` does. */
  edit(resource: string, name: string, patch: object): Promise<void> {
    const path = `${this.#pathOf(resource)}/${name}?fieldManager=kubectl-patch`;
    const type = 'application/strategic-merge-patch+json';
    return this.#change(() => this.#request(path, { method: 'PATCH', body: patch, type }));
  }

  /** Sets a variable of a Deployment, and waits for its rollout. */
  setEnv(app: string, name: string, value: string): Promise<void> {
    const containers = [{ name: 'main', env: [{ name, value }] }];
    return this.edit('deployments', app, { spec: { template: { spec: { containers } } } });
  }

  /** Replaces a Deployment's pods as `kubectl rollout restart` does. */
  restart(app: string): Promise<void> {
    const annotations = { 'kubectl.kubernetes.io/restartedAt': new Date().toISOString() };
    return this.edit('deployments', app, { spec: { template: { metadata: { annotations } } } });
  }

  /** Adds objects to what is running. */
  add(...objects: object[]): Promise<void> {
    return this.#change(() => this.apply(...objects));
  }

  remove(kind: string, name: string): Promise<void> {
    return this.#change(() => this.#objects.remove(kind, name, this.namespace));
  }

  /** Tells an app's program that its fault begins now. This leaves no trace in any object. */
  async trip(app: string): Promise<void> {
    await kubectlOf(this.#cluster)(['exec', '-n', this.namespace, `deployment/${app}`, '--', 'touch', TRIP_FILE]);
  }

  /** Waits until one of an app's pods has logged `times` lines that match, since the last change. */
  async logged(app: string, pattern: RegExp, times = 3, container = 'main'): Promise<void> {
    await eventually(async () => {
      const logs = await this.logs(app, this.#lastChange, container);
      if (logs.some((lines) => lines.filter((line) => pattern.test(line)).length >= times)) return;
      const lastLines = logs.flatMap((lines) => lines.slice(-10)).join('\n');
      throw new Error(`No pod of ${app} has logged ${pattern} ${times} times. The last lines:\n${lastLines}`);
    }, POLLING);
  }

  /** The lines that each of an app's pods has logged since a time. */
  async logs(app: string, since: Date, container = 'main'): Promise<string[][]> {
    const pods = await this.pods(app);
    return Promise.all(pods.map(({ metadata }) => this.#logOf(metadata.name, container, since)));
  }

  /** Waits until a container of an app has been restarted `times` times. */
  async restarted(app: string, times: number): Promise<void> {
    await eventually(async () => {
      const containers = (await this.pods(app)).flatMap(({ status }) => status.containerStatuses ?? []);
      return containers.some(({ restartCount }) => restartCount >= times);
    }, POLLING);
  }

  pods(app: string): Promise<Pod[]> {
    return this.#list<Pod>('pods', `?labelSelector=app%3D${app}`);
  }

  /** The cluster dates a change in whole seconds, so each comes a second after all that went before. */
  async #change(make: () => Promise<unknown>): Promise<void> {
    await sleep(1000);
    await make();
    await eventually(() => this.requireAllReady(), POLLING);
    this.#lastChange = new Date();
  }

  /** Throws unless every rollout in the namespace has ended and every pod is Ready. */
  async requireAllReady(): Promise<void> {
    const workloads = [...(await this.#list<Workload>('deployments')), ...(await this.#list<Workload>('statefulsets'))];
    const pods = await this.#list<Pod>('pods');
    const pending = [...workloads.filter((one) => !hasRolledOut(one)), ...pods.filter((pod) => !isReady(pod))];
    if (pending.length > 0) throw new Error(`Not ready: ${pending.map(({ metadata }) => metadata.name).join(', ')}`);
  }

  async #logOf(pod: string, container: string, since: Date): Promise<string[]> {
    const query = `container=${container}&tailLines=500&sinceTime=${since.toISOString()}`;
    const log = await this.#request(`${this.#pathOf('pods')}/${pod}/log?${query}`);
    return log.split('\n');
  }

  async #list<Item>(resource: string, query = ''): Promise<Item[]> {
    const { items } = JSON.parse(await this.#request(this.#pathOf(resource) + query)) as { items: Item[] };
    return items;
  }

  #pathOf(resource: string): string {
    const root = GROUPS[resource] ? `/apis/${GROUPS[resource]}/v1` : '/api/v1';
    return `${root}/namespaces/${this.namespace}/${resource}`;
  }
}

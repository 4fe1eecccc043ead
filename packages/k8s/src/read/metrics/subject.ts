// What a call of `k8s_metrics` is about: which series are its own, and which limits they have.
import { UsageError } from '@bowline/kit';
import { escapeRegex, oneOf, podNamePattern, type Matcher } from '@bowline/kit/metrics';
import { withKind, type Cluster, type Page, type Selectors } from '../../cluster/cluster.ts';
import { isAllKinds } from '../../cluster/api/catalogue.ts';
import { inNamespace } from '../../cluster/metrics/queries.ts';
import { notFound } from '../../cluster/places.ts';
import { allowsNamespace } from '../../cluster/scope.ts';
import { CLAIMS, isA, NAMESPACES, NODES, PODS, type Node, type Pod } from '../../objects/kinds.ts';
import type { KubeObject } from '../../objects/object.ts';
import { isSameResource } from '../../objects/resource.ts';
import { podSelectorOf } from '../../objects/selector.ts';

/** Their names go into a URL. */
const MOST_NAMED_PODS = 110;
const MOST_PODS_READ = 500;

export interface SubjectArguments {
  kind?: string | undefined;
  name?: string | undefined;
  namespace?: string | undefined;
}

export interface Subject {
  /** "Deployment web in shop" */
  title: string;
  /** Undefined for a node. */
  namespace: string | undefined;
  /** For the series of its containers. Undefined if it has none. */
  containers: Matcher[] | undefined;
  /** Undefined for all the claims of the namespace. */
  claims: string[] | undefined;
  /** Those that exist now. */
  pods: Pod[];
  node?: Node;
  notes: string[];
}

async function somePods(cluster: Cluster, namespace: string | undefined, selectors: Selectors): Promise<Pod[]> {
  const request = { query: { ...selectors, limit: MOST_PODS_READ } };
  const { body } = await cluster.send<Page & { items?: Pod[] }>({ resource: PODS, namespace }, request);
  return withKind(PODS, body.items);
}

const namesOf = (pods: readonly Pod[]): string[] => pods.slice(0, MOST_NAMED_PODS).map(({ metadata }) => metadata.name);
const claimsOf = (pods: readonly Pod[]): string[] =>
  pods.flatMap(({ spec }) => spec?.volumes ?? []).flatMap((volume) => volume.persistentVolumeClaim?.claimName ?? []);
const noteIfCut = (pods: readonly Pod[]): string[] =>
  pods.length > MOST_NAMED_PODS ? [`Only ${MOST_NAMED_PODS} of its pods were looked at.`] : [];

async function ofNamespace(cluster: Cluster, namespace: string): Promise<Subject> {
  const pods = await somePods(cluster, namespace, {});
  const ref = { resource: NAMESPACES, name: namespace };
  if (pods.length === 0 && !(await cluster.find(ref).catch(() => true))) throw await notFound(cluster, ref);
  return {
    title: `namespace ${namespace}`,
    namespace,
    containers: inNamespace(namespace),
    claims: undefined,
    pods,
    notes: [],
  };
}

async function ofNode(cluster: Cluster, node: Node): Promise<Subject> {
  const { name } = node.metadata;
  await cluster.requireKind(PODS);
  const all = await somePods(cluster.beyondScope(), undefined, {
    fieldSelector: `spec.nodeName=${name},status.phase=Running`,
  });
  const pods = all.filter(({ metadata }) => allowsNamespace(cluster.config.scope, metadata.namespace ?? ''));
  const namespaces = [...new Set(pods.map(({ metadata }) => metadata.namespace ?? ''))];
  const containers = pods.length > 0 ? [oneOf('namespace', namespaces), oneOf('pod', namesOf(pods))] : undefined;
  const notes = [`The containers are those that run on it now${pods.length < all.length ? ', within k8s.scope' : ''}.`];
  return {
    title: `Node ${name}`,
    namespace: undefined,
    containers,
    claims: [],
    pods,
    node,
    notes: [...notes, ...noteIfCut(pods)],
  };
}

async function ofObject(cluster: Cluster, object: KubeObject): Promise<Subject> {
  const { kind, metadata } = object;
  const { namespace, name } = metadata;
  const title = `${kind} ${name} in ${namespace}`;
  if (isA(CLAIMS, object)) return { title, namespace, containers: undefined, claims: [name], pods: [], notes: [] };

  const pattern = podNamePattern(kind, name);
  const labelSelector = podSelectorOf(object);
  if (pattern === undefined && labelSelector === undefined)
    throw new UsageError(`${kind} ${name} selects no pods. Name a workload, a pod, a Service, a claim or a node.`);
  let pods = isA(PODS, object) ? [object] : await somePods(cluster, namespace, { labelSelector });
  const byPattern = new RegExp(`^(?:${pattern ?? ''})$`);
  // A CronJob has no selector.
  if (labelSelector === undefined) pods = pods.filter((pod) => byPattern.test(pod.metadata.name));
  const others = pods.filter((pod) => !byPattern.test(pod.metadata.name));
  const names = [...(pattern === undefined ? [] : [pattern]), ...namesOf(others).map(escapeRegex)];
  if (names.length === 0) throw new Error(`${title} selects no pod now.`);
  return {
    title,
    namespace,
    containers: [...inNamespace(namespace), { label: 'pod', operator: '=~', value: names.join('|') }],
    claims: [...new Set(claimsOf(pods))].slice(0, MOST_NAMED_PODS),
    pods,
    notes: noteIfCut(others),
  };
}

export async function subjectOf(cluster: Cluster, { kind, name, namespace }: SubjectArguments): Promise<Subject> {
  if (kind === undefined && name !== undefined) throw new UsageError('A name needs its kind.');
  if (kind === undefined || isAllKinds(kind)) return ofNamespace(cluster, namespace ?? cluster.defaultNamespace);
  const resource = await cluster.resolve(kind);
  if (isSameResource(resource, NAMESPACES)) return ofNamespace(cluster, name ?? namespace ?? cluster.defaultNamespace);
  if (name === undefined && resource.namespaced) return ofNamespace(cluster, namespace ?? cluster.defaultNamespace);
  if (name === undefined) throw new UsageError(`Give the name of the ${resource.kind}.`);

  const ref = { ...cluster.within(resource, namespace), name };
  const object = await cluster.find(ref);
  if (object) return isA(NODES, object) ? ofNode(cluster, object) : ofObject(cluster, object);
  if (!isSameResource(resource, PODS)) throw await notFound(cluster, ref);
  // Its metrics outlive it.
  const containers = [...inNamespace(ref.namespace), oneOf('pod', [name])];
  const notes = ['There is no such pod now.'];
  return {
    title: `Pod ${name} in ${ref.namespace}`,
    namespace: ref.namespace,
    containers,
    claims: [],
    pods: [],
    notes,
  };
}

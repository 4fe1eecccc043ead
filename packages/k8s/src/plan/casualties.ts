// What goes with a deleted object.
import { listSome, mapInParallel, messageOf, plural } from '@bowline/kit';
import { CLAIMS, DEFINITIONS, isA, NAMESPACES, NODES, PODS, SERVICES, STATEFUL_SETS, VOLUMES } from '../api/builtin.ts';
import type { Collection } from '../api/urls.ts';
import type { Cluster, Selectors } from '../clusters/cluster.ts';
import { tablePages } from '../clusters/table.ts';
import { fieldAt } from '../objects/json.ts';
import { controllerOf, type KubeObject } from '../objects/object.ts';
import { fieldSelector, podSelectorOf } from '../objects/selector.ts';
import { verbOf, type Step } from './step.ts';

async function namesIn(cluster: Cluster, collection: Collection, selectors?: Selectors): Promise<string[]> {
  const names: string[] = [];
  for await (const { rows } of tablePages(cluster, collection, selectors)) {
    for (const { name, namespace } of rows)
      names.push(namespace && !collection.namespace ? `${namespace}/${name}` : name);
  }
  return names;
}

const alsoGo = (kind: string, names: string[]): string[] =>
  names.length > 0 ? [`also deletes ${plural(names.length, `${kind} object`)}: ${listSome(names, 5)}`] : [];

async function ofNamespace(cluster: Cluster, namespace: string): Promise<string[]> {
  const kinds = (await cluster.catalogue()).preferred.filter(
    ({ namespaced, verbs, kind }) =>
      namespaced && verbs.includes('list') && verbs.includes('delete') && kind !== 'Event',
  );
  const unread: string[] = [];
  const found = await mapInParallel(kinds, async (resource) => {
    const names = await namesIn(cluster, { resource, namespace }).catch(() => void unread.push(resource.plural));
    const lines = alsoGo(resource.kind, names ?? []);
    return resource.kind === CLAIMS.kind
      ? lines.map((line) => `${line}, with their data unless it is retained`)
      : lines;
  });
  const rest =
    unread.length > 0
      ? [`also deletes whatever it holds of kinds that could not be listed: ${listSome(unread.sort())}`]
      : [];
  return [...found.flat(), ...rest];
}

async function ofDefinition(cluster: Cluster, { metadata, spec }: KubeObject): Promise<string[]> {
  const resource = (await cluster.catalogue(0)).find(metadata.name);
  return resource ? alsoGo(String(fieldAt(spec, 'names', 'kind')), await namesIn(cluster, { resource })) : [];
}

async function ofVolume(cluster: Cluster, name: string | undefined): Promise<string[]> {
  if (!name) return [];
  const volume = await cluster.find({ resource: VOLUMES, name }).catch(() => undefined);
  const policy = volume?.spec?.persistentVolumeReclaimPolicy;
  if (policy === 'Retain') return [`the data on volume ${name} is kept (reclaim policy Retain)`];
  return [
    `the data on volume ${name} ${policy ? `is destroyed (reclaim policy ${policy})` : 'is destroyed, unless its reclaim policy is Retain'}`,
  ];
}

async function of(cluster: Cluster, object: KubeObject): Promise<string[]> {
  const { name, namespace } = object.metadata;
  if (object.kind === NAMESPACES.kind && !namespace) return ofNamespace(cluster, name);
  if (object.kind === DEFINITIONS.kind && !namespace) return ofDefinition(cluster, object);
  if (isA(CLAIMS, object)) return ofVolume(cluster, object.spec?.volumeName);
  if (isA(VOLUMES, object)) return ofVolume(cluster, name);
  if (isA(SERVICES, object))
    return object.spec?.type === 'LoadBalancer' ? ['its load balancer and that address go too'] : [];
  if (isA(PODS, object)) return controllerOf(object) ? [] : ['it has no controller, so nothing replaces it'];
  if (isA(NODES, object))
    return alsoGo(
      PODS.kind,
      await namesIn(cluster, { resource: PODS }, { fieldSelector: fieldSelector({ 'spec.nodeName': name }) }),
    );
  const labelSelector = fieldAt(object, 'spec', 'template') ? podSelectorOf(object) : undefined;
  const pods = labelSelector ? await namesIn(cluster, { resource: PODS, namespace }, { labelSelector }) : [];
  const losesClaims =
    isA(STATEFUL_SETS, object) && object.spec?.persistentVolumeClaimRetentionPolicy?.whenDeleted === 'Delete';
  return [...alsoGo(PODS.kind, pods), ...(losesClaims ? ["also deletes its pods' claims, with their data"] : [])];
}

export async function whatElseGoes(cluster: Cluster, step: Step): Promise<string[]> {
  if (verbOf(step) !== 'delete' || !step.before) return [];
  return of(cluster, step.before).catch((error: unknown) => [
    `more may go with it, which could not be listed: ${messageOf(error)}`,
  ]);
}

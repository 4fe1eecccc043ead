// What goes with a deleted object.
import { listSome, mapInParallel, messageOf, plural } from '@bowline/kit';
import {
  CLAIMS,
  CRON_JOBS,
  DEFINITIONS,
  isA,
  JOBS,
  NAMESPACES,
  NODES,
  PODS,
  SERVICES,
  STATEFUL_SETS,
  VOLUMES,
} from '../api/builtin.ts';
import { isCustom } from '../api/resource.ts';
import type { Collection } from '../api/urls.ts';
import type { Cluster, Selectors } from '../clusters/cluster.ts';
import { tablePages } from '../clusters/table.ts';
import { fieldAt } from '../objects/json.ts';
import { controllerOf, type KubeObject } from '../objects/object.ts';
import { fieldSelector, podSelectorOf } from '../objects/selector.ts';
import { isWorkload } from '../workloads/rollout.ts';
import { verbOf, type Step } from './step.ts';

async function namesIn(cluster: Cluster, collection: Collection, selectors?: Selectors): Promise<string[]> {
  const names: string[] = [];
  for await (const { rows } of tablePages(cluster, collection, selectors)) {
    for (const { name, namespace } of rows)
      names.push(namespace && !collection.namespace ? `${namespace}/${name}` : name);
  }
  return names;
}

/** A loss of data is part of what is approved. Pods come and go, and are not. */
type Loss = string | { data: string };

const alsoGo = (kind: string, names: string[]): string[] =>
  names.length > 0 ? [`also deletes ${plural(names.length, `${kind} object`)}: ${listSome(names, 5)}`] : [];

async function ofNamespace(cluster: Cluster, namespace: string): Promise<Loss[]> {
  const kinds = (await cluster.catalogue()).preferred.filter(
    ({ namespaced, verbs, kind }) =>
      namespaced && verbs.includes('list') && verbs.includes('delete') && kind !== 'Event',
  );
  const unread: string[] = [];
  const found = await mapInParallel(kinds, async (resource): Promise<Loss[]> => {
    const names = await namesIn(cluster, { resource, namespace }).catch(() => void unread.push(resource.plural));
    const lines = alsoGo(resource.kind, names ?? []);
    return resource.kind === CLAIMS.kind
      ? lines.map((line) => ({ data: `${line}, with their data unless it is retained` }))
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

async function ofCronJob(cluster: Cluster, { metadata: { namespace, uid } }: KubeObject): Promise<string[]> {
  const jobs = (await cluster.list({ resource: JOBS, namespace })).filter((job) => controllerOf(job)?.uid === uid);
  return alsoGo(
    JOBS.kind,
    jobs.map(({ metadata, status }) => `${metadata.name}${status?.active ? ' (running)' : ''}`),
  );
}

const asData = (lines: string[]): Loss[] => lines.map((data) => ({ data }));

async function of(cluster: Cluster, object: KubeObject): Promise<Loss[]> {
  const { name, namespace } = object.metadata;
  if (object.kind === NAMESPACES.kind && !namespace) return ofNamespace(cluster, name);
  if (object.kind === DEFINITIONS.kind && !namespace) return ofDefinition(cluster, object);
  if (isA(CLAIMS, object)) return asData(await ofVolume(cluster, object.spec?.volumeName));
  if (isA(VOLUMES, object)) return asData(await ofVolume(cluster, name));
  if (isA(CRON_JOBS, object)) return ofCronJob(cluster, object);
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
  return [
    ...alsoGo(PODS.kind, pods),
    ...asData(losesClaims ? ["also deletes its pods' claims, with their data"] : []),
    ...(isWorkload(object) ? ['its earlier revisions go for good, so no rollback can reach them'] : []),
  ];
}

export async function whatElseGoes(cluster: Cluster, step: Step): Promise<{ lines: string[]; data: string[] }> {
  const { before, after, intent } = step;
  const isReleased =
    before?.metadata.deletionTimestamp && before.metadata.finalizers?.length && !after?.metadata.finalizers?.length;
  if (!before || !(verbOf(step) === 'delete' || isReleased)) return { lines: [], data: [] };
  const losses = await of(cluster, before).catch((error: unknown): Loss[] => [
    `more may go with it, which could not be listed: ${messageOf(error)}`,
  ]);
  if (isCustom(intent.subject.resource)) losses.push('also deletes whatever its operator made for it');
  if (after) losses.unshift({ data: 'it is being deleted, and without its finalizers it goes, with no clean-up' });
  return {
    lines: losses.map((loss) => (typeof loss === 'string' ? loss : loss.data)),
    data: losses.flatMap((loss) => (typeof loss === 'string' ? [] : loss.data)),
  };
}

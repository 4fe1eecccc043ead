// What a client may choose as the place for its calls that name none. It is never more than a call could name itself.
import { didYouMean, listSome, messageOf, UsageError, withDeadline } from '@bowline/kit';
import type { CheckedPlace, PlaceLevel, PlaceList, WantedPlace } from '@bowline/kit';
import type { K8sConfig } from '../config.ts';
import { NAMESPACES } from '../objects/kinds.ts';
import type { Cluster } from './cluster.ts';
import type { Clusters } from './reachable-clusters.ts';
import { allowsNamespace, mayWrite, mayWriteSomewhere, requireNamespace } from './scope.ts';
import { tablePages } from './table.ts';

/** A person is waiting at the prompt. */
const LOOK_SECONDS = 10;
const NAMESPACE_NAME = /^[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?$/;

/** Throws if this config's calls cannot name a context, and so cannot be given another. */
export function requireChoiceOfPlace({ toolset, from }: K8sConfig): void {
  if (toolset === 'health') throw new UsageError('The "health" toolset stays with the context that its config names.');
  if (from !== undefined) throw new UsageError('k8s.from names a dump, so there is no context or namespace to choose.');
}

/** Those in scope. */
function namespacesOf(cluster: Cluster): Promise<string[]> {
  return withDeadline(LOOK_SECONDS, cluster.signal, async (signal) => {
    const names: string[] = [];
    for await (const { rows } of tablePages(cluster.withSignal(signal), { resource: NAMESPACES })) {
      names.push(...rows.map((row) => row.name));
    }
    return names.filter((name) => allowsNamespace(cluster.config.scope, name));
  });
}

export async function listPlaces(clusters: Clusters, level: PlaceLevel, signal: AbortSignal): Promise<PlaceList> {
  requireChoiceOfPlace(clusters.config);
  if (level === 'context') {
    const { contexts, current } = await clusters.list();
    return { names: contexts.map(({ name }) => name), current };
  }
  const cluster = await clusters.open(undefined, signal);
  return { names: await namespacesOf(cluster), current: cluster.defaultNamespace };
}

async function noSuchNamespace(cluster: Cluster, name: string): Promise<UsageError> {
  const names = await namespacesOf(cluster).catch(() => []);
  const known = names.length > 0 ? ` There are: ${listSome(names, 20)}.` : '';
  const missing = `There is no namespace "${name}" in the context "${cluster.context.name}".`;
  return new UsageError(`${missing}${didYouMean(name, names)}${known}`);
}

/** Throws if the namespace is not there. Many users may not read namespaces, so a failure to look is only a note. */
async function checkNamespace(cluster: Cluster, name: string): Promise<string[]> {
  if (!NAMESPACE_NAME.test(name)) throw await noSuchNamespace(cluster, name);
  requireNamespace(cluster.config.scope, name);
  let found: unknown;
  try {
    found = await withDeadline(LOOK_SECONDS, cluster.signal, (signal) =>
      cluster.withSignal(signal).find({ resource: NAMESPACES, name }),
    );
  } catch (error) {
    cluster.signal.throwIfAborted();
    return [`Whether that namespace exists was not checked. ${messageOf(error)}`];
  }
  if (!found) throw await noSuchNamespace(cluster, name);
  return [];
}

/** It reaches the cluster only if a namespace is named. */
export async function checkPlace(clusters: Clusters, wanted: WantedPlace, signal: AbortSignal): Promise<CheckedPlace> {
  const { config } = clusters;
  requireChoiceOfPlace(config);
  const cluster = await clusters.open(wanted.context, signal);
  const { namespace = cluster.defaultNamespace } = wanted;
  const context = cluster.context.name;
  const notes = wanted.namespace === undefined ? [] : await checkNamespace(cluster, namespace);
  if (!allowsNamespace(config.scope, namespace)) {
    notes.push('That namespace is outside k8s.scope.namespaces, so choose another.');
  }
  if (mayWriteSomewhere(config) && !mayWrite(config, context)) {
    notes.push('k8s.allow_writes does not list this context, so nothing can be changed there.');
  }
  return { place: { context, namespace }, notes };
}

// Reads the history for one caller. The watch has the server's credential, so a caller gets only what it may list now.
import { groupBy, mapInParallel, RefusedError } from '@bowline/kit';
import type { RememberedChange } from '../../objects/history/remembered-change.ts';
import { NAMESPACES } from '../../objects/kinds.ts';
import { fullNameOf, isSameResource, type Resource } from '../../objects/resource.ts';
import { METADATA_ONLY } from '../api/connection.ts';
import { hasStatus } from '../api/errors.ts';
import type { Cluster } from '../cluster.ts';
import { allowsNamespace } from '../scope.ts';
import { readChanges, type ChangeQuery, type ReadChanges } from './change-log.ts';
import { coverageOf, type Coverage } from './coverage.ts';
import { HOUR_MS } from './files.ts';
import type { StoredHistory } from './history.ts';

export interface Recalled extends ReadChanges {
  coverage: Coverage;
}

interface Placed {
  resource: Resource;
  namespace?: string | undefined;
}

/** It asks for one object's metadata, so that RBAC, any other authorizer and `k8s.scope` all have their say. */
async function mayList(cluster: Cluster, { resource, namespace }: Placed): Promise<boolean> {
  const request = { query: { limit: 1 }, accept: `${METADATA_ONLY},application/json` };
  try {
    await cluster.send({ resource, namespace: namespace || undefined }, request);
    return true;
  } catch (error) {
    if (error instanceof RefusedError || hasStatus(error, 403, 404)) return false;
    throw error;
  }
}

async function listableOfKind<Item extends Placed>(cluster: Cluster, items: Item[]): Promise<Item[]> {
  const [first] = items;
  if (!first) return [];
  const { resource } = first;
  const byNamespace = groupBy(items, ({ namespace = '' }) => namespace);
  // One answer for the whole cluster saves one for each namespace.
  if (byNamespace.size > 1 && (await mayList(cluster, { resource }))) return items;
  const allowed = await mapInParallel([...byNamespace], async ([namespace, alike]) =>
    (await mayList(cluster, { resource, namespace })) ? alike : [],
  );
  return allowed.flat();
}

/** Those of the items whose kind the caller may list in their namespace. */
export async function listableAmong<Item extends Placed>(cluster: Cluster, items: readonly Item[]): Promise<Item[]> {
  const byKind = groupBy(items, ({ resource }) => fullNameOf(resource));
  const listable = await mapInParallel([...byKind.values()], (alike) => listableOfKind(cluster, alike));
  const allowed = new Set(listable.flat());
  return items.filter((item) => allowed.has(item));
}

export async function recall(cluster: Cluster, { folder, runs }: StoredHistory, query: ChangeQuery): Promise<Recalled> {
  const { history, scope } = cluster.config;
  const now = Date.now();
  const keptFrom = Math.max(now - history.hours * HOUR_MS, ...runs.map(({ forgottenUntil }) => forgottenUntil));
  const isWanted = (change: RememberedChange): boolean => {
    const isOtherNamespace =
      isSameResource(change.resource, NAMESPACES) &&
      (!allowsNamespace(scope, change.name) || (query.namespace ?? change.name) !== change.name);
    return !isOtherNamespace && query.isWanted?.(change) !== false;
  };
  const { changes, cutAt } = await readChanges(folder, { ...query, since: Math.max(query.since, keptFrom), isWanted });
  const coverage = coverageOf(runs, { namespace: query.namespace, keptFrom, now });
  return { changes: await listableAmong(cluster, changes), cutAt, coverage };
}

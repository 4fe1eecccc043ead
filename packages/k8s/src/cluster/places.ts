// Where a call looks, and how its answer says so.
import { didYouMean, UsageError } from '@bowline/kit';
import { NAMESPACES } from '../objects/kinds.ts';
import type { Resource } from '../objects/resource.ts';
import type { Collection, Ref } from './api/urls.ts';
import type { Cluster } from './cluster.ts';
import { tablePages } from './table.ts';

export interface Where {
  namespace?: string | undefined;
  all_namespaces?: boolean | undefined;
}

export function namespaceToRead(
  cluster: Cluster,
  resource: Resource,
  { namespace, all_namespaces }: Where,
): string | undefined {
  if (all_namespaces && namespace !== undefined) throw new UsageError('Give namespace or all_namespaces, not both.');
  return all_namespaces ? undefined : cluster.within(resource, namespace).namespace;
}

/** "in shop (context staging)" */
export function formatPlace(cluster: Cluster, { resource, namespace }: Collection): string {
  const within = resource.namespaced ? `in ${namespace ?? 'all namespaces'} ` : '';
  return `${within}(context ${cluster.context.name})`;
}

async function similarNames(cluster: Cluster, { resource, namespace, name }: Ref): Promise<string> {
  for await (const { rows } of tablePages(cluster, { resource, namespace })) {
    const names = rows.map((row) => row.name);
    const longer = names.find((other) => other.startsWith(name));
    return longer ? ` Did you mean "${longer}"?` : didYouMean(name, names);
  }
  return '';
}

export async function notFound(cluster: Cluster, ref: Ref): Promise<Error> {
  const hint = await similarNames(cluster, ref).catch(() => '');
  return new Error(`${ref.resource.kind} "${ref.name}" was not found ${formatPlace(cluster, ref)}.${hint}`);
}

/** A list of a namespace that does not exist is empty too. Many users may not read namespaces, and that is no error. */
export async function requireNamespaceExists(cluster: Cluster, namespace: string | undefined): Promise<void> {
  if (namespace === undefined) return;
  const ref = { resource: NAMESPACES, name: namespace };
  const isMissing = await cluster.find(ref).then(
    (found) => !found,
    () => false,
  );
  if (isMissing) throw await notFound(cluster, ref);
}

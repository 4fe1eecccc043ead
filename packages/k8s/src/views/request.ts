import { didYouMean, UsageError, type Redactor } from '@bowline/kit';
import type { Served } from '../api/catalogue.ts';
import type { Resource } from '../api/resource.ts';
import type { Collection, Ref } from '../api/urls.ts';
import type { Cluster, Selectors } from '../clusters/cluster.ts';
import { tablePages } from '../clusters/table.ts';
import type { KubeObject } from '../objects/object.ts';

/** How much may be said, and what must not be. */
export interface Output {
  redactor: Redactor;
  maxBytes: number;
}

/** What a view is asked to show. */
export interface ViewRequest extends Output {
  cluster: Cluster;
  resource: Served;
  /** Undefined for all namespaces, and for a kind that has none. */
  namespace: string | undefined;
  name?: string | undefined;
  selectors: Selectors;
  filter?: string | undefined;
  cursor?: string | undefined;
}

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
export function placeOf(cluster: Cluster, { resource, namespace }: Collection): string {
  const within = resource.namespaced ? `in ${namespace ?? 'all namespaces'} ` : '';
  return `${within}(context ${cluster.context.name})`;
}

/** Case does not count, and `a|b` is either. Apply it to redacted text, or a filter could spell out a secret. */
export function matcherFor(filter: string | undefined): (text: string) => boolean {
  const words = (filter ?? '').toLowerCase().split('|').filter(Boolean);
  return (text) => {
    const lower = words.length > 0 ? text.toLowerCase() : '';
    return words.length === 0 || words.some((word) => lower.includes(word));
  };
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
  return new Error(`${ref.resource.kind} "${ref.name}" was not found ${placeOf(cluster, ref)}.${hint}`);
}

export async function readNamed(
  { cluster, resource, namespace, name }: ViewRequest,
  view: string,
): Promise<KubeObject> {
  if (name === undefined) throw new UsageError(`The view "${view}" needs a name.`);
  if (resource.namespaced && namespace === undefined)
    throw new UsageError(
      `The view "${view}" needs one namespace. With no view, all_namespaces finds which has that name.`,
    );
  const ref = { resource, namespace, name };
  const object = await cluster.find(ref);
  if (!object) throw await notFound(cluster, ref);
  return object;
}

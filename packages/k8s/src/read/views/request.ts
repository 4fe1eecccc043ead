import { UsageError, type ResultContext } from '@bowline/kit';
import type { ServedKind } from '../../cluster/api/catalogue.ts';
import type { Cluster, Selectors } from '../../cluster/cluster.ts';
import { notFound } from '../../cluster/places.ts';
import type { KubeObject } from '../../objects/object.ts';

/** What a view is asked to show. */
export interface ViewRequest extends ResultContext {
  cluster: Cluster;
  resource: ServedKind;
  /** Undefined for all namespaces, and for a kind that has none. */
  namespace: string | undefined;
  name?: string | undefined;
  selectors: Selectors;
  filter?: string | undefined;
  /** Whether the caller asked for data beside the text. */
  wantsData?: boolean;
  cursor?: string | undefined;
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

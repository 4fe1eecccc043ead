// A `kind` that names several kinds, as kubectl reads it: `role,rolebinding`, `all` or `all,ingress`.
import { UsageError } from '@bowline/kit';
import { fullNameOf } from '../objects/resource.ts';
import { isAllKinds, type ServedKind } from './api/catalogue.ts';
import type { Cluster } from './cluster.ts';

const MOST_KINDS = 60;

/**
 * Each kind once, in the order given. A kind that is named must exist and be in scope. `all` gives the kinds that the
 * server puts in that category, in scope or not, so that an answer can say which it left out.
 */
export async function resolveKindList(cluster: Cluster, list: string): Promise<ServedKind[]> {
  const words = list.split(',').map((word) => word.trim());
  const spellings = new Set(words.filter(Boolean));
  if (spellings.size === 0) throw new UsageError('kind names no kind.');
  if (spellings.size > MOST_KINDS) throw new UsageError(`kind may list at most ${MOST_KINDS} kinds.`);

  const kinds = new Map<string, ServedKind>();
  for (const spelling of spellings) {
    const found = isAllKinds(spelling)
      ? (await cluster.catalogue()).inCategoryAll()
      : [await cluster.resolve(spelling)];
    for (const resource of found) kinds.set(fullNameOf(resource), resource);
  }
  return [...kinds.values()];
}

import { ageOf } from '@bowline/kit';
import { NAMESPACES } from '../objects/kinds.ts';
import type { Collection } from './api/urls.ts';
import { formatJson } from '../objects/json.ts';
import type { KubeObject } from '../objects/object.ts';
import type { Cluster, Page, Selectors } from './cluster.ts';

const ACCEPT = 'application/json;as=Table;v=v1;g=meta.k8s.io,application/json';
/** A bare row takes 150 bytes; one with its metadata can take 6 KB. */
const BARE_ROWS_A_PAGE = 5000;
const FULL_ROWS_A_PAGE = 250;
/**
 * With at least this many rows for each namespace, one request for each is cheaper than fetching every row's metadata.
 */
const ROWS_WORTH_A_REQUEST = 10;
const NAMESPACES_AT_ONCE = 8;

export interface Column {
  name: string;
  /** Above 0 for the columns of `-o wide`. */
  priority?: number;
}

export interface Row {
  name: string;
  namespace: string | undefined;
  cells: readonly unknown[];
}

export interface TablePage {
  columns: readonly Column[];
  rows: Row[];
  /** The rows after this page. Unknown under a selector. */
  remaining?: number | undefined;
}

interface TableReply extends Page {
  columnDefinitions?: Column[] | null;
  rows?: { cells: unknown[]; object?: KubeObject | null }[] | null;
  /** From an aggregated API that makes no tables. */
  items?: KubeObject[];
}

async function* pagesOf(cluster: Cluster, collection: Collection, selectors: Selectors): AsyncGenerator<TablePage> {
  // Only the metadata says which namespace a row is in.
  const needsMetadata = collection.resource.namespaced && collection.namespace === undefined;
  const query = needsMetadata
    ? { ...selectors, includeObject: 'Metadata', limit: FULL_ROWS_A_PAGE }
    : { ...selectors, includeObject: 'None', limit: BARE_ROWS_A_PAGE };
  let columns: readonly Column[] = [{ name: 'Name' }, { name: 'Age' }];
  for await (const reply of cluster.replies<TableReply>(collection, { accept: ACCEPT, query })) {
    columns = reply.columnDefinitions ?? columns;
    const nameColumn = columns.findIndex(({ name }) => name.toLowerCase() === 'name');
    const nameAt = Math.max(nameColumn, 0);
    const rows =
      reply.rows ??
      reply.items?.map((object) => ({
        object,
        cells: [object.metadata.name, ageOf(object.metadata.creationTimestamp)],
      }));
    yield {
      columns,
      remaining: reply.metadata?.remainingItemCount,
      rows: (rows ?? []).map(({ cells, object }) => ({
        name: object?.metadata.name ?? cellText(cells[nameAt]),
        namespace: object?.metadata.namespace ?? collection.namespace,
        cells,
      })),
    };
  }
}

/** Undefined if there are more, or they may not be listed. */
async function namespacesUpTo(cluster: Cluster, most: number): Promise<string[] | undefined> {
  const request = { accept: ACCEPT, query: { includeObject: 'None', limit: Math.min(most, BARE_ROWS_A_PAGE) } };
  const reply = await cluster
    .beyondScope()
    .send<TableReply>({ resource: NAMESPACES }, request)
    .catch(() => undefined);
  return reply?.body.metadata?.continue ? undefined : reply?.body.rows?.map(({ cells }) => cellText(cells[0]));
}

async function* byNamespace(
  cluster: Cluster,
  { resource }: Collection,
  namespaces: string[],
): AsyncGenerator<TablePage, void> {
  for (let start = 0; start < namespaces.length; start += NAMESPACES_AT_ONCE) {
    const lists = namespaces
      .slice(start, start + NAMESPACES_AT_ONCE)
      .map((namespace) => pagesOf(cluster, { resource, namespace }, {}));
    // The first pages are fetched side by side. Most namespaces have no second page.
    const firstPages = await Promise.all(lists.map((list) => list.next()));
    for (const [index, first] of firstPages.entries()) {
      if (!first.done) yield first.value;
      yield* lists[index] ?? [];
    }
  }
}

/** A list as the server's own table, which is fifty times smaller than the objects. */
export async function* tablePages(
  cluster: Cluster,
  collection: Collection,
  selectors: Selectors = {},
): AsyncGenerator<TablePage, void> {
  const pages = pagesOf(cluster, collection, selectors);
  const first = await pages.next();
  if (first.done) return;
  const isAcrossNamespaces = collection.resource.namespaced && collection.namespace === undefined;
  const isUnfiltered = !selectors.labelSelector && !selectors.fieldSelector;
  const mostRequests = Math.floor((first.value.remaining ?? 0) / ROWS_WORTH_A_REQUEST);
  const namespaces =
    isAcrossNamespaces && isUnfiltered && mostRequests > 0 ? await namespacesUpTo(cluster, mostRequests) : undefined;
  if (namespaces) return yield* byNamespace(cluster, collection, namespaces);
  yield first.value;
  yield* pages;
}

export function cellText(cell: unknown): string {
  if (typeof cell === 'string') return cell;
  return cell === null || cell === undefined ? '' : formatJson(cell);
}

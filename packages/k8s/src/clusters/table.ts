import type { Collection } from '../api/urls.ts';
import { ageOf } from '../objects/time.ts';
import type { KubeObject } from '../objects/object.ts';
import type { Cluster, Page, Selectors } from './cluster.ts';

const ACCEPT = 'application/json;as=Table;v=v1;g=meta.k8s.io,application/json';
/** A bare row takes 150 bytes; one with its metadata can take 6 KB. */
const BARE_ROWS_A_PAGE = 5000;
const FULL_ROWS_A_PAGE = 500;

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
}

interface TableReply extends Page {
  columnDefinitions?: Column[] | null;
  rows?: { cells: unknown[]; object?: KubeObject | null }[] | null;
  /** From an aggregated API that makes no tables. */
  items?: KubeObject[];
}

/** A list as the server's own table, which is fifty times smaller than the objects. */
export async function* tablePages(
  cluster: Cluster,
  collection: Collection,
  selectors: Selectors = {},
): AsyncGenerator<TablePage> {
  // Only the metadata says which namespace a row is in.
  const needsMetadata = collection.resource.namespaced && collection.namespace === undefined;
  const query = needsMetadata
    ? { ...selectors, includeObject: 'Metadata', limit: FULL_ROWS_A_PAGE }
    : { ...selectors, includeObject: 'None', limit: BARE_ROWS_A_PAGE };
  let columns: readonly Column[] = [{ name: 'Name' }, { name: 'Age' }];
  for await (const reply of cluster.replies<TableReply>(collection, { accept: ACCEPT, query })) {
    columns = reply.columnDefinitions ?? columns;
    const nameAt = Math.max(
      columns.findIndex(({ name }) => name.toLowerCase() === 'name'),
      0,
    );
    const rows =
      reply.rows ??
      reply.items?.map((object) => ({
        object,
        cells: [object.metadata.name, ageOf(object.metadata.creationTimestamp)],
      }));
    yield {
      columns,
      rows: (rows ?? []).map(({ cells, object }) => ({
        name: object?.metadata.name ?? cellText(cells[nameAt]),
        namespace: object?.metadata.namespace ?? collection.namespace,
        cells,
      })),
    };
  }
}

export function cellText(cell: unknown): string {
  return typeof cell === 'string' ? cell : cell === null || cell === undefined ? '' : JSON.stringify(cell);
}

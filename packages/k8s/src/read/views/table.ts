import {
  byteLength,
  columns as align,
  fitLines,
  isCredentialName,
  listSome,
  matcherFor,
  oneLine,
  plural,
  REDACTED,
  shorten,
} from '@bowline/kit';
import { notFound, formatPlace, requireNamespaceExists } from '../../cluster/places.ts';
import { cellText, tablePages, type Column, type Row } from '../../cluster/table.ts';
import { fieldSelector } from '../../objects/selector.ts';
import { healthByColumns, RANK } from '../../cluster/workloads/health.ts';
import { cursorAfter, RankedRows, type RowPosition } from './ranked-rows.ts';
import type { ViewRequest } from './request.ts';

/** No row is shorter than this, which bounds the number of rows that fit in a result. */
const SHORTEST_ROW_BYTES = 24;
const LONGEST_CELL_BYTES = 300;
const FOOTER_BYTES = 450;

/** Rows as lines. With `wide`, also the columns that kubectl keeps for `-o wide`. */
function rowFormat(columns: readonly Column[], wide: boolean, request: ViewRequest) {
  const shown = columns.flatMap(({ name, priority = 0 }, index) =>
    // A column named Secret holds a Secret's name, which need not be hidden.
    wide || priority === 0 ? [{ name, index, isHidden: isCredentialName(name) && !/secrets?$/i.test(name) }] : [],
  );
  const hasNamespaces = request.resource.namespaced && request.namespace === undefined;
  return {
    heading: [...(hasNamespaces ? ['NAMESPACE'] : []), ...shown.map(({ name }) => name.toUpperCase())],
    cellsOf: ({ namespace = '', cells }: Row): string[] => [
      ...(hasNamespaces ? [namespace] : []),
      ...shown.map(({ index, isHidden }) => (isHidden ? REDACTED : cellText(cells[index]))),
    ],
  };
}

async function nothingFound(
  { cluster, resource, namespace, selectors, filter }: ViewRequest,
  total: number,
): Promise<string> {
  const place = formatPlace(cluster, { resource, namespace });
  if (total > 0) return `None of the ${total} ${resource.plural} ${place} matches the filter "${filter}".`;
  await requireNamespaceExists(cluster, namespace);
  const selected = [selectors.labelSelector, selectors.fieldSelector].filter(Boolean).join(' and ');
  return `No ${resource.plural} ${place}${selected ? ` match ${selected}` : ''}.`;
}

function summaryOf(counts: ReadonlyMap<string, number>): string {
  const known = [...counts].filter(([status]) => status).sort(([, a], [, b]) => b - a);
  const parts = known.map(([status, count]) => `${count} ${status}`);
  return parts.length > 0 ? `: ${listSome(parts, 12)}` : '';
}

interface Table {
  total: number;
  /** How many rows pass the filter. */
  matching: number;
  /** `howToGoOn` comes before the cursor, if some rows do not fit. */
  format(maxBytes: number, wide: boolean, howToGoOn?: string): string;
}

/** Reads every row, and keeps those that could fit in a result. */
export async function readTable(request: ViewRequest): Promise<Table> {
  const { cluster, resource, namespace, name, filter, redactor, maxBytes } = request;
  const byName = name === undefined ? undefined : fieldSelector({ 'metadata.name': name });
  const selectors = {
    ...request.selectors,
    fieldSelector: [request.selectors.fieldSelector, byName].filter(Boolean).join() || undefined,
  };
  const matches = matcherFor(filter);
  const ranked = new RankedRows<RowPosition & { row: Row }>(Math.ceil(maxBytes / SHORTEST_ROW_BYTES), request.cursor);
  const counts = new Map<string, number>();
  let total = 0;
  let matching = 0;
  let unhealthy = 0;
  let columns: readonly Column[] = [];

  for await (const page of tablePages(cluster, { resource, namespace }, selectors)) {
    columns = page.columns;
    const healthOf = healthByColumns(resource, columns);
    const { cellsOf } = rowFormat(columns, true, request);
    total += page.rows.length;
    for (const row of page.rows) {
      if (filter && !matches(redactor.redact(cellsOf(row).join(' ')))) continue;
      const { rank, status } = healthOf(row.cells);
      matching++;
      if (rank === RANK.unhealthy) unhealthy++;
      counts.set(status, (counts.get(status) ?? 0) + 1);
      ranked.add({
        rank,
        key: namespace === undefined && row.namespace ? `${row.namespace}/${row.name}` : row.name,
        row,
      });
    }
  }

  const counted = filter
    ? `${matching} of ${total} ${resource.plural}`
    : plural(total, resource.kind.toLowerCase(), resource.plural);
  const order =
    unhealthy > 0 ? ` The ${unhealthy} unhealthy ${unhealthy === 1 ? 'one comes' : 'ones come'} first.` : '';
  const summary = `${counted} ${formatPlace(cluster, { resource, namespace })}${summaryOf(counts)}.${order}`;
  const tidy = (cell: string): string =>
    shorten(oneLine(cell.length > 19 ? redactor.redact(cell) : cell), LONGEST_CELL_BYTES);
  const rows = ranked.first();
  const format: Table['format'] = (room, wide, howToGoOn = 'pass cursor') => {
    const { heading, cellsOf } = rowFormat(columns, wide, request);
    const lines = fitLines(
      align([heading, ...rows.map(({ row }) => cellsOf(row).map(tidy))]),
      room - byteLength(summary) - FOOTER_BYTES,
    );
    const last = rows[lines.length - 2];
    if (!last && rows.length > 0) return `${summary} [No room for the rows: ask for that kind alone.]`;
    const left = ranked.count - (lines.length - 1);
    const footer =
      last && left > 0
        ? [`[${left} more: ${howToGoOn} "${cursorAfter(last)}", or narrow with selector or filter.]`]
        : [];
    return [summary, ...lines, ...footer].join('\n');
  };
  return { total, matching, format };
}

export async function tableView(request: ViewRequest, wide = false): Promise<string> {
  const { cluster, resource, namespace, name, maxBytes } = request;
  const table = await readTable(request);
  if (table.total === 0 && name !== undefined) throw await notFound(cluster, { resource, namespace, name });
  return table.matching === 0 ? nothingFound(request, table.total) : table.format(maxBytes, wide);
}

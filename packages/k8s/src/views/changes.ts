import { columns, oneLine, plural, shorten } from '@bowline/kit';
import type { Cluster } from '../clusters/cluster.ts';
import { identify, isSameCluster } from '../clusters/identity.ts';
import { ageOf } from '../objects/time.ts';
import { requireWritable } from '../plan/permission.ts';
import { history, type Entry } from '../undo/history.ts';
import type { ChangeStore } from '../undo/store.ts';
import { pageOf } from './paging.ts';
import { matcherFor, type ViewRequest } from './request.ts';

/** More than fit on a page, so that a long history is not read whole. */
const READ_AHEAD = 200;

function undoStatus({ change: { steps, lasting }, undoneBy }: Entry): string {
  if (undoneBy) return `undone by ${undoneBy}`;
  const reversible = steps.filter(({ reversal }) => reversal);
  if (reversible.length === 0) return steps.some(({ isSecret }) => isSecret) ? 'expired' : 'no';
  const extent = reversible.length < steps.length || lasting ? 'in part' : 'yes';
  return reversible.some(({ isSecret }) => isSecret) ? `${extent}, until exit` : extent;
}

async function isInScope(cluster: Cluster, { change }: Entry): Promise<boolean> {
  const checks = await Promise.allSettled(change.steps.map((step) => requireWritable(cluster, step)));
  return checks.every(({ status }) => status === 'fulfilled');
}

export async function changesView(
  cluster: Cluster,
  store: ChangeStore,
  { filter, cursor, maxBytes, namespace }: Pick<ViewRequest, 'filter' | 'cursor' | 'maxBytes' | 'namespace'>,
): Promise<string> {
  const [here, matches] = [await identify(cluster), matcherFor(filter)];
  const rows: string[][] = [];
  let isWhole = true;
  for await (const entry of history(store)) {
    isWhole = rows.length < (Number(cursor) || 0) + READ_AHEAD;
    if (!isWhole) break;
    if ('fault' in entry) {
      rows.push([entry.id, '-', 'no', entry.fault]);
      continue;
    }
    const { id, time, summary, state, steps, cluster: where } = entry.change;
    if (!isSameCluster(where, here) || !(await isInScope(cluster, entry))) continue;
    if (namespace !== undefined && !steps.some((step) => step.namespace === namespace)) continue;
    const note = { done: '', partial: ' (failed part-way)', pending: ' (under way, or interrupted)' }[state];
    const via = where.context === here.context ? '' : ` (context ${oneLine(where.context)})`;
    const row = [id, ageOf(time), undoStatus(entry), shorten(oneLine(summary), 200) + note + via];
    if (matches(row.join(' '))) rows.push(row);
  }
  const count = `${isWhole ? '' : 'More than '}${plural(rows.length, 'change')} (context ${here.context})`;
  if (rows.length === 0) return `${count}.`;
  const [head, ...lines] = columns([['CHANGE', 'AGE', 'UNDO', 'WHAT'], ...rows]);
  return pageOf(`${count}, newest first.\n${head}`, lines, cursor, maxBytes, 'narrow with filter');
}

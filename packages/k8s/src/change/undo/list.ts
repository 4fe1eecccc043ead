import { ageOf, columns, mapInParallel, matcherFor, oneLine, pageOf, plural, shorten } from '@bowline/kit';
import type { Cluster } from '../../cluster/cluster.ts';
import { identify, isSameCluster } from '../../cluster/identity.ts';
import { requireWritable } from '../steps/permission.ts';
import { titleOfSubject } from '../steps/step.ts';
import { history, type HistoryEntry, type PastStep } from './history.ts';
import type { ChangeRecord, StepRecord } from './record.ts';
import { ChangeRights } from './rights.ts';
import { stepStateReader, type StepState } from './step-state.ts';
import type { ChangeStore } from './store.ts';

/** Reading stops after this many rows, which is more than fit on a page. So a long history is not read whole. */
const READ_AHEAD = 200;

const ONLY_OWN_WRITES = "This lists only Bowline's own writes. For what anyone changed, use k8s_changes.";

interface ListRequest {
  namespace: string | undefined;
  filter: string | undefined;
  cursor: string | undefined;
  maxBytes: number;
}

type StepStateReader = ReturnType<typeof stepStateReader>;

function isUndoneInPart({ change, undoneBy }: HistoryEntry): boolean {
  const undone = new Set(undoneBy?.steps.map(titleOfSubject));
  const stays = (step: StepRecord): boolean =>
    (step.irreversible !== undefined || step.isSecret === true) && !undone.has(titleOfSubject(step));
  return change.lasting !== undefined || change.steps.some(stays);
}

/** Whether an undo would work, going by the objects as they are now. */
async function undoStatus(entry: HistoryEntry, stateOf: StepStateReader): Promise<string> {
  const { change, steps, undoneBy } = entry;
  if (undoneBy) return `undone ${isUndoneInPart(entry) ? 'in part ' : ''}by ${undoneBy.id}`;
  const reversible = steps.filter(({ reversal }) => reversal);
  if (reversible.length === 0) return steps.some(({ isSecret }) => isSecret) ? 'expired' : 'no';

  const stepStates = await mapInParallel(reversible, stateOf).catch(() => undefined);
  if (!stepStates) return 'not checked';
  const stepsThatAre = (is: StepState['is']): PastStep[] =>
    reversible.filter((_, index) => stepStates[index]?.is === is);
  const changed = stepsThatAre('changed');
  const gone = stepsThatAre('gone');
  if (changed.length > 0 || gone.length === reversible.length) {
    const later = [...changed, ...gone].find(({ followedBy }) => followedBy)?.followedBy;
    if (later) return `only after ${later}`;
    return changed.length > 0 ? 'no: changed since' : 'no: gone';
  }
  if (stepsThatAre('open').length === 0) return 'already back';
  const isWhole = reversible.length === steps.length && !change.lasting && gone.every(({ verb }) => verb === 'create');
  const extent = isWhole ? 'yes' : 'in part';
  return reversible.some(({ isSecret }) => isSecret) ? `${extent}, until exit` : extent;
}

async function isInScope(cluster: Cluster, { change }: HistoryEntry): Promise<boolean> {
  const checks = await Promise.allSettled(change.steps.map((step) => requireWritable(cluster, step)));
  return checks.every(({ status }) => status === 'fulfilled');
}

export async function changesView(
  cluster: Cluster,
  store: ChangeStore,
  { filter, cursor, maxBytes, namespace }: ListRequest,
): Promise<string> {
  const here = await identify(cluster);
  const rights = new ChangeRights(cluster, here, store);
  const matches = matcherFor(filter);
  const stateOf = stepStateReader(cluster);
  const rows: string[][] = [];
  let isWhole = true;
  for await (const entry of history(store)) {
    isWhole = rows.length < (Number(cursor) || 0) + READ_AHEAD;
    if (!isWhole) break;
    if ('fault' in entry) {
      rows.push([entry.id, '-', 'no', entry.fault]);
      continue;
    }
    const { id, time, caller, summary, state, steps, cluster: where } = rights.shown(entry.change);
    if (!isSameCluster(where, here) || !(await isInScope(cluster, entry))) continue;
    if (namespace !== undefined && !steps.some((step) => step.namespace === namespace)) continue;
    if (!(await rights.maySee(entry.change))) continue;
    const note = { done: '', partial: ' (failed part-way)', pending: ' (under way, or interrupted)' }[state];
    const via = where.context === here.context ? '' : ` (context ${oneLine(where.context)})`;
    const by = caller === undefined || rights.isOwn(entry.change) ? '' : `, by ${oneLine(caller)}`;
    const what = shorten(oneLine(summary), 200) + by + note + via;
    const row = [id, ageOf(time), await undoStatus(entry, stateOf), what];
    if (matches(row.join(' '))) rows.push(row);
  }
  const count = `${isWhole ? '' : 'More than '}${plural(rows.length, 'change')} (context ${here.context})`;
  if (rows.length === 0) return `${count}. ${ONLY_OWN_WRITES}`;
  const [head, ...lines] = columns([['CHANGE', 'AGE', 'UNDO', 'WHAT'], ...rows]);
  return pageOf(`${count}, newest first. ${ONLY_OWN_WRITES}\n${head}`, lines, cursor, maxBytes, 'narrow with filter');
}

/** The changes to this cluster that the caller may see, from a time on, in milliseconds, newest first. It reads none of their objects. */
export async function changesSince(cluster: Cluster, store: ChangeStore, since: number): Promise<ChangeRecord[]> {
  const recent: ChangeRecord[] = [];
  for await (const change of store.newestFirst()) {
    if ('fault' in change) continue;
    if (Date.parse(change.time) < since) break;
    recent.push(change);
  }
  if (recent.length === 0) return [];
  const here = await identify(cluster);
  const rights = new ChangeRights(cluster, here, store);
  const visible: ChangeRecord[] = [];
  for (const change of recent) {
    if (isSameCluster(change.cluster, here) && (await rights.maySee(change))) visible.push(rights.shown(change));
  }
  return visible;
}

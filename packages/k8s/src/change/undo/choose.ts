// Which change an undo takes back.
import { listSome, mapInParallel, UsageError } from '@bowline/kit';
import type { Cluster } from '../../cluster/cluster.ts';
import { identify, isSameCluster, type Identity } from '../../cluster/identity.ts';
import { requireWritable } from '../steps/permission.ts';
import { history, type HistoryEntry, type PastStep } from './history.ts';
import { ChangeRights } from './rights.ts';
import { stepStateReader } from './step-state.ts';
import type { ChangeStore } from './store.ts';

const HOW_TO_LIST = 'k8s_get with kind "changes" lists them.';

export interface ChosenChange extends HistoryEntry {
  /** The steps whose objects are gone, each with a sentence that says so. */
  gone: Map<PastStep, string>;
  /** Later changes that have nothing left to take back. */
  passedOver: string[];
}

async function findNamed(store: ChangeStore, here: Identity, rights: ChangeRights, id: string): Promise<HistoryEntry> {
  for await (const entry of history(store)) {
    if (('fault' in entry ? entry.id : entry.change.id) !== id) continue;
    if ('fault' in entry) throw new Error(`${entry.fault}. Name another change, or remove that file.`);
    if (!(await rights.maySee(entry.change))) break;
    const { cluster } = entry.change;
    if (!isSameCluster(cluster, here))
      throw new UsageError(
        `The change ${id} was made on another cluster: context "${cluster.context}", at ${cluster.server}.`,
      );
    if (entry.undoneBy) throw new UsageError(`The change ${id} is already undone, by ${entry.undoneBy.id}.`);
    return { ...entry, change: rights.shown(entry.change) };
  }
  throw new UsageError(`There is no change "${id}". ${HOW_TO_LIST}`);
}

/** The caller's own changes in this context, newest first. Undos, and changes that were undone, are left out. */
export async function* undoableChanges(
  store: ChangeStore,
  here: Identity,
  rights: ChangeRights,
): AsyncGenerator<HistoryEntry> {
  for await (const entry of history(store)) {
    // The unreadable change may be the latest. Skipping it would undo an older one by mistake.
    if ('fault' in entry) throw new Error(`${entry.fault}. Name another change, or remove that file.`);
    if (!rights.isOwn(entry.change)) continue;
    const { cluster, undoes } = entry.change;
    if (isSameCluster(cluster, here) && cluster.context === here.context && !undoes && !entry.undoneBy) yield entry;
  }
}

/** The named change or, with no ID, the caller's last one in this context whose objects are not all gone. */
export async function chooseChange(
  cluster: Cluster,
  store: ChangeStore,
  id: string | undefined,
): Promise<ChosenChange> {
  const here = await identify(cluster);
  const rights = new ChangeRights(cluster, here, store);
  const stateOf = stepStateReader(cluster);
  const goneAmong = async ({ steps }: HistoryEntry): Promise<ChosenChange['gone']> => {
    for (const step of steps) await requireWritable(cluster, step);
    const states = await mapInParallel(steps, stateOf);
    const gone = new Map<PastStep, string>();
    for (const [index, step] of steps.entries()) {
      const state = states[index];
      if (state?.is === 'gone') gone.set(step, state.why);
    }
    return gone;
  };

  if (id !== undefined) {
    const entry = await findNamed(store, here, rights, id);
    return { ...entry, gone: await goneAmong(entry), passedOver: [] };
  }
  const passedOver: string[] = [];
  for await (const entry of undoableChanges(store, here, rights)) {
    const gone = await goneAmong(entry);
    if (gone.size === 0 || gone.size < entry.steps.length) return { ...entry, gone, passedOver };
    passedOver.push(`${entry.change.id} (${listSome([...gone.values()], 1)})`);
  }
  const passed = passedOver.length > 0 ? ` Nothing is left to take back of ${listSome(passedOver, 3)}.` : '';
  throw new UsageError(`There is no change to undo in the context "${here.context}".${passed} ${HOW_TO_LIST}`);
}

import { UsageError } from '@bowline/kit';
import { isSameCluster, type Identity } from '../clusters/identity.ts';
import type { ChangeRecord } from './record.ts';
import type { ChangeStore, Unreadable } from './store.ts';

export interface Entry {
  change: ChangeRecord;
  /** The undo that took it back, unless that was taken back in turn. */
  undoneBy: string | undefined;
}

export async function* history(store: ChangeStore): AsyncGenerator<Entry | Unreadable> {
  const undoers = new Map<string, string>();
  for await (const change of store.newestFirst()) {
    if ('fault' in change) {
      yield change;
      continue;
    }
    const undoneBy = undoers.get(change.id);
    if (change.undoes && change.state === 'done' && !undoneBy) undoers.set(change.undoes, change.id);
    yield { change, undoneBy };
  }
}

export interface Chosen {
  change: ChangeRecord;
  /** Deleted objects that an undo has brought back since: the old UID, and the new. */
  successors: Map<string, string>;
  /** The UIDs of objects with a later change that stands. */
  changedLater: Set<string>;
}

/** The named change, or this context's latest that is neither an undo nor undone. */
export async function chooseChange(store: ChangeStore, here: Identity, id: string | undefined): Promise<Chosen> {
  const [successors, changedLater] = [new Map<string, string>(), new Set<string>()];
  for await (const entry of history(store)) {
    if ('fault' in entry) {
      // It may be the latest, and then an older one must not be taken for it.
      if (id === undefined || id === entry.id)
        throw new Error(`${entry.fault}. Name another change, or remove that file.`);
      continue;
    }
    const { change, undoneBy } = entry;
    const [isHere, stands] = [isSameCluster(change.cluster, here), !change.undoes && !undoneBy];
    if (id === undefined ? isHere && stands && change.cluster.context === here.context : change.id === id) {
      const { context, server } = change.cluster;
      if (!isHere)
        throw new UsageError(`The change ${id} was made on another cluster: context "${context}", at ${server}.`);
      if (undoneBy) throw new UsageError(`The change ${id} is already undone, by ${undoneBy}.`);
      return { change, successors, changedLater };
    }
    for (const { restores, uid } of change.steps) {
      if (restores && uid && !successors.has(restores)) successors.set(restores, uid);
      if (uid && stands) changedLater.add(uid);
    }
  }
  const what =
    id === undefined ? `There is no change to undo in the context "${here.context}"` : `There is no change "${id}"`;
  throw new UsageError(`${what}. k8s_get with kind "changes" lists them.`);
}

// Tells `bowline undo` whether a change is this server's.
import type { FoundChange } from '@bowline/kit';
import { identify } from '../../cluster/identity.ts';
import type { Clusters } from '../../cluster/reachable-clusters.ts';
import { undoableChanges } from './choose.ts';
import { ChangeRights } from './rights.ts';
import type { ChangeStore } from './store.ts';

interface Call {
  clusters: Clusters;
  writeState: { changes: ChangeStore };
  signal: AbortSignal;
}

/** An ID as the store has it. It may have been copied with the `change:` that stands before it in a result. */
export function storedChangeId(given: string): string {
  return given
    .replace(/^change:/, '')
    .trim()
    .toLowerCase();
}

async function findById(store: ChangeStore, id: string): Promise<FoundChange | undefined> {
  for await (const change of store.newestFirst()) {
    if (change.id !== id) continue;
    if ('fault' in change) throw new Error(`${change.fault}.`);
    return { id, time: change.time };
  }
  return undefined;
}

/** The named change or, with no ID, the caller's last one in the context. The undo itself says whether it can be taken back. */
export async function findChange(
  args: { change?: string | undefined; context?: string | undefined },
  { clusters, writeState, signal }: Call,
): Promise<FoundChange | undefined> {
  const store = writeState.changes;
  if (args.change !== undefined) return findById(store, storedChangeId(args.change));

  // With no stored change, a cluster that is down must not hold up the undo of another server's change.
  const newest = await store.newestFirst().next();
  if (newest.done) return undefined;

  const cluster = await clusters.open(args.context, signal);
  const here = await identify(cluster);
  const latest = await undoableChanges(store, here, new ChangeRights(cluster, here, store)).next();
  if (latest.done) return undefined;
  const { id, time } = latest.value.change;
  return { id, time };
}

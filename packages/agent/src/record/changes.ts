// What was changed, by whom, and whether it was undone. It goes by the IDs in the record, and reads no result's text.
import { letsRun, type RecordedCall, type RecordedDecision, type RecordedEvent } from './events.ts';
import type { Records } from './reader.ts';
import { findEvents, type Found, type RecordFilter } from './search.ts';

/** A call that took a change back whole. */
export interface RecordedUndo {
  time: string;
  caller: string;
  /** The undo's own ID, if it can be undone in turn. */
  change: string | undefined;
}

export interface RecordedChange extends RecordedCall, Pick<RecordedDecision, 'approver' | 'route'> {
  /** Its ID. A command has none, and nor has any call in a record of format 1 or 2. */
  change?: string | undefined;
  /** The change that it took back. */
  undoes?: string | undefined;
  /** What let it run. `approver` and `route` are set if that was a person. */
  allowed_by: 'user' | 'policy' | 'host';
  /** A call that `failed` may have done a part of its work. One with `no result` may have run, or still be running. */
  state: 'done' | 'failed' | 'no result';
  /** `no` means that the record has no undo of it that stands. With no ID, it is `unknown`. */
  undone: 'yes' | 'no' | 'unknown';
  undone_by?: RecordedUndo | undefined;
}

/** Whether a call changed something, or may have. */
function mayHaveChanged(event: RecordedEvent): event is RecordedCall {
  if (event.type !== 'call') return false;
  const { effect, decisions, result } = event;
  if (result?.change !== undefined || result?.undoes !== undefined) return true;
  if (effect === 'read' || !decisions.some(letsRun)) return false;
  // The other kinds of failure say that the call was turned away.
  return result?.failure === undefined || result.failure === 'failed';
}

/** For each change that is undone, the undo that did it. An undo that was itself undone does not count. */
function standingUndos(undos: readonly (RecordedUndo & { undoes: string })[]): Map<string, RecordedUndo> {
  const standing = new Map<string, RecordedUndo>();
  const newestFirst = undos.toReversed().sort((a, b) => Date.parse(b.time) - Date.parse(a.time));
  for (const { undoes, ...undo } of newestFirst) {
    const isTakenBack = undo.change !== undefined && standing.has(undo.change);
    if (!isTakenBack && !standing.has(undoes)) standing.set(undoes, undo);
  }
  return standing;
}

function stateOf({ result }: RecordedCall): RecordedChange['state'] {
  if (!result) return 'no result';
  return result.failure ? 'failed' : 'done';
}

function changeOf(call: RecordedCall, undos: ReadonlyMap<string, RecordedUndo>): RecordedChange {
  const { change, undoes } = call.result ?? {};
  const { by, approver, route } = call.decisions.findLast(letsRun) ?? {};
  const allowedBy = by === 'user' || by === 'host' ? by : 'policy';
  const made = { ...call, change, undoes, allowed_by: allowedBy, approver, route, state: stateOf(call) } as const;
  if (change === undefined) return { ...made, undone: 'unknown' };
  const undo = undos.get(change);
  return { ...made, undone: undo ? 'yes' : 'no', undone_by: undo };
}

/** The calls that changed something or may have, newest first. An undo counts even if the filter leaves it out. */
export async function listChanges(records: Records, filter: RecordFilter = {}): Promise<Found<RecordedChange>> {
  const undos: (RecordedUndo & { undoes: string })[] = [];
  const { hits, hasMore } = await findEvents(records, filter, (event): event is RecordedCall => {
    if (!mayHaveChanged(event)) return false;
    const { change, undoes } = event.result ?? {};
    if (undoes !== undefined) undos.push({ time: event.time, caller: event.caller, change, undoes });
    return true;
  });
  const standing = standingUndos(undos);
  return { hits: hits.map((call) => changeOf(call, standing)), hasMore };
}

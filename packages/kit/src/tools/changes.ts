// How a server names the changes that it makes, and offers to take them back.
import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { accountName } from '../account.ts';

export const changeId = z.string().regex(/^[\w.:-]{1,100}$/);

let lastIdTime = 0;

/** An ID of 13 letters and digits for a new change. IDs sort by time. */
export function newChangeId(): string {
  lastIdTime = Math.max(Date.now(), lastIdTime + 1);
  return lastIdTime.toString(36).padStart(9, '0') + randomBytes(2).toString('hex');
}

/** Whether a stored change is this caller's. Where there is no name, it is that of the account that runs the server. */
export function isOwnChange(change: { caller?: string | undefined }, caller: string | undefined): boolean {
  return change.caller === caller || (change.caller ?? accountName()) === (caller ?? accountName());
}

/** How to call a tool so that it undoes a change. */
export const undoUse = z.object({
  /** Arguments that every undo has, such as `{ action: 'undo' }`. */
  arguments: z.record(z.string(), z.unknown()).optional(),
  /** The argument for the change's ID. When it is left out, the tool takes back its latest change. */
  change: z.string(),
  /** The argument for `bowline undo --context`, if the server has contexts. */
  context: z.string().optional(),
});

/** A change that a server has made, and when it made it. */
export const foundChange = z.object({ id: changeId, time: z.iso.datetime({ offset: true }) });

export type UndoUse = z.output<typeof undoUse>;
export type FoundChange = z.output<typeof foundChange>;

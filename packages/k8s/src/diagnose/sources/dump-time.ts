import type { KubeObject } from '../../objects/object.ts';

const HOUR_MS = 3_600_000;
/** The fields that record what has happened. Others, such as a certificate's expiry, lie ahead. */
const PAST = /"(?:creationTimestamp|last\w+Time(?:stamp)?|lastTimestamp|eventTime|startedAt|finishedAt)":"([^"]+)"/g;

/**
 * When a dump was taken, which it does not say. The file's time is right unless the file was copied since. Events and
 * nodes show that: in a live cluster the newest of their times is never an hour old.
 */
export function timeOfDump(objects: readonly KubeObject[], modifiedAt: number): number {
  let newest = 0;
  for (const object of objects) {
    for (const [, time = ''] of JSON.stringify(object).matchAll(PAST)) newest = Math.max(newest, Date.parse(time) || 0);
  }
  const hasClock = objects.some(({ kind }) => kind === 'Event' || kind === 'Node');
  return hasClock && newest > 0 && modifiedAt - newest > HOUR_MS ? newest : Math.max(modifiedAt, newest);
}

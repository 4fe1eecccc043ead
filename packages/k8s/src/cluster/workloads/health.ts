import { durationSeconds } from '@bowline/kit';
import { PODS } from '../../objects/kinds.ts';
import { isSameResource, type Resource } from '../../objects/resource.ts';
import { cellText, type Column } from '../table.ts';

export const RANK = { unhealthy: 0, restarted: 1, ending: 2, fine: 3 } as const;
export type Rank = (typeof RANK)[keyof typeof RANK];

export interface Health {
  rank: Rank;
  /** What the rows are counted by. Empty for a kind that has no status. */
  status: string;
}

const RECENT_SECONDS = 3600;
const BAD_STATUS =
  /fail|err|degraded|pending|unknown|missing|outofsync|not ?ready|backoff|lost|terminating|unhealthy|disabled|denied|^false|^warning/i;
const STATUS_COLUMN = /^(?:status|phase|state|(?:sync|health)(?: status)?)$/;
const FLAG_COLUMN = /^(?:ready|available|healthy|synced|programmed|accepted)$/;

/** Whether a cell such as "1/2" shows fewer than are wanted. */
export function fallsShort(ratio: string): boolean {
  const slash = ratio.indexOf('/');
  return slash > 0 && Number(ratio.slice(0, slash)) < Number(ratio.slice(slash + 1));
}

function podHealth(status: string, ready: string, restarts: string): Health {
  if (status === 'Completed' || status === 'Succeeded') return { rank: RANK.fine, status };
  if (status === 'Terminating') return { rank: RANK.ending, status };
  if (status !== 'Running') return { rank: RANK.unhealthy, status };
  if (fallsShort(ready)) return { rank: RANK.unhealthy, status: 'Running but not ready' };
  // Between two crashes a pod reads as running and ready.
  const ago = restarts.length > 3 ? durationSeconds(/\((\w+) ago\)/.exec(restarts)?.[1] ?? '') : undefined;
  return { rank: ago !== undefined && ago < RECENT_SECONDS ? RANK.restarted : RANK.fine, status };
}

/** Judges the rows of the server's table by their cells alone, so that a long list needs no objects. */
export function healthByColumns(resource: Resource, columns: readonly Column[]): (cells: readonly unknown[]) => Health {
  const names = columns.map(({ name }) => name.toLowerCase());
  const statusAt = names.indexOf('status');
  const readyAt = names.indexOf('ready');
  const restartsAt = names.indexOf('restarts');
  const desiredAt = names.indexOf('desired');
  if (isSameResource(resource, PODS)) {
    return (cells) => podHealth(cellText(cells[statusAt]), cellText(cells[readyAt]), cellText(cells[restartsAt]));
  }
  const indexesOf = (pattern: RegExp): number[] => names.flatMap((name, index) => (pattern.test(name) ? [index] : []));
  const statusIndexes = indexesOf(STATUS_COLUMN);
  const flagIndexes = indexesOf(FLAG_COLUMN);
  return (cells) => {
    // Some kinds put a whole sentence under Status.
    const statuses = statusIndexes.map((index) => cellText(cells[index])).filter((text) => /^[\w,-]{1,40}$/.test(text));
    const flags = flagIndexes.map((index) => cellText(cells[index]));
    const isShort =
      flags.some((flag) => fallsShort(flag) || /^(?:false|unknown)/i.test(flag)) ||
      (desiredAt >= 0 && readyAt >= 0 && Number(cells[readyAt]) < Number(cells[desiredAt]));
    const rank = isShort || statuses.some((status) => BAD_STATUS.test(status)) ? RANK.unhealthy : RANK.fine;
    if (statuses.length > 0 || flags.length === 0) return { rank, status: statuses.join('/') };
    return { rank, status: isShort ? 'not ready' : 'ready' };
  };
}

import { formatTime } from '../text/time.ts';

const iso = (time: number): string => new Date(time).toISOString();

/** The time of day in UTC, with the date if it is not today's. */
export function shortTime(time: number | undefined): string {
  if (time === undefined) return 'no time';
  const isToday = iso(time).slice(0, 10) === iso(Date.now()).slice(0, 10);
  return isToday ? iso(time).slice(11, 19) : formatTime(time);
}

/** "09:00:01 to 09:00:05", or one time if both are the same. */
export const timeRange = (first: string, last: string): string => (first === last ? first : `${first} to ${last}`);

// Times are shown in UTC, as they are in findings, logs and the write-up.
import { formatTime, plural } from '@bowline/kit';
import { Store, useStore } from '../data/store.ts';

const TICK_MS = 15_000;
const UNIT_MINUTES = { day: 1440, hour: 60, minute: 1 };

const ticks = new Store(0);
setInterval(() => ticks.set(ticks.value + 1), TICK_MS);

type Moment = string | number;

/** As "2027-01-31 09:00:00". */
const inUtc = (at: Moment): string => formatTime(new Date(at).getTime()).slice(0, 19).replace('T', ' ');

export const dayOf = (at: Moment): string => inUtc(at).slice(0, 10);
export const timeOfDay = (at: Moment): string => inUtc(at).slice(11);

/** As "09:00:00", with the date unless that is today's. */
export function clockOf(at: Moment): string {
  return dayOf(at) === dayOf(Date.now()) ? timeOfDay(at) : inUtc(at);
}

function distanceTo(at: string): string {
  const minutes = (Date.parse(at) - Date.now()) / 60_000;
  const unit = Object.entries(UNIT_MINUTES).find(([, size]) => Math.abs(minutes) >= size);
  if (!unit) return minutes > 0.25 ? 'within a minute' : 'just now';
  const length = plural(Math.floor(Math.abs(minutes) / unit[1]), unit[0]);
  return minutes > 0 ? `in ${length}` : `${length} ago`;
}

/** As "3 minutes ago" or "in 1 hour". It keeps itself current. */
export function Relative({ at }: { at: string }) {
  useStore(ticks);
  return (
    <time dateTime={at} title={`${inUtc(at)} UTC`}>
      {distanceTo(at)}
    </time>
  );
}

export function Clock({ at }: { at: string }) {
  return <time dateTime={at}>{clockOf(at)} UTC</time>;
}

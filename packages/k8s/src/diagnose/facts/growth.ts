// Tells steady growth from a start-up, a step, a saw-tooth and a daily rhythm.
import type { FindingSeries } from '@bowline/kit';
import type { Points } from '../sources/metrics-data.ts';

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const SHORTEST_MS = 30_000;
const FEWEST_POINTS = 6;
/** Growth may have begun long after the start, so these last stretches are tried too. */
const STRETCHES_MS = [6 * HOUR_MS, 2 * HOUR_MS, HOUR_MS, 30 * MINUTE_MS, 15 * MINUTE_MS];
const MOST_DRAWN_POINTS = 24;

export interface Growth {
  /** For how long it was seen to grow. */
  ms: number;
  from: number;
  to: number;
  /** Lately. */
  perMs: number;
}

export const lengthOf = ({ times }: Points): number => (times.at(-1) ?? 0) - (times[0] ?? 0);

/** The points from `start` on, up to and including `end`. */
export function between({ times, values }: Points, start: number, end = Infinity): Points {
  const isInside = (time = Number.NaN): boolean => time >= start && time <= end;
  return { times: times.filter((time) => isInside(time)), values: values.filter((_, index) => isInside(times[index])) };
}

/** The value below which this share of the values lies. NaN if there are none. */
export function quantile({ values }: Points, share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))] ?? Number.NaN;
}

/** Cuts the points into stretches of equal time. */
function slices(points: Points, count: number): Points[] {
  const start = points.times[0] ?? 0;
  const length = lengthOf(points) / count;
  return Array.from({ length: count }, (_, index) =>
    between(points, start + index * length, start + (index + 1) * length),
  );
}

/** It goes by the floor of each quarter, which garbage collection and bursts do not move. */
function steadyGrowth(points: Points): Growth | undefined {
  const ms = lengthOf(points);
  if (ms < SHORTEST_MS || points.times.length < FEWEST_POINTS) return undefined;
  const [first = 0, second = 0, third = 0, fourth = 0] = slices(points, 4).map((quarter) => quantile(quarter, 0));
  const total = fourth - first;
  const lastRise = fourth - third;
  const isEven = [second - first, third - second, lastRise].every((rise) => rise > 0.1 * total && rise < 0.6 * total);
  // What warms up rises less and less.
  const keepsPace = lastRise >= 0.65 * (second - first);
  if (!isEven || !keepsPace) return undefined;

  // A floor cannot show that growth ended within the last quarter. Then the last eighth has no new high.
  const end = points.times.at(-1) ?? 0;
  const to = quantile(between(points, end - ms / 8), 1);
  const highBefore = quantile(between(points, 0, end - ms / 8), 1);
  if (!(to - highBefore >= 0.15 * lastRise)) return undefined;
  return { ms, from: first, to, perMs: (fourth - second) / (ms / 2) };
}

/** The longest stretch, up to the last point, in which the series has grown steadily to a level that is new for it. */
export function growthOf(points: Points): Growth | undefined {
  const whole = lengthOf(points);
  const end = points.times.at(-1) ?? 0;
  // The shares of the whole leave a start-up out.
  const stretches = [whole, 0.8 * whole, 0.5 * whole, ...STRETCHES_MS.filter((ms) => ms < whole)];
  for (const ms of stretches.sort((a, b) => b - a)) {
    const growth = steadyGrowth(between(points, end - ms));
    if (!growth) continue;
    // One tooth of a saw, or one morning, only goes back to where the series has been before.
    const earlierHigh = quantile(between(points, 0, end - ms), 1) || 0;
    if (growth.to - earlierHigh >= (growth.to - growth.from) / 2) return growth;
  }
  return undefined;
}

/** How far ahead growth may be carried forward. The longer it has lasted, the less it can be a start-up. */
export function foresightOf({ ms }: Growth): number {
  if (ms < 14 * MINUTE_MS) return ms;
  return ms < 28 * MINUTE_MS ? 2 * ms : 8 * ms;
}

/** A few points to draw: the highest of each stretch. */
export function seriesToDraw(
  points: Points,
  about: Omit<FindingSeries, 'times' | 'values'>,
): FindingSeries | undefined {
  if (points.times.length < 2) return undefined;
  const count = Math.min(MOST_DRAWN_POINTS, Math.ceil(points.times.length / 2));
  const start = points.times[0] ?? 0;
  const series: FindingSeries = { ...about, times: [], values: [] };
  for (const [index, slice] of slices(points, count).entries()) {
    if (slice.values.length === 0) continue;
    series.times.push(Math.round(start + (index * lengthOf(points)) / Math.max(count - 1, 1)));
    series.values.push(Number(quantile(slice, 1).toPrecision(3)));
  }
  return series;
}

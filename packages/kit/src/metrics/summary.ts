import type { Labels, Period, Series } from './series.ts';
import { findShifts, medianOf, type Shift } from './shifts.ts';

const BARS = '▁▂▃▄▅▆▇█';
const NO_DATA = '·';
const SPARKLINE_WIDTH = 20;
const MOST_SHIFTS = 3;

/** What is worth saying of a series. Its size does not depend on the number of points. */
export interface SeriesSummary {
  labels: Labels;
  /** The last value, which may be NaN or infinite. */
  latest: number;
  /** Among the finite values. NaN if there is none. */
  least: number;
  most: number;
  /** When it first had its highest value. */
  mostTime: number | undefined;
  firstTime: number;
  lastTime: number;
  /** The two neighbouring points that are furthest apart in time. */
  longestGap: Period;
  /** The few largest, oldest first. */
  shifts: Shift[];
  shiftCount: number;
  /** How many values are NaN or infinite. */
  notFinite: number;
  /** When the first of those was. */
  notFiniteTime: number | undefined;
}

type Points = Pick<Series, 'times' | 'values'>;

function finitePoints({ times, values }: Points): Points {
  if (values.every(Number.isFinite)) return { times, values };
  return { times: times.filter((_, index) => Number.isFinite(values[index])), values: values.filter(Number.isFinite) };
}

function extremesOf(values: readonly number[]): { least: number; most: number } {
  let least = values[0] ?? Number.NaN;
  let most = least;
  for (const value of values) {
    if (value < least) least = value;
    if (value > most) most = value;
  }
  return { least, most };
}

/**
 * A series in a few characters, with "·" where it has no data. Each character shows the value of its time that is
 * furthest from the median, so a spike or a dip is never averaged away.
 */
export function sparkline(series: Points, { start, end }: Period, width = SPARKLINE_WIDTH): string {
  const { times, values } = finitePoints(series);
  const median = medianOf(Float64Array.from(values));
  const step = (series.times[1] ?? end) - (series.times[0] ?? start);
  const fitting = Math.min(width, Math.floor((end - start) / step) + 1 || 1);
  const slots = Array.from<number | undefined>({ length: Math.max(fitting, Math.min(values.length, width)) });
  for (const [index, value] of values.entries()) {
    const share = ((times[index] ?? start) - start) / (end - start) || 0;
    const slot = Math.max(Math.min(Math.floor(share * slots.length), slots.length - 1), 0);
    if (Math.abs(value - median) >= Math.abs((slots[slot] ?? median) - median)) slots[slot] = value;
  }
  const { least, most } = extremesOf(values);
  // A wobble of a few percent is drawn as flat as it is.
  const span = Math.max(most - least, Math.abs(median) / 2) || 1;
  const barOf = (value: number): string => BARS.charAt(Math.round(((value - least) / span) * (BARS.length - 1)));
  return slots.map((value) => (value === undefined ? NO_DATA : barOf(value))).join('');
}

function longestGapIn(times: readonly number[]): Period {
  let longest = { start: 0, end: 0 };
  let start = times[0] ?? 0;
  for (const end of times) {
    if (end - start > longest.end - longest.start) longest = { start, end };
    start = end;
  }
  return longest;
}

/** How far a shift went. */
export const sizeOfShift = ({ from, to }: Shift): number => Math.abs(to - from);

/** The latest, least and most of a series, and when it stepped or spiked. */
export function summarizeSeries(series: Series): SeriesSummary {
  const { times, values } = finitePoints(series);
  const { least, most } = extremesOf(values);
  const shifts = findShifts(times, new Float64Array(values), least, most);
  const largest = shifts.toSorted((a, b) => sizeOfShift(b) - sizeOfShift(a)).slice(0, MOST_SHIFTS);
  const notFinite = series.values.length - values.length;
  return {
    labels: series.labels,
    latest: series.values.at(-1) ?? Number.NaN,
    least,
    most,
    mostTime: times[values.indexOf(most)],
    firstTime: series.times[0] ?? 0,
    lastTime: series.times.at(-1) ?? 0,
    longestGap: longestGapIn(series.times),
    shifts: largest.sort((a, b) => a.time - b.time),
    shiftCount: shifts.length,
    notFinite,
    notFiniteTime:
      notFinite > 0 ? series.times[series.values.findIndex((value) => !Number.isFinite(value))] : undefined,
  };
}

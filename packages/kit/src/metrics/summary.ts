import { type Labels, packed, type PackedSeries, type Period, type Series } from './series.ts';
import { extremesOf, levelOf } from './levels.ts';
import { findShifts, type Shift } from './shifts.ts';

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

type Points = Pick<PackedSeries, 'times' | 'values'>;

function areFinite(values: Float64Array): boolean {
  for (let index = 0; index < values.length; index++) if (!Number.isFinite(values[index])) return false;
  return true;
}

function finitePoints({ times, values }: Points): Points {
  if (areFinite(values)) return { times, values };
  return { times: times.filter((_, index) => Number.isFinite(values[index])), values: values.filter(Number.isFinite) };
}

/**
 * A series in a few characters, with "·" where it has no data. Each character shows the value of its time that is
 * furthest from the median, so a spike or a dip is never averaged away.
 */
export function sparkline(
  given: Pick<Series | PackedSeries, 'times' | 'values'>,
  { start, end }: Period,
  width = SPARKLINE_WIDTH,
): string {
  const series = { times: new Float64Array(given.times), values: new Float64Array(given.values) };
  const { times, values } = finitePoints(series);
  const { median } = levelOf(values);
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

function longestGapIn(times: Float64Array): Period {
  let longest = { start: 0, end: 0 };
  for (let index = 1; index < times.length; index++) {
    const start = times[index - 1] ?? 0;
    const end = times[index] ?? 0;
    if (end - start > longest.end - longest.start) longest = { start, end };
  }
  return longest;
}

/** How far a shift went. */
export const sizeOfShift = ({ from, to }: Shift): number => Math.abs(to - from);

/** The latest, least and most of a series, and when it stepped or spiked. */
export function summarizeSeries(given: Series | PackedSeries): SeriesSummary {
  const series = packed(given);
  const { times, values } = finitePoints(series);
  const extremes = extremesOf(values);
  const { least, most, mostAt } = extremes;
  const shifts = findShifts(times, values, extremes);
  const largest = shifts.toSorted((a, b) => sizeOfShift(b) - sizeOfShift(a)).slice(0, MOST_SHIFTS);
  const notFinite = series.values.length - values.length;
  return {
    labels: series.labels,
    latest: series.values.at(-1) ?? Number.NaN,
    least,
    most,
    mostTime: times[mostAt],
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

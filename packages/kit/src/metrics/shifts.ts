// Finds where a series left its level: for good (a step) or for a moment (a spike or a dip).
import { dividerOfLevels, type Extremes, LEAST_SCATTERS, LEAST_SHARE, type Level, levelOf } from './levels.ts';

export interface Shift {
  /** A `drift` is a step to values that have not settled, as when a leak begins. */
  kind: 'step' | 'drift' | 'spike' | 'dip';
  /** When it began, or for a spike or a dip when it was furthest out. In milliseconds. */
  time: number;
  from: number;
  to: number;
}

/** What lasts for no more than this share of the series, and then ends, is a spike or a dip. */
const BRIEF_SHARE = 0.1;
const FEWEST_POINTS = 6;
const DEEPEST = 2;

/** Indexes of a series: `from` is within it, and `to` is not. */
interface Stretch {
  from: number;
  to: number;
}

interface Run extends Stretch {
  isHigh: boolean;
}

class ShiftFinder {
  readonly shifts: Shift[] = [];
  readonly #times: Float64Array;
  readonly #values: Float64Array;

  constructor(times: Float64Array, values: Float64Array) {
    this.#times = times;
    this.#values = values;
  }

  /** Looks for two distinct levels in a stretch, and then for further levels within each. */
  search(stretch: Stretch, depth: number, extremes?: Extremes): void {
    const runs = this.#runsIn(stretch, extremes);
    for (const [index, run] of runs.entries()) {
      const before = runs[index - 1];
      if (before && this.#isBrief(runs, index)) {
        this.#addSpike(before, run);
        continue;
      }
      if (before && !this.#isBrief(runs, index - 1)) this.#addStep(before, run);
      if (depth < DEEPEST) this.search(this.#settled(runs, index), depth + 1);
    }
  }

  /** Finds a spike on a slope or a wave, which stands out only from the points around it. */
  searchAround(index: number): void {
    const reach = Math.max(Math.ceil((this.#values.length * BRIEF_SHARE) / 4), FEWEST_POINTS);
    const runs = this.#runsIn({ from: Math.max(index - reach, 0), to: Math.min(index + reach, this.#values.length) });
    const [before, run] = runs;
    if (before && run && runs.length === 3) this.#addSpike(before, run);
  }

  /** The stretch as runs that are high and low by turns. None if it has no two distinct levels. */
  #runsIn({ from, to }: Stretch, extremes?: Extremes): Run[] {
    if (to - from < FEWEST_POINTS) return [];
    const middle = dividerOfLevels(this.#values.subarray(from, to), extremes);
    if (middle === undefined) return [];

    const runs: Run[] = [];
    for (let index = from; index < to; index++) {
      const isHigh = this.#at(index) > middle;
      const last = runs.at(-1);
      if (last?.isHigh === isHigh) last.to++;
      else runs.push({ from: index, to: index + 1, isHigh });
    }
    return runs;
  }

  /** Whether a run is short, and shorter than what lies on either side of it. */
  #isBrief(runs: readonly Run[], index: number): boolean {
    const [before, own, after] = [runs[index - 1], runs[index], runs[index + 1]].map((run) => run && run.to - run.from);
    if (!before || !own || !after) return false;
    const isShort = own <= Math.max(this.#values.length * BRIEF_SHARE, 2);
    // The series may begin or end anywhere, so the length of its first or last run says nothing.
    return isShort && (own < before || index === 1) && (own < after || index === runs.length - 2);
  }

  /** A run without the slopes that lead into it and out of it. */
  #settled(runs: readonly Run[], index: number): Stretch {
    const { from = 0, to = 0, isHigh = false } = runs[index] ?? {};
    const stretch = { from, to };
    if (index > 0) stretch.from = this.#endOfSlope(from, 1, isHigh, to - 1);
    if (index < runs.length - 1) stretch.to = this.#endOfSlope(to - 1, -1, isHigh, from) + 1;
    return stretch;
  }

  /** Walks from an index towards `limit` for as long as the values keep rising, or keep falling. */
  #endOfSlope(start: number, direction: 1 | -1, isRising: boolean, limit: number): number {
    let index = start;
    while (index !== limit) {
      const change = this.#at(index + direction) - this.#at(index);
      if (isRising ? change <= 0 : change >= 0) break;
      index += direction;
    }
    return index;
  }

  #addSpike(before: Run, run: Run): void {
    const values = this.#values.subarray(run.from, run.to);
    const to = run.isHigh ? Math.max(...values) : Math.min(...values);
    const time = this.#times[run.from + values.indexOf(to)] ?? 0;
    this.shifts.push({ kind: run.isHigh ? 'spike' : 'dip', time, from: this.#levelOf(before).median, to });
  }

  #addStep(before: Run, run: Run): void {
    const from = this.#levelOf(before).median;
    const level = this.#levelOf(run);
    const isSettled = level.scatter * LEAST_SCATTERS <= Math.abs(level.median - from);
    const to = isSettled ? level.median : this.#at(run.to - 1);
    // It began where the values were last near the old level.
    let first = run.from;
    while (first - 1 > before.from && (this.#at(first - 1) - from) / (level.median - from) > LEAST_SHARE) first--;
    this.shifts.push({ kind: isSettled ? 'step' : 'drift', time: this.#times[first] ?? 0, from, to });
  }

  #levelOf({ from, to }: Stretch): Level {
    return levelOf(this.#values.subarray(from, to));
  }

  #at(index: number): number {
    return this.#values[index] ?? 0;
  }
}

/** The shifts among finite values, oldest first. Noise, a wave and an even slope have none. */
export function findShifts(times: Float64Array, values: Float64Array, extremes: Extremes): Shift[] {
  const { least, leastAt, most, mostAt } = extremes;
  if (most - least < LEAST_SHARE * Math.max(Math.abs(least), Math.abs(most)) || most === least) return [];
  const finder = new ShiftFinder(times, values);
  finder.search({ from: 0, to: values.length }, 0, extremes);
  if (finder.shifts.length === 0) {
    finder.searchAround(mostAt);
    finder.searchAround(leastAt);
  }
  return finder.shifts.sort((a, b) => a.time - b.time);
}

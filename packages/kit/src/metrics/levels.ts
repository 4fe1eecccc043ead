// The level of finite values, and whether they lie at two.

/** Two levels count as different if they are this many times the usual scatter apart, and by this share of their size. */
export const LEAST_SCATTERS = 3;
export const LEAST_SHARE = 0.1;
const BUCKETS = 64;
/** The histogram of the values that are being tested. */
const counts = /* @__PURE__ */ new Int32Array(BUCKETS);

export interface Level {
  median: number;
  /** From the 10th percentile to the 90th. */
  scatter: number;
}

/** The level of the values of ranks `from` up to `to`. */
function levelOfRanks(valueAt: (rank: number) => number, from: number, to: number): Level {
  const at = (share: number): number => valueAt(from + Math.round(share * (to - from - 1)));
  return { median: at(0.5), scatter: at(0.9) - at(0.1) };
}

export function levelOf(values: Float64Array): Level {
  const sorted = values.toSorted();
  return levelOfRanks((rank) => sorted[rank] ?? 0, 0, sorted.length);
}

/** The levels of the lowest `lowCount` values and of the rest. The `usual` one is that of the greater part. */
function levelsOf(valueAt: (rank: number) => number, lowCount: number, count: number) {
  const low = levelOfRanks(valueAt, 0, lowCount);
  const high = levelOfRanks(valueAt, lowCount, count);
  return { low, high, usual: lowCount * 2 >= count ? low : high };
}

/** The least and the most of finite values, and the index at which each first stands. NaN if there are no values. */
export interface Extremes {
  least: number;
  leastAt: number;
  most: number;
  mostAt: number;
}

export function extremesOf(values: Float64Array): Extremes {
  let least = values[0] ?? Number.NaN;
  let most = least;
  let leastAt = 0;
  let mostAt = 0;
  for (let index = 1; index < values.length; index++) {
    const value = values[index] ?? 0;
    if (value < least) {
      least = value;
      leastAt = index;
    } else if (value > most) {
      most = value;
      mostAt = index;
    }
  }
  return { least, leastAt, most, mostAt };
}

/**
 * The test of `dividerBySorting` on a histogram, with each error counted in favour of two levels. Most series are noise
 * or waves, and this rules them out in a fraction of the time that sorting takes.
 */
function mayHaveTwoLevels(values: Float64Array, { least, most }: Extremes): boolean {
  if (most - least < LEAST_SHARE * Math.min(Math.abs(least), Math.abs(most))) return false;
  const middle = (least + most) / 2;
  const bucketsPerUnit = (BUCKETS - 1) / (most - least);
  if (!Number.isFinite(bucketsPerUnit)) return most > least;
  counts.fill(0);
  let lowCount = 0;
  for (let index = 0; index < values.length; index++) {
    const value = values[index] ?? 0;
    const bucket = Math.floor((value - least) * bucketsPerUnit);
    counts[bucket] = (counts[bucket] ?? 0) + 1;
    lowCount += Number(value <= middle);
  }
  function bucketAt(rank: number): number {
    let bucket = 0;
    let passed = counts[0] ?? 0;
    while (passed <= rank && bucket < BUCKETS) {
      bucket++;
      passed += counts[bucket] ?? 0;
    }
    return bucket;
  }
  const { low, high, usual } = levelsOf(bucketAt, lowCount, values.length);
  // A distance between two values is known to within one bucket.
  return high.median - low.median + 1 >= LEAST_SCATTERS * (usual.scatter - 1);
}

/** The value midway between the least and the most, if those below it and those above it form two distinct levels. */
export function dividerBySorting(values: Float64Array): number | undefined {
  const sorted = values.toSorted();
  const middle = ((sorted[0] ?? 0) + (sorted.at(-1) ?? 0)) / 2;
  const lowCount = sorted.findIndex((value) => value > middle);
  if (lowCount <= 0) return undefined;
  const { low, high, usual } = levelsOf((rank) => sorted[rank] ?? 0, lowCount, sorted.length);
  const size = Math.max(Math.abs(low.median), Math.abs(high.median));
  const areDistinct = high.median - low.median >= Math.max(LEAST_SCATTERS * usual.scatter, LEAST_SHARE * size);
  return areDistinct ? middle : undefined;
}

/** Gives what `dividerBySorting` gives, and sorts only where it must. */
export function dividerOfLevels(values: Float64Array, extremes = extremesOf(values)): number | undefined {
  return mayHaveTwoLevels(values, extremes) ? dividerBySorting(values) : undefined;
}

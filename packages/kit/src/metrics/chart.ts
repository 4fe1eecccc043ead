// Turns series into a chart's data, with few enough points to draw.
import type { Chart } from '../tools/charts.ts';
import type { PackedSeries, Series, Steps } from './series.ts';

const MOST_POINTS = 300;
export const MOST_DRAWN_SERIES = 8;

export interface DrawnSeries {
  /** Masked. */
  name: string;
  series: Series | PackedSeries;
  limit?: number | undefined;
}

/** Where several steps become one point, it has the highest of their values, so that no peak is lost. */
export function chartOf(
  about: Pick<Chart, 'title' | 'unit' | 'omitted'>,
  drawn: readonly DrawnSeries[],
  { start, end, step }: Steps,
): Chart {
  const stepCount = Math.round((end - start) / step) + 1;
  const stepsPerPoint = Math.ceil(stepCount / MOST_POINTS);
  const times = Array.from(
    { length: Math.ceil(stepCount / stepsPerPoint) },
    (_, index) => start + index * stepsPerPoint * step,
  );

  function valuesOf(series: Series | PackedSeries): (number | null)[] {
    const points: (number | null)[] = times.map(() => null);
    for (const [index, time] of series.times.entries()) {
      const value = series.values[index] ?? Number.NaN;
      const point = Math.floor(Math.round((time - start) / step) / stepsPerPoint);
      const isInPeriod = point >= 0 && point < points.length;
      if (isInPeriod && Number.isFinite(value)) points[point] = Math.max(points[point] ?? value, value);
    }
    return points;
  }
  return {
    ...about,
    times,
    series: drawn.map(({ name, series, limit }) => ({ name, values: valuesOf(series), limit })),
  };
}

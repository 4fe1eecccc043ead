export type Labels = Readonly<Record<string, string>>;

/** The label that holds a metric's name. */
export const NAME_LABEL = '__name__';

/** A series over time, oldest first. A value may be NaN or infinite, and a step with no sample is left out. */
export interface Series {
  labels: Labels;
  /** In milliseconds. */
  times: number[];
  values: number[];
  /** Set for a native histogram, whose values here are its counts of observations. */
  isHistogram?: boolean;
}

/** A series as it is read from a reply. Several may share their `times`, so change neither array. */
export interface PackedSeries extends Omit<Series, 'times' | 'values'> {
  times: Float64Array;
  values: Float64Array;
}

export function packed(series: Series | PackedSeries): PackedSeries {
  if (series.values instanceof Float64Array) return series as PackedSeries;
  return { ...series, times: new Float64Array(series.times), values: new Float64Array(series.values) };
}

export function unpacked(series: PackedSeries): Series {
  return { ...series, times: [...series.times], values: [...series.values] };
}

/** A series at one time. */
export interface Sample {
  labels: Labels;
  value: number;
}

/** In milliseconds. */
export interface Period {
  start: number;
  end: number;
}

/** The times at which a range query is evaluated, in milliseconds. */
export interface Steps extends Period {
  step: number;
}

/** A value as Prometheus writes it, in a string. */
export function parseValue(text: unknown): number {
  if (text === '+Inf' || text === 'Inf') return Infinity;
  if (text === '-Inf') return -Infinity;
  return typeof text === 'string' && text !== '' ? Number(text) : Number.NaN;
}

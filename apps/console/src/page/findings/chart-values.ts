// A chart's numbers in words, for its axis and for those who cannot see it.
import { formatBytes } from '@bowline/kit';
import type { Chart, Finding } from '../../api/types.ts';
import { clockOf } from '../parts/time.tsx';

const LEAD_IN_POINTS = 2;
const NUMBER = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 4 });

export function formatIn(unit: Chart['unit'], value: number): string {
  if (unit === 'bytes') return formatBytes(value);
  return unit === 'share' ? `${NUMBER.format(value * 100)}%` : NUMBER.format(value);
}

/** As "from 0 at 09:00:00 to 1 at 09:30:00, least 0, most 1". */
export function describeSeries({ unit, times }: Chart, { values, limit }: Chart['series'][number]): string {
  const samples = values.flatMap((value, index) => (value === null ? [] : [{ value, time: times[index] ?? 0 }]));
  const [first] = samples;
  const last = samples.at(-1);
  if (!first || !last) return 'no samples';
  const numbers = samples.map(({ value }) => value);
  const at = ({ value, time }: typeof first): string => `${formatIn(unit, value)} at ${clockOf(time)}`;
  const parts = [
    `from ${at(first)} to ${at(last)} UTC`,
    `least ${formatIn(unit, Math.min(...numbers))}`,
    `most ${formatIn(unit, Math.max(...numbers))}`,
  ];
  if (limit !== undefined) parts.push(`limit ${formatIn(unit, limit)}`);
  return parts.join(', ');
}

/** Leaves out the time before there was anything to measure, as for a new pod, but for a short lead-in. */
export function fromFirstSample(chart: Chart): Chart {
  const first = chart.times.findIndex((_time, index) => chart.series.some(({ values }) => values[index] !== null));
  const start = Math.max(first - LEAD_IN_POINTS, 0);
  const series = chart.series.map((one) => ({ ...one, values: one.values.slice(start) }));
  return { ...chart, times: chart.times.slice(start), series };
}

/** The few points that a finding carries, as a chart. */
export function chartsOf({ series, object }: Finding): Chart[] {
  if (!series) return [];
  const { name, unit, times, values, limit } = series;
  return [{ title: name, unit, times, series: [{ name: object.name, values, limit }], omitted: 0 }];
}

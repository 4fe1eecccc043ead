import { expect, it } from 'vitest';
import { chartOf } from './chart.ts';

const chartWith = (times, values, steps) =>
  chartOf({ title: '', omitted: 0 }, [{ name: '', series: { labels: {}, times, values } }], steps);

it('has a null where there is no sample, or one that JSON cannot hold', () => {
  const { times, series } = chartWith([0, 2000, 3000, 4000], [-1, Number.NaN, Infinity, 0], {
    start: 0,
    end: 4000,
    step: 1000,
  });
  expect([times, series[0].values]).toEqual([
    [0, 1000, 2000, 3000, 4000],
    [-1, null, null, null, 0],
  ]);
});

it('keeps a spike of one step when it joins steps', () => {
  const times = Array.from({ length: 10_000 }, (_, index) => index * 1000);
  const values = times.map((time) => (time === 7_777_000 ? 9 : 1));
  const { series, times: drawn } = chartWith(times, values, { start: 0, end: 9_999_000, step: 1000 });
  expect(drawn.length).toBeLessThanOrEqual(300);
  expect(Math.abs(drawn[series[0].values.indexOf(9)] - 7_777_000)).toBeLessThan(drawn[1]);
});

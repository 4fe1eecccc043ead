import { expect, it } from 'vitest';
import { foresightOf, growthOf } from './growth.ts';

const MINUTE = 60;
const HOUR = 3600;

/** As a diagnosis reads a series: the least of each step, with shorter steps towards the end. */
function history(seconds, valueAt) {
  const points = { times: [], values: [] };
  let time = 0;
  while (time <= seconds) {
    const ago = seconds - time;
    const step = (ago > 2 * HOUR && 300) || (ago > 10 * MINUTE && 60) || 15;
    const scraped = Array.from({ length: step / 15 }, (_, index) => Math.max(time - index * 15, 0));
    points.times.push(time * 1000);
    points.values.push(Math.min(...scraped.map((at) => valueAt(at) + 2 * Math.sin(at * 12.9898))));
    time += step;
  }
  return points;
}

/** Whether a diagnosis at this age would say that it will reach 1,000. */
function willReachLimit(seconds, valueAt) {
  const growth = growthOf(history(seconds, valueAt));
  return growth !== undefined && (1000 - growth.to) / growth.perMs <= Math.min(foresightOf(growth), 24 * HOUR * 1000);
}

const tooth = (time, period) => (time % period) / period;
const agesFrom = (first, last) =>
  Array.from({ length: 40 }, (_, index) => Math.round(first + (index * (last - first)) / 39));

it.each([
  ['a flat line', 2 * MINUTE, 6 * HOUR, () => 800],
  ['a start-up of two minutes', 30, HOUR, (time) => 450 * Math.min(time / 120, 1)],
  ['a start-up to 80%, once it is over', 7 * MINUTE, 3 * HOUR, (time) => 800 * Math.min(time / 300, 1)],
  ['a cache that warms up', MINUTE, 6 * HOUR, (time) => 100 + 650 * (1 - Math.exp(-time / 1200))],
  ['a heap that is collected every 5 minutes', 10 * MINUTE, 6 * HOUR, (time) => 400 + 450 * tooth(time, 5 * MINUTE)],
  ['a heap that is collected every 47 minutes', HOUR, 12 * HOUR, (time) => 300 + 550 * tooth(time, 47 * MINUTE)],
  ['one step up', 2 * HOUR, 6 * HOUR, (time) => (time < 2 * HOUR ? 300 : 800)],
  ['a daily rhythm', 24 * HOUR, 48 * HOUR, (time) => 600 - 200 * Math.cos((time / (24 * HOUR)) * 2 * Math.PI)],
])('sees no leak in %s, whenever it looks', (_, first, last, valueAt) => {
  expect(agesFrom(first, last).filter((age) => willReachLimit(age, valueAt))).toEqual([]);
});

it.each([
  ['a straight line', HOUR, 4 * HOUR, (time) => 300 + time / 25],
  ['a quick one', 3 * MINUTE, 5 * MINUTE, (time) => 20 + 3 * time],
  ['one that follows a start-up', 2 * HOUR, 4 * HOUR, (time) => 400 * Math.min(time / 120, 1) + time / 30],
  ['one under a saw-tooth', 3 * HOUR, 5 * HOUR, (time) => 200 + time / 30 + 150 * tooth(time, 5 * MINUTE)],
  ['one in stairs', 3 * HOUR, 5 * HOUR, (time) => 200 + 25 * Math.floor(time / 600)],
  ['one that began late', 11 * HOUR, 13 * HOUR, (time) => 300 + Math.max(time - 10 * HOUR, 0) / 20],
])('sees a leak in %s, whenever it looks', (_, first, last, valueAt) => {
  expect(agesFrom(first, last).filter((age) => !willReachLimit(age, valueAt))).toEqual([]);
});

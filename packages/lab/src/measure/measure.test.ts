import { expect, it } from 'vitest';
import { Figures } from './figures.ts';
import { peakResidentMb } from './memory.ts';
import { interleavedMedians, median } from './timing.ts';

it('takes the median of an odd and of an even count', () => {
  expect([median([10, 2, 9]), median([4, 1, 100, 2])]).toEqual([9, 3]);
});

it('lets tasks take turns, in alternating order', async () => {
  let order = '';
  await interleavedMedians({ a: () => (order += 'a'), b: () => (order += 'b') }, { rounds: 3, warmUp: 0 });
  expect(order).toBe('abbaab');
});

it.runIf(process.platform === 'linux')('reads a peak that is about the present size or more', () => {
  const present = process.memoryUsage.rss() / 1e6;
  expect(peakResidentMb(process.pid)).toBeGreaterThan(present * 0.9);
});

it('marks a missed target, and counts a figure that is no number as missed', () => {
  const figures = new Figures();
  figures.note('raw', 4.256, 'ms');
  figures.atMost('ratio', 1.5, 2, '×');
  expect(figures.allHold()).toBe(true);
  figures.atLeast('found', NaN, 20);
  expect(figures.allHold()).toBe(false);
  expect(figures.table().split('\n').slice(2)).toEqual([
    '| raw    | 4.26 ms  |        |       |',
    '| ratio  | 1.5×     | ≤ 2×   | yes   |',
    '| found  | NaN      | ≥ 20   | NO    |',
  ]);
});

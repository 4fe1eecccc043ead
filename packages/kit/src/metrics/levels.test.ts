import fc from 'fast-check';
import { expect, it } from 'vitest';
import { dividerBySorting, dividerOfLevels } from './levels.ts';

it('rules out by histogram nothing in which sorting finds two levels', () => {
  const point = fc.tuple(fc.integer({ min: 0, max: 1000 }), fc.integer({ min: 0, max: 9 }));
  const shape = fc.record({
    points: fc.array(point, { minLength: 6, maxLength: 300, size: 'max' }),
    // Around 2,400 the levels just count as distinct.
    gap: fc.oneof(fc.integer({ min: 2000, max: 2800 }), fc.integer({ min: 0, max: 50_000 })),
    tenthsHigh: fc.integer({ min: 1, max: 9 }),
    base: fc.constantFrom(0, -1500, 20_000, -30_000),
    scale: fc.constantFrom(1, 1e-9, -0.37, 1e300),
  });
  const found = { two: 0, one: 0 };
  const property = fc.property(shape, ({ points, gap, tenthsHigh, base, scale }) => {
    const values = Float64Array.from(points, ([noise, lot]) => (base + noise + (lot < tenthsHigh ? gap : 0)) * scale);
    const expected = dividerBySorting(values);
    found[expected === undefined ? 'one' : 'two']++;
    expect(dividerOfLevels(values)).toBe(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
  expect(Math.min(found.one, found.two)).toBeGreaterThan(300);
});

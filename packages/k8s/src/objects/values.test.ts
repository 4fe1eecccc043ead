import { expect, it } from 'vitest';
import { parseQuantity } from './quantity.ts';
import { fieldSelector, formatSelector, matchesSelector } from './selector.ts';
import { ageOf, secondsSince } from './time.ts';

it('reads quantities', () => {
  expect(['250m', '2', '1.5Gi', '1e3', '1E', '5k', undefined].map(parseQuantity)).toEqual([
    0.25,
    2,
    1.5 * 2 ** 30,
    1000,
    1e18,
    5000,
    0,
  ]);
});

it('reads and writes times', () => {
  const now = Date.parse('2025-01-31T12:00:00Z');
  expect(['90s', '1H30M', '2025-01-31T12:00:00+01:00'].map((since) => secondsSince(since, now))).toEqual([
    90, 5400, 3600,
  ]);
  for (const since of ['10', '2025-01-31T11:00:00', '2025-02-01T00:00:00Z'])
    expect(() => secondsSince(since, now)).toThrow('since must be');
  expect(['2025-01-31T11:58:30Z', '2025-01-28T11:00:00Z', undefined].map((time) => ageOf(time, now))).toEqual([
    '90s',
    '3d',
    'unknown',
  ]);
});

it('writes and matches selectors', () => {
  const matchExpressions = [
    { key: 'tier', operator: 'NotIn', values: ['a', 'b'] },
    { key: 'old', operator: 'DoesNotExist' },
  ];
  const selector = { matchLabels: { app: 'web' }, matchExpressions };
  expect(formatSelector(selector)).toBe('app=web,tier notin (a,b),!old');
  const labels = [{ app: 'web' }, { app: 'web', tier: 'a' }, { app: 'web', old: '' }, {}];
  expect(labels.map((set) => matchesSelector(selector, set))).toEqual([true, false, false, false]);
  expect(fieldSelector({ 'metadata.name': 'a,b=c' })).toBe('metadata.name=a\\,b\\=c');
});

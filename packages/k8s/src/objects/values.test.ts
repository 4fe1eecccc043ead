import { expect, it } from 'vitest';
import { parseQuantity } from './quantity.ts';
import { fieldSelector, formatSelector, matchesSelector } from './selector.ts';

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

import { expect, it } from 'vitest';
import { CASES, partOf } from './cases.ts';
import { parseOptions } from './options.ts';

const namesFor = (...args) => parseOptions(args).cases.map(({ name }) => name);

it('runs every case once by default', () => {
  expect(new Set(namesFor()).size).toBe(CASES.length);
});

it('holds out at least a third of the cases, and keeps them out of a tuning run', () => {
  const heldOut = namesFor('--only', 'held-out');
  expect(heldOut.length).toBeGreaterThanOrEqual(CASES.length / 3);
  expect(namesFor('--only', 'tuning').filter((name) => heldOut.includes(name))).toEqual([]);
});

it('takes the first cases of each part', () => {
  expect(namesFor('--first', '2').map(partOf)).toEqual(['tuning', 'tuning', 'held-out', 'held-out']);
});

it.each([
  [['--tools', 'other'], 'no toolset "other"'],
  [['--only', 'half'], 'no part "half"'],
  [['no-such-case'], 'no case "no-such-case"'],
  [['--first', '0'], 'takes a number'],
  [['--only', 'held-out', 'shop-checkout'], 'None of those cases'],
])('refuses %j', (args, message) => {
  expect(() => parseOptions(args)).toThrow(message);
});

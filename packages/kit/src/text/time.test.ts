import { expect, it } from 'vitest';
import { ageOf, formatTime, requireMoment } from './time.ts';

const NOW = Date.parse('2025-01-31T12:00:00Z');

it.each([
  ['90s', '2025-01-31T11:58:30Z'],
  ['1H30M', '2025-01-31T10:30:00Z'],
  ['now-1h', '2025-01-31T11:00:00Z'],
  ['2025-01-31T12:00:00+01:00', '2025-01-31T11:00:00Z'],
  ['09:30', '2025-01-31T09:30:00Z'],
  ['13:14:23Z', '2025-01-30T13:14:23Z'],
])('reads %s as %s', (text, time) => {
  expect(formatTime(requireMoment('since', text, NOW))).toBe(time);
});

it.each(['10', '2025-01-31T11:00:00', '25:00'])('refuses %s', (text) => {
  expect(() => requireMoment('since', text, NOW)).toThrow('since must be');
});

it('writes ages', () => {
  const times = ['2025-01-31T11:58:30Z', '2025-01-28T11:00:00Z', undefined];
  expect(times.map((time) => ageOf(time, NOW))).toEqual(['90s', '3d', 'unknown']);
});

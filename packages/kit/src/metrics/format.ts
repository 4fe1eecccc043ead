// Writes one series' summary for a reader.
import { formatTime } from '../text/time.ts';
import type { Period, Steps } from './series.ts';
import type { Shift } from './shifts.ts';
import type { SeriesSummary } from './summary.ts';

const DAY_MS = 86_400_000;
const USUAL_DIGITS = 4;
const MOST_DIGITS = 10;
const PREFIXES = ['', 'k', 'M', 'G', 'T', 'P'];

export type ValueFormat = (value: number) => string;

function withDigits(value: number, digits: number): string {
  if (!Number.isFinite(value)) return String(value).replace('Infinity', 'Inf');
  if (Math.abs(value) < 100_000 && Number.isInteger(value)) return String(value);
  const power = Math.abs(value) < 100_000 ? 0 : Math.floor(Math.log10(Math.abs(value)) / 3);
  const prefix = PREFIXES[power];
  if (prefix === undefined) return value.toExponential(digits - 1);
  return `${Number((value / 1000 ** power).toPrecision(digits))}${prefix}`;
}

/** The fewest digits that tell two values apart. Values that differ only by the rounding of floats count as one. */
function digitsToTell(a: number, b: number): number {
  for (let digits = USUAL_DIGITS; digits <= MOST_DIGITS; digits++) {
    if (withDigits(a, digits) !== withDigits(b, digits)) return digits;
  }
  return USUAL_DIGITS;
}

/**
 * To four digits, as "0.01234", "1234" or "1.234M". The prefixes are powers of 1,000. A value just short of 1 or 100
 * gets more digits, since an availability of 0.99996 is not one of 1.
 */
export function formatValue(value: number): string {
  const whole = value < 1 ? 1 : 100;
  return withDigits(value, value < whole ? digitsToTell(value, whole) : USUAL_DIGITS);
}

/** As `formatValue`, with more digits where four would show the least and the most as the same. */
export function formatBetween(least: number, most: number): ValueFormat {
  const digits = digitsToTell(least, most);
  // One more digit shows how far apart they are.
  return digits === USUAL_DIGITS ? formatValue : (value) => withDigits(value, digits + 1);
}

/** A time in UTC, in a form that `since` and `until` take. The date is left out only within the last day. */
export function formatTimeIn({ start }: Period, time: number, now = Date.now()): string {
  return now - start < DAY_MS ? formatTime(time).slice(11) : formatTime(time);
}

/** As "spike to 90 at 09:14:30Z". */
export function formatShift({ kind, time, from, to }: Shift, period: Period, format = formatValue): string {
  const when = formatTimeIn(period, time);
  if (kind === 'spike' || kind === 'dip') return `${kind} to ${format(to)} at ${when}`;
  const levels = `from ${format(from)} to ${format(to)}`;
  if (kind === 'drift') return `${to > from ? 'rose' : 'fell'} ${levels}, starting at ${when}`;
  return `step ${to > from ? 'up' : 'down'} ${levels} at ${when}`;
}

/** As "latest 5, least 4, most 90; spike to 90 at 09:14:30Z". It says if the series began late, has gaps or has ended. */
export function formatSummary(
  summary: SeriesSummary,
  steps: Steps,
  format: ValueFormat = formatBetween(summary.least, summary.most),
): string {
  const { latest, least, most, mostTime, shifts, shiftCount, notFinite, notFiniteTime, firstTime, lastTime } = summary;
  const at = (time: number): string => formatTimeIn(steps, time);
  const last = Number.isFinite(latest) ? format(latest) : formatValue(latest);
  const parts = shifts.map((shift) => formatShift(shift, steps, format));

  if (mostTime === undefined) parts.unshift(`latest ${last}, and no finite value`);
  else if (least === most && latest === most) parts.unshift(`steady at ${last}`);
  else {
    const peak = shifts.length === 0 && most !== latest ? ` at ${at(mostTime)}` : '';
    parts.unshift(`latest ${last}, least ${format(least)}, most ${format(most)}${peak}`);
  }

  if (shiftCount > shifts.length) parts.push(`${shiftCount - shifts.length} more such changes`);
  if (notFiniteTime !== undefined && mostTime !== undefined)
    parts.push(`NaN or infinite at ${notFinite} of its points, first at ${at(notFiniteTime)}`);
  if (firstTime > steps.start + steps.step) parts.push(`began at ${at(firstTime)}`);
  const { start, end } = summary.longestGap;
  if (end - start > 1.5 * steps.step) parts.push(`longest gap from ${at(start)} to ${at(end)}`);
  if (lastTime < steps.end - steps.step) parts.push(`no data after ${at(lastTime)}`);
  return parts.join('; ');
}

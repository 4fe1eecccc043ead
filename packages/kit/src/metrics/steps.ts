import { UsageError } from '../errors.ts';
import { formatTime, requireMoment } from '../text/time.ts';
import type { Period, Steps } from './series.ts';

const SECOND = 1000;
export const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const FINE_STEPS = [SECOND, 5 * SECOND, 15 * SECOND];
const POINTS_WANTED = 240;
/** Prometheus refuses more than 11,000. */
const MOST_POINTS_A_SERIES = 10_900;
const MOST_POINTS = 10_000_000;

/** The period that a tool's `since` and `until` name. Without `since`, it is the `defaultMs` before its end. */
export function periodOf(
  args: { since?: string | undefined; until?: string | undefined },
  defaultMs = HOUR,
  now = Date.now(),
): Period {
  const end = Math.min(requireMoment('until', args.until, now) ?? now, now);
  const start = Math.max(requireMoment('since', args.since, now) ?? end - defaultMs, 0);
  if (start <= end) return { start, end };
  throw new UsageError(`since (${formatTime(start)}) must be before until (${formatTime(end)}).`);
}

/**
 * The steps for a range query. A query sees only the times at which it is evaluated, so they are at most a minute
 * apart, unless that would give more points than the server or this many series allow. The last is the period's end.
 */
export function stepsFor({ start, end }: Period, seriesCount = 1): Steps {
  const length = end - start;
  const usual = length <= 12 * HOUR ? 30 * SECOND : MINUTE;
  const wanted = FINE_STEPS.find((step) => length / step <= POINTS_WANTED) ?? usual;
  const mostPoints = Math.min(MOST_POINTS_A_SERIES, MOST_POINTS / Math.max(seriesCount, 1));
  const shortest = length / mostPoints;
  const step = wanted >= shortest ? wanted : Math.ceil(shortest / MINUTE) * MINUTE;
  return { start: end - Math.floor(length / step) * step, end, step };
}

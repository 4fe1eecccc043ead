import { durationSeconds, UsageError } from '@bowline/kit';

export { ageOf, durationSeconds, formatTime } from '@bowline/kit';

/** How far back `since` reaches: a duration, or a time with its zone. */
export function secondsSince(since: string, now = Date.now()): number {
  const isTime = /^\d{4}-\d\d-\d\dT.+(?:Z|[+-]\d\d:\d\d)$/i.test(since);
  const seconds = isTime ? (now - Date.parse(since)) / 1000 : durationSeconds(since.trim().toLowerCase());
  if (seconds !== undefined && seconds > 0) return Math.ceil(seconds);
  throw new UsageError(`since must be a duration such as 10m or 1h30m, or a past time such as 2025-01-31T09:00:00Z.`);
}

import { UsageError } from '../errors.ts';

const UNIT_SECONDS = { d: 86_400, h: 3600, m: 60, s: 1 } as const;
const DAY_MS = UNIT_SECONDS.d * 1000;

/** "5m", "3h", "12d" */
export function ageOf(time: string | undefined, now = Date.now()): string {
  const seconds = Math.max((now - Date.parse(time ?? '')) / 1000, 0);
  if (Number.isNaN(seconds)) return 'unknown';
  const [unit, size] = Object.entries(UNIT_SECONDS).find(([, length]) => seconds >= 2 * length) ?? ['s', 1];
  return `${Math.floor(seconds / size)}${unit}`;
}

/** Of "90s", "1h30m" or "2d". */
export function durationSeconds(text: string): number | undefined {
  if (!/^(?:\d+(?:\.\d+)?[dhms])+$/.test(text)) return undefined;
  const parts = [...text.matchAll(/([\d.]+)([dhms])/g)];
  return parts.reduce((sum, [, count, unit]) => sum + Number(count) * UNIT_SECONDS[unit as 'd'], 0);
}

/** In UTC, to the second. */
export const formatTime = (milliseconds: number): string => new Date(milliseconds).toISOString().replace(/\.\d+/, '');

/** The two largest units of a duration, such as "1h30m" or "45s". */
export function formatDuration(milliseconds: number): string {
  let left = Math.round(milliseconds / 1000);
  const parts = Object.entries(UNIT_SECONDS).map(([unit, length]) => {
    const count = Math.floor(left / length);
    left -= count * length;
    return count > 0 ? `${count}${unit}` : '';
  });
  const largest = parts.findIndex((part) => part !== '');
  return largest < 0 ? '0s' : parts.slice(largest, largest + 2).join('');
}

/** Of a duration before now, a time with its zone, or the latest such time of day in UTC, as answers give it. */
export function parseMoment(text: string, now: number): number | undefined {
  // Grafana writes "now" and "now-1h".
  const given = text.trim().replace(/^now$/i, '0s').replace(/^now-/i, '');
  const seconds = durationSeconds(given.toLowerCase());
  if (seconds !== undefined) return now - seconds * 1000;
  if (/^\d{4}-\d\d-\d\dT.+(?:Z|[+-]\d\d:\d\d)$/i.test(given)) return Date.parse(given) || undefined;
  const clock = /^(\d\d:\d\d(?::\d\d(?:\.\d+)?)?)Z?$/.exec(given)?.[1];
  const today = Date.parse(`${new Date(now).toISOString().slice(0, 10)}T${clock}Z`);
  if (Number.isNaN(today)) return undefined;
  return today > now ? today - DAY_MS : today;
}

/** Reads the argument `name`, if it was given. */
export function requireMoment(name: string, text: string | undefined, now: number): number | undefined {
  if (text === undefined) return undefined;
  const moment = parseMoment(text, now);
  if (moment !== undefined) return moment;
  throw new UsageError(
    `${name} must be a duration such as 10m or 1h30m, or a time such as 2025-01-31T09:00:00Z or, in UTC, 09:00:00.`,
  );
}

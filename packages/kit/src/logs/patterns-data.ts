// The patterns of some logs as data, for a page to lay out. Every text in it is masked.
import { z } from 'zod';
import { shorten } from '../text/bounded.ts';
import { joinAlike, type PatternScope } from './format-patterns.ts';
import { byImportance, type MergedPattern } from './merge.ts';

const MOST_PATTERNS = 20;
const TEXT_BYTES = 600;

const listedPattern = z.object({
  level: z.enum(['error', 'warning', 'info']),
  count: z.number(),
  /** Such as "new" or "steady". */
  trend: z.string(),
  /** With `<*>` for what varies. */
  template: z.string(),
  /** Its first entry. */
  example: z.string(),
  /** Absent if the log has no times. */
  first_at: z.string().optional(),
});

/** The ones that a reader needs most come first. */
export const listedPatterns = z.array(listedPattern);

export type ListedPattern = z.output<typeof listedPattern>;

export function listPatterns(patterns: readonly MergedPattern[], { start, end }: PatternScope): ListedPattern[] {
  return joinAlike(byImportance(patterns).slice(0, MOST_PATTERNS)).map((pattern) => {
    const { level, count, earliest } = pattern;
    const { text, time } = earliest.first;
    return {
      level,
      count,
      trend: pattern.trend(start, end),
      template: shorten(earliest.template, TEXT_BYTES),
      example: shorten(text, TEXT_BYTES),
      first_at: time === undefined ? undefined : new Date(time).toISOString(),
    };
  });
}

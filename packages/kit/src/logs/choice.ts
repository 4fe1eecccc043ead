// What the arguments that choose a log's lines mean.
import { UsageError } from '../errors.ts';
import { requireMoment } from '../text/time.ts';

/** Read before `since`, because what makes a value secret can stand on an earlier line. */
export const SECONDS_OF_CONTEXT = 60;
/** A tail is held in memory until its end has come. A longer one is read as the whole log, which needs no holding. */
const LONGEST_TAIL = 100_000;

/** Which lines of a log are asked for. Times are in milliseconds. */
export interface LineChoice {
  since: number | undefined;
  until: number | undefined;
  tail: number | undefined;
  filter: string | undefined;
  exclude: string | undefined;
}

interface LineArguments {
  since?: string | undefined;
  until?: string | undefined;
  tail?: number | undefined;
  exclude?: string | undefined;
}

/** Reads a tool's arguments. */
export function lineChoiceOf(options: LineArguments, filter: string | undefined, now: number): LineChoice {
  if (options.tail === 0)
    throw new UsageError('tail 0 would show no line. Leave tail out, or give a number such as 100.');
  const since = requireMoment('since', options.since, now);
  let until = requireMoment('until', options.until, now);
  // Answers give whole seconds, so "until 09:00:05" includes the line that was shown at 09:00:05.
  if (until !== undefined && /\d\d:\d\d:\d\d(?![.\d])/.test(options.until ?? '')) until += 999;
  if (since !== undefined && since >= now) throw new UsageError('since must be in the past.');
  if (since !== undefined && until !== undefined && until < since)
    throw new UsageError('until is before since. Durations count back from now: since 1h and until 30m.');
  const tail = options.tail !== undefined && options.tail <= LONGEST_TAIL ? options.tail : undefined;
  // A text of nothing but "|" has no words, and would match every line.
  const exclude = options.exclude?.replaceAll('|', '') ? options.exclude : undefined;
  return { since, until, tail, filter, exclude };
}

import { REDACTED } from '../redaction/mark.ts';
import { matcherFor } from '../text/paging.ts';
import { LogLine } from './lines.ts';

/** Tests masked text. The mark itself must not match: "guess|redacted" would then find a secret that holds the guess. */
export function matchesBesideMarks(masked: string, matches: (text: string) => boolean): boolean {
  return masked.split(REDACTED).some(matches);
}

/**
 * The lines that hold the filter's text outside their secrets, so that a filter cannot be used to guess one. Only the
 * lines that hold it at all are masked.
 */
export function matchingLines(lines: readonly LogLine[], filter: string): Set<LogLine> {
  const matches = matcherFor(filter);
  const candidates = lines.filter(({ raw }) => matches(raw));
  LogLine.maskAll(candidates);
  return new Set(candidates.filter(({ masked }) => matchesBesideMarks(masked, matches)));
}

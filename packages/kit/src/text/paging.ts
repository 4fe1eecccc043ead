import { UsageError } from '../errors.ts';
import { byteLength, fitLines, shorten } from './bounded.ts';
import { plural } from './units.ts';

const FOOTER_BYTES = 200;

/**
 * One page of lines under a heading, with a footer that says how to get the next. A cursor counts the lines before it.
 */
export function pageOf(
  heading: string,
  lines: readonly string[],
  cursor: string | undefined,
  maxBytes: number,
  advice: string,
): string {
  if (cursor !== undefined && !/^\d+$/.test(cursor)) throw new UsageError('That cursor is not from this view.');
  const start = Number(cursor ?? 0);
  const room = maxBytes - byteLength(heading) - FOOTER_BYTES;
  const rest = lines.slice(start);
  let shown = rest;
  if (byteLength(rest.join('\n')) >= room) {
    const shortened = rest.map((line) => shorten(line, room - 1));
    shown = fitLines(shortened, room);
  }
  const page = heading ? [heading, ...shown] : shown;
  const next = start + shown.length;
  const left = lines.length - next;
  if (left > 0) page.push(`[${plural(left, 'more line')}: pass cursor "${next}", or ${advice}.]`);
  return page.join('\n');
}

/** The texts that a filter looks for. They are parted by `|`, or by `\|` as for grep. */
export const alternativesIn = (filter = ''): string[] => filter.split(/\\?\|/).filter(Boolean);

const wordsOf = (filter = ''): string[] => alternativesIn(filter.toLowerCase());

/**
 * Makes a test for lines that hold the filter's text, in any case. `a|b` means either. Apply it to redacted text, or a
 * filter could spell out a secret.
 */
export function matcherFor(filter: string | undefined): (text: string) => boolean {
  const words = wordsOf(filter);
  if (words.length === 0) return () => true;
  return (text) => {
    const lower = text.toLowerCase();
    return words.some((word) => lower.includes(word));
  };
}

/** About where a filter first matches in a text, for showing that part of a long line. 0 if it does not match. */
export function indexOfMatch(text: string, filter: string | undefined): number {
  const lower = text.toLowerCase();
  const indexes = wordsOf(filter).map((word) => lower.indexOf(word));
  const found = indexes.filter((index) => index >= 0);
  return found.length > 0 ? Math.min(...found) : 0;
}

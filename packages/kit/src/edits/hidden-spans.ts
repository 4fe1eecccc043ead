// An edit may neither probe a text's masked values nor bring them into view.
import type { Span } from '../redaction/spans.ts';

/** The first span that ends after this offset. */
function spanFrom(spans: readonly Span[], offset: number): Span | undefined {
  let low = 0;
  let high = spans.length;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if ((spans[middle]?.end ?? 0) <= offset) low = middle + 1;
    else high = middle;
  }
  return spans[low];
}

/** Whether this offset lies strictly inside a span. */
export const cutsSpan = (spans: readonly Span[], offset: number): boolean =>
  (spanFrom(spans, offset)?.start ?? Infinity) < offset;

/** Whether a part of the text has some of a span in it. */
export const overlapsSpan = (spans: readonly Span[], { start, end }: Span): boolean =>
  start < end && (spanFrom(spans, start)?.start ?? Infinity) < end;

/**
 * Whether every hidden value that the replacements leave in the text is still hidden afterwards. No replacement may
 * start or end inside a hidden value.
 */
export function stayHidden(
  before: readonly Span[],
  after: readonly Span[],
  replacements: readonly (Span & { text: string })[],
): boolean {
  let passed = 0;
  let shift = 0;
  for (const { start, end } of before) {
    let next = replacements[passed];
    while (next && next.end <= start) {
      shift += next.text.length - (next.end - next.start);
      passed++;
      next = replacements[passed];
    }
    const isReplaced = next !== undefined && next.start <= start;
    const around = spanFrom(after, start + shift);
    const isHidden = around !== undefined && around.start <= start + shift && around.end >= end + shift;
    if (!isReplaced && !isHidden) return false;
  }
  return true;
}

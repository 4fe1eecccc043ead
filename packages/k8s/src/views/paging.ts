import { byteLength, fitLines, plural, shorten, UsageError } from '@bowline/kit';

const FOOTER_BYTES = 200;

/** One page of a text. The cursor is the number of lines before it. */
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
  const shown =
    byteLength(rest.join('\n')) < room
      ? rest
      : fitLines(
          rest.map((line) => shorten(line, room - 1)),
          room,
        );
  const left = lines.length - start - shown.length;
  const footer =
    left > 0 ? [`[${plural(left, 'more line')}: pass cursor "${start + shown.length}", or ${advice}.]`] : [];
  return [heading, ...shown, ...footer].filter((line, index) => index > 0 || line).join('\n');
}

import { UsageError } from '../errors.ts';
import { replaceSpans, type Span } from '../redaction/spans.ts';
import { byteLength } from '../text/bounded.ts';
import { formatBytes, listSome } from '../text/units.ts';
import { cutsSpan } from './hidden-spans.ts';

/** Puts `text` in place of the characters from `start` up to `end`. */
export interface Replacement extends Span {
  text: string;
}

const withLineFeeds = (text: string): string => text.replaceAll('\r\n', '\n');

/** A match that ends inside a hidden value does not count, or the value could be guessed letter by letter. */
function* occurrences(text: string, part: string, step: number, hidden: readonly Span[]): Generator<number> {
  let at = text.indexOf(part);
  while (at >= 0) {
    const cutsSecret = cutsSpan(hidden, at) || cutsSpan(hidden, at + part.length);
    if (!cutsSecret) yield at;
    at = text.indexOf(part, at + (cutsSecret ? 1 : step));
  }
}

/** The same spans, in the text with LF for each CRLF. */
function withoutReturns(spans: readonly Span[], text: string): Span[] {
  let removed = 0;
  let next = text.indexOf('\r\n');
  function move(offset: number): number {
    while (next >= 0 && next < offset) {
      removed++;
      next = text.indexOf('\r\n', next + 2);
    }
    return offset - removed;
  }
  return spans.map(({ start, end }) => ({ start: move(start), end: move(end) }));
}

function lineNumbers(text: string, offsets: readonly number[]): string[] {
  let line = 1;
  let position = 0;
  return offsets.map((offset) => {
    while (position < offset) {
      if (text[position] === '\n') line++;
      position++;
    }
    return String(line);
  });
}

/** Returns a function from an offset in the text with LF for each CRLF to that in `text`. Call it with rising offsets. */
function originalOffsets(text: string): (offset: number) => number {
  let inPlain = 0;
  let inText = 0;
  return (offset) => {
    while (inPlain < offset) {
      inText += text.startsWith('\r\n', inText) ? 2 : 1;
      inPlain++;
    }
    return inText;
  };
}

/**
 * Replaces `old`, whether the file's lines end in LF or CRLF. New lines get the ending of the line that matched, and
 * all other lines keep theirs.
 */
export function replaceText(
  text: string,
  old: string,
  replacement: string,
  all: boolean,
  { hidden = [], maxBytes = Infinity }: { hidden?: readonly Span[]; maxBytes?: number } = {},
): { text: string; replacements: Replacement[] } {
  const plain = withLineFeeds(text);
  const wanted = withLineFeeds(old);
  const lines = withLineFeeds(replacement).split('\n');
  if (wanted === lines.join('\n')) throw new UsageError('`old` and `new` are the same, so nothing would change.');
  // Matches that overlap are ambiguous too.
  const step = all ? wanted.length : 1;
  const found = [...occurrences(plain, wanted, step, withoutReturns(hidden, text))];
  if (found.length === 0) {
    const aboutSecrets = hidden.length > 0 ? ' Keep to what you can see: a part of a masked value never matches.' : '';
    throw new UsageError(
      `\`old\` is not in the file. Read it again, and copy the text exactly, with its indentation and without line numbers.${aboutSecrets}`,
    );
  }
  if (found.length > 1 && !all) {
    const where = listSome(lineNumbers(plain, found));
    throw new UsageError(
      `\`old\` is in the file ${found.length} times, at lines ${where}. Give more of the text around it, or set \`all\`.`,
    );
  }
  const size = byteLength(text) + found.length * (byteLength(replacement) - byteLength(wanted));
  if (size > maxBytes) throw new UsageError(`The file would be larger than ${formatBytes(maxBytes)}.`);

  const originalOffset = originalOffsets(text);
  const replacements: Replacement[] = [];
  let lineBreak = -1;
  const lastBreak = text.lastIndexOf('\n');
  for (const offset of found) {
    const start = originalOffset(offset);
    // The break that ends the match's line. A last line without one goes by the line before it.
    if (lineBreak < start) lineBreak = start > lastBreak ? lastBreak : text.indexOf('\n', start);
    const lineEnd = text[lineBreak - 1] === '\r' ? '\r\n' : '\n';
    replacements.push({ start, end: originalOffset(offset + wanted.length), text: lines.join(lineEnd) });
  }
  return { text: replaceSpans(text, replacements, (each) => each.text), replacements };
}

/** What a model gets from one call. A little under 8 KB, to leave room for the wrapper that marks it as data. */
export const MAX_RESULT_BYTES = 7800;

/** The size of a text in UTF-8. */
export const byteLength = (text: string): number => Buffer.byteLength(text);

const isContinuationByte = (byte: number | undefined): boolean => byte !== undefined && (byte & 0xc0) === 0x80;

/** The start of a text, up to this many bytes. It never cuts a character in two. */
export function headBytes(text: string, maxBytes: number): string {
  const bytes = Buffer.from(text.slice(0, Math.max(maxBytes + 1, 0)));
  let end = Math.max(maxBytes, 0);
  while (isContinuationByte(bytes[end])) end--;
  return bytes.toString('utf8', 0, end);
}

/** The end of a text, up to this many bytes. It never cuts a character in two. */
export function tailBytes(text: string, maxBytes: number): string {
  if (maxBytes <= 0) return '';
  const bytes = Buffer.from(text.slice(-maxBytes - 1));
  let start = Math.max(bytes.length - maxBytes, 0);
  while (isContinuationByte(bytes[start])) start++;
  return bytes.toString('utf8', start);
}

/** Cuts a text to this many bytes. It keeps the start, and ends in "…" if there was more. */
export function shorten(text: string, maxBytes: number): string {
  return byteLength(text) <= maxBytes ? text : `${headBytes(text, maxBytes - 3)}…`;
}

/** Joins what fits of a head and a tail around a line that says how much is missing. Cuts at line ends where it can. */
export function joinEnds(head: string, tail: string, totalBytes: number, maxBytes: number, advice: string): string {
  const gap = (missing: number): string => `\n[… ${missing} bytes left out. ${advice}]\n`;
  const half = Math.floor((maxBytes - byteLength(gap(totalBytes))) / 2);
  if (half <= 0) return shorten(head, maxBytes);
  let start = headBytes(head, half);
  let end = tailBytes(tail, half);
  const lastBreak = start.lastIndexOf('\n');
  if (lastBreak > start.length / 2) start = start.slice(0, lastBreak);
  const firstBreak = end.indexOf('\n');
  if (firstBreak >= 0 && firstBreak < end.length / 2) end = end.slice(firstBreak + 1);
  return start + gap(Math.max(totalBytes - byteLength(start) - byteLength(end), 0)) + end;
}

/** Cuts the middle out of a text that is too large, as a last resort. Redact first: half a secret is not recognised. */
export function boundText(
  text: string,
  maxBytes = MAX_RESULT_BYTES,
  advice = 'Narrow the request to see them.',
): string {
  const size = byteLength(text);
  return size <= maxBytes ? text : joinEnds(text, text, size, maxBytes, advice);
}

/** The leading lines that fit in the budget, their line ends counted. */
export function fitLines(lines: Iterable<string>, maxBytes: number): string[] {
  const fitting: string[] = [];
  let left = maxBytes;
  for (const line of lines) {
    left -= byteLength(line) + 1;
    if (left < 0) break;
    fitting.push(line);
  }
  return fitting;
}

/** Splits a budget so that small parts stay whole and large ones get equal shares of the rest. */
export function fairShares(sizes: readonly number[], budget: number): number[] {
  const shares = sizes.map(() => 0);
  const smallestFirst = sizes.map((size, index) => ({ size, index })).sort((a, b) => a.size - b.size);
  let left = Math.max(budget, 0);
  for (const [served, { size, index }] of smallestFirst.entries()) {
    const equalShare = Math.floor(left / (sizes.length - served));
    const share = Math.min(size, equalShare);
    shares[index] = share;
    left -= share;
  }
  return shares;
}

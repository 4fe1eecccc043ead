import type { Span } from '../spans.ts';

const KEY_EDGE =
  /-----(BEGIN|END) (?:[A-Z\d ]{0,32}PRIVATE KEY(?: BLOCK)?|OpenVPN Static key V1)-----|^Private-(Lines|MAC): /gm;
/** The largest RSA keys in use take 13 KB. */
const LONGEST_KEY = 32 * 1024;
/** A full line of a key, or the short one that ends it. */
const BODY_LINE = /(?<![A-Za-z\d+/])(?:[A-Za-z\d+/]{32,}={0,2}|[A-Za-z\d+/]{2,}={1,2}$)/gm;

const opens = (edge: RegExpExecArray): boolean => edge[1] === 'BEGIN' || edge[2] === 'Lines';

/** A key of JSON between two edges shows that they are in different values. */
const isOneValue = (text: string, start: number, end: number): boolean =>
  end - start < LONGEST_KEY && !text.slice(start, end).includes('":');

function bodyLines(text: string, start: number, end: number): Span[] {
  return [...text.slice(start, end).matchAll(BODY_LINE)].map((line) => ({
    start: start + line.index,
    end: start + line.index + line[0].length,
  }));
}

/** Private keys with their first and last lines. Of one whose start or end was cut off, the lines of its body. */
export function findPrivateKeys(text: string): Span[] {
  if (!/PRIVATE KEY|Static key|Private-Lines/.test(text)) return [];
  const edges = [...text.matchAll(KEY_EDGE)];
  const found: Span[][] = [];
  let done = 0;
  for (const [index, edge] of edges.entries()) {
    if (edge.index < done) continue;
    const next = edges[index + 1];
    const afterEdge = edge.index + edge[0].length;
    if (!opens(edge)) {
      found.push(bodyLines(text, Math.max(done, edge.index - LONGEST_KEY), edge.index));
      done = afterEdge;
    } else if (next && !opens(next) && isOneValue(text, afterEdge, next.index)) {
      done = next.index + next[0].length;
      // Source code and manuals name both edges, with no key between them.
      const hasBody = /[A-Za-z\d+/]{16}|(?:^|\\n)[A-Za-z\d+/=]{4,}\r?(?:$|\\n)/m.test(
        text.slice(afterEdge, next.index),
      );
      if (hasBody) found.push([{ start: edge.index, end: done }]);
    } else {
      done = Math.min(next?.index ?? text.length, afterEdge + LONGEST_KEY);
      found.push(bodyLines(text, afterEdge, done));
    }
  }
  return found.flat();
}

/** What an END line that is yet to come would show to be a key: all after an open BEGIN, or else any line of a body. */
export function findUnfinishedKey(text: string): Span[] {
  const start = Math.max(text.length - LONGEST_KEY, 0);
  const lastEdge = [...text.slice(start).matchAll(KEY_EDGE)].at(-1);
  if (lastEdge && opens(lastEdge)) return [{ start: start + lastEdge.index, end: text.trimEnd().length }];
  // Hashes and paths are left in: a line of a key's body ends its line, and has capitals or padding.
  return bodyLines(text, start, text.length).filter((line) => {
    const body = text.slice(line.start, line.end);
    return /[\r\n]/.test(text.charAt(line.end)) && (body.endsWith('=') || /[A-Z]/.test(body));
  });
}

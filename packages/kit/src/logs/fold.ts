/** A stack trace that repeats is a block of lines. */
const LONGEST_BLOCK = 12;
const TIME = /\d{4}[-/]\d\d[-/]\d\d[T ]|\d\d:\d\d:\d\d(?:[.,]\d+)?|\b1\d{9}(?:\.\d+|\d{3})?\b/g;
const ONE_TIME = new RegExp(`(?:${TIME.source})+`);

/** How many times in a row the block of `size` lines at `start` occurs. */
function timesRepeated(lines: readonly string[], start: number, size: number): number {
  let end = start + size;
  while (end < lines.length && lines[end] === lines[end - size]) end++;
  return Math.floor((end - start) / size);
}

/** The shortest block at `start` that repeats. If none does, the one line there. */
function blockAt(lines: readonly string[], start: number): { size: number; times: number } {
  for (let size = 1; size <= LONGEST_BLOCK; size++) {
    const times = timesRepeated(lines, start, size);
    if (times > 1) return { size, times };
  }
  return { size: 1, times: 1 };
}

/** A block of `size` lines that stands `times` times in a row, from `start` on. */
export interface Repeat {
  start: number;
  size: number;
  times: number;
}

/** Divides lines into repeats. Lines that differ only in their time count as the same. */
export function findRepeats(lines: readonly string[]): Repeat[] {
  const withoutTimes = lines.map((line) => line.replace(TIME, ''));
  const repeats: Repeat[] = [];
  let start = 0;
  while (start < lines.length) {
    const { size, times } = blockAt(withoutTimes, start);
    repeats.push({ start, size, times });
    start += size * times;
  }
  return repeats;
}

/** The time that a line gives itself, as it is written. */
export const writtenTime = (line: string): string | undefined => ONE_TIME.exec(line)?.[0];

/** A block with a note, such as "×3", of how it repeats. */
export function withRepeatNote(block: readonly string[], note: string): string[] {
  return block.length === 1 ? [`${block[0]} [${note}]`] : [...block, `[the ${block.length} lines above ${note}]`];
}

/** Shows repeated lines once, with a count. Of lines that differ only in their time, the last is shown. */
export function foldRepeats(lines: readonly string[]): string[] {
  return findRepeats(lines).flatMap(({ start, size, times }) => {
    const end = start + size * times;
    const lastBlock = lines.slice(end - size, end);
    return times === 1 ? lastBlock : withRepeatNote(lastBlock, `×${times}`);
  });
}

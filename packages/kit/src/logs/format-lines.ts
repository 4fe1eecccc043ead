// Lines of one or more logs, folded, and merged by time.
import { shorten } from '../text/bounded.ts';
import { findRepeats, withRepeatNote, writtenTime } from './fold.ts';
import { LogLine } from './lines.ts';
import { shortTime, timeRange } from './times.ts';

const LONGEST_LINE_BYTES = 1000;

export interface LabelledLines {
  label: string;
  lines: readonly LogLine[];
}

/** A line, or a block of lines with the note of how it repeats. */
interface Folded {
  label: string;
  time: number | undefined;
  texts: string[];
}

function fold({ label, lines }: LabelledLines): Folded[] {
  LogLine.maskAll(lines);
  const texts = lines.map(({ masked }) => masked);
  const timeAt = (index: number): string => writtenTime(texts[index] ?? '') ?? shortTime(lines[index]?.time);
  return findRepeats(texts).map(({ start, size, times }) => {
    const block = texts.slice(start, start + size).map((text) => shorten(text, LONGEST_LINE_BYTES));
    const time = lines[start]?.time;
    if (times === 1) return { label, time, texts: block };
    const range = timeRange(timeAt(start), timeAt(start + size * (times - 1)));
    return { label, time, texts: withRepeatNote(block, `×${times}, ${range}`) };
  });
}

/** With `isLabelled`, each line begins with its time and its log's label. */
export function formatLines(logs: readonly LabelledLines[], isLabelled: boolean): string[] {
  const merged = logs.flatMap(fold).sort((a, b) => (a.time ?? 0) - (b.time ?? 0));
  return merged.flatMap(({ label, time, texts }) =>
    isLabelled ? texts.map((text) => `${shortTime(time)} [${label}] ${text}`) : texts,
  );
}

/** The newest or the oldest lines of all the logs together. It masks nothing. */
export function someLines(logs: readonly LabelledLines[], end: 'newest' | 'oldest', count: number): LabelledLines[] {
  const all = logs.flatMap(({ lines }) => lines).sort((a, b) => (a.time ?? 0) - (b.time ?? 0));
  const chosen = new Set(end === 'newest' ? all.slice(-count) : all.slice(0, count));
  return logs.map(({ label, lines }) => ({ label, lines: lines.filter((line) => chosen.has(line)) }));
}

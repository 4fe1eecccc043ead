// Answers with the lines of some logs if they fit, and else with their patterns.
import { byteLength, fitLines } from '../text/bounded.ts';
import { sumOf } from '../text/units.ts';
import type { LineChoice } from './choice.ts';
import { LogOverview, timesCovered, type LogWindow } from './collect.ts';
import { formatLines, someLines } from './format-lines.ts';
import { formatPatterns } from './format-patterns.ts';
import { mergePatterns } from './merge.ts';
import { listPatterns, type ListedPattern } from './patterns-data.ts';

/** Shown below the patterns when lines were asked for, since a program's last words tell how it ended. */
const NEWEST_LINES = 5;
const NEWEST_LINES_BYTES = 1200;
/** Even with folding, more lines than one for every so many bytes of an answer hardly ever fit. */
const BYTES_FOR_A_LINE = 8;
const MOST_LINES_SHOWN = 100_000;
/** Raw text that is held for masking later, by each log and by all. */
const KEPT_BYTES = 4 * 1024 * 1024;
const KEPT_BYTES_OF_ALL = 64 * 1024 * 1024;
const RULE_BYTES = 200;
const REGULAR_EXPRESSION = /\.[*+?]|\\[dwsb.[(]|\[[^\]]*-[^\]]*\]|\][*+{]|(?:^|\|)\^|\$(?:$|\|)|\(.*\|.*\)|\(\?|\w\*/;

/** A note for a text that found nothing, and looks like a regular expression. */
export function plainTextNote(name: string, text: string | undefined, matches: number): string[] {
  if (matches > 0 || !REGULAR_EXPRESSION.test(text?.slice(0, 500) ?? '')) return [];
  return [`${name} is plain text, not a regular expression: only a|b is special, and means either.`];
}

/** What the caller asked for. */
export interface OverviewWish {
  choice: LineChoice;
  /** False asks for patterns however few the lines are. */
  wantsLines: boolean;
  maxBytes: number;
}

/** Several may have one label, if they are parts of one log. */
export interface CollectedLog {
  label: string;
  window: LogWindow<LogOverview>;
}

/** What only the reader of the logs can say. */
export interface OverviewFrame {
  heading: string;
  /** As "2 of 500 lines match". */
  counted: string;
  /** Whether each line begins with its time and its log's label. */
  isLabelled: boolean;
  forEarlierLines?: string | undefined;
  /** The arguments that narrow the answer. */
  forFewerLines: string;
  /** Trends are judged up to this time, or else up to the last line. */
  end: number | undefined;
}

function mostLinesFor({ wantsLines, maxBytes }: OverviewWish): number {
  return wantsLines ? Math.min(Math.ceil(maxBytes / BYTES_FOR_A_LINE), MOST_LINES_SHOWN) : 0;
}

/** A collector for one of `logCount` logs. */
export function newLogOverview(wish: OverviewWish, logCount: number): LogOverview {
  const keptBytes = Math.min(KEPT_BYTES, KEPT_BYTES_OF_ALL / logCount);
  return new LogOverview(wish.choice, { mostLines: mostLinesFor(wish), newestLines: NEWEST_LINES, keptBytes });
}

function patternsOf(logs: readonly CollectedLog[], end: number | undefined) {
  const { first = 0, last = 0 } = timesCovered(logs) ?? {};
  const patterns = mergePatterns(logs.map(({ label, window }) => [label, window.sink.patterns]));
  const sources = new Set(logs.map(({ label }) => label)).size;
  return { patterns, scope: { logs: sources, start: first, end: end ?? last } };
}

function patternLines(logs: readonly CollectedLog[], end: number | undefined, maxBytes: number): string[] {
  const { patterns, scope } = patternsOf(logs, end);
  return formatPatterns(patterns, scope, maxBytes);
}

/** The same patterns as data. Trends are judged up to `end`, or else up to the last line. */
export function patternsAsData(logs: readonly CollectedLog[], end: number | undefined): ListedPattern[] {
  const { patterns, scope } = patternsOf(logs, end);
  return listPatterns(patterns, scope);
}

/** The whole answer, with the heading on top. Every line of a log in it is masked. */
export function formatOverview(logs: readonly CollectedLog[], wish: OverviewWish, frame: OverviewFrame): string {
  const { choice, wantsLines, maxBytes } = wish;
  const { heading, counted, isLabelled, forEarlierLines, forFewerLines, end } = frame;
  const total = (count: (sink: LogOverview) => number): number => sumOf(logs, ({ window }) => count(window.sink));
  const wanted = total((sink) => sink.wantedCount);
  const excluded = total((sink) => sink.excludedCount);
  const notes = [
    ...plainTextNote('filter', choice.filter, wanted),
    ...plainTextNote('exclude', choice.exclude, excluded),
  ];
  const top = [heading, ...notes].join('\n');
  const room = maxBytes - byteLength(top) - RULE_BYTES;
  const labelled = logs.map(({ label, window }) => ({ label, lines: window.sink.lines }));

  if (total((sink) => sink.count) <= mostLinesFor(wish)) {
    const lines = formatLines(labelled, isLabelled);
    const advice = forEarlierLines ? `; ${forEarlierLines}` : '';
    if (byteLength(lines.join('\n')) <= room) return [top, `--- ${counted}${advice} ---`, ...lines].join('\n');
  }

  if (!wantsLines) return [top, `--- ${counted}, as patterns ---`, ...patternLines(logs, end, room)].join('\n');
  const newest = formatLines(someLines(labelled, 'newest', NEWEST_LINES), isLabelled);
  const shownNewest = fitLines(newest.toReversed(), Math.min(NEWEST_LINES_BYTES, room / 4)).reverse();
  return [
    top,
    `--- ${counted}: too many to show, so as patterns. For lines, pass ${forFewerLines} ---`,
    ...patternLines(logs, end, room - byteLength(shownNewest.join('\n'))),
    ...(shownNewest.length > 0 ? ['--- the newest lines ---', ...shownNewest] : []),
  ].join('\n');
}

// The views "logs" and "patterns".
import { byteLength, fitLines, mergePatterns, plural, parseMoment } from '@bowline/kit';
import type { ViewRequest } from '../request.ts';
import { formatAround } from './around.ts';
import { LinesAround, Overview, type Collector } from './collect.ts';
import { formatLines, someLines } from './format-lines.ts';
import { formatPatterns } from './format-patterns.ts';
import { headingOf, sumOf, timesCovered } from './heading.ts';
import { lineChoiceOf, type LineChoice, type LogOptions } from './options.ts';
import { readLogs, type ReadLog } from './read.ts';
import { findSources } from './sources.ts';

const LINES_AROUND = 40;
const MOST_LINES_AROUND = 2000;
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

function plainTextNote(name: string, text: string | undefined, matches: number): string[] {
  if (matches > 0 || !REGULAR_EXPRESSION.test(text?.slice(0, 500) ?? '')) return [];
  return [`${name} is plain text, not a regular expression: only a|b is special, and means either.`];
}

async function read<Sink extends Collector>(
  request: ViewRequest,
  options: LogOptions,
  choice: LineChoice,
  newCollector: (logs: number) => Sink,
): Promise<{ heading: string; logs: ReadLog<Sink>[]; isLabelled: boolean }> {
  const { cluster } = request;
  const { previous } = options;
  const found = await findSources(request, options);
  const { sources } = found;
  const result = await readLogs(cluster, sources, {
    choice,
    previous,
    newCollector: () => newCollector(sources.length),
  });
  const heading = headingOf(found, result, cluster.context.name, previous);
  return { heading, logs: result.logs, isLabelled: sources.length > 1 };
}

async function aroundView(request: ViewRequest, options: LogOptions, around: string): Promise<string> {
  const now = Date.now();
  // Here `tail` says how many lines to show, and not where to begin reading.
  const choice = { ...lineChoiceOf(options, request.filter, now), tail: undefined };
  const each = Math.ceil(Math.min(options.tail ?? LINES_AROUND, MOST_LINES_AROUND) / 2);
  const anchor = parseMoment(around, now) ?? around;
  const { heading, logs } = await read(request, options, choice, () => new LinesAround(choice, anchor, each));
  const lines = formatAround(logs, anchor, each, request.maxBytes - byteLength(heading));
  if (lines !== undefined) return `${heading}\n${lines}`;
  return [heading, ...plainTextNote('around', around, 0), '--- no line holds the text of around ---'].join('\n');
}

/** As "the last 20 lines" or "2 of 500 lines match". */
function countLines(logs: readonly ReadLog<Overview>[], { filter, exclude }: LineChoice): string {
  const total = sumOf(logs, ({ window }) => window.lines);
  const chosen = sumOf(logs, ({ window }) => window.sink.count);
  const lines = `${logs.some(({ cutBy }) => cutBy) ? 'the last ' : ''}${plural(total, 'line')}`;
  if (total === 0) return 'empty';
  if (filter !== undefined) return `${chosen} of ${lines} match`;
  return exclude === undefined ? lines : `${chosen} of ${lines} are not excluded`;
}

function patternLines(logs: readonly ReadLog<Overview>[], end: number | undefined, maxBytes: number): string[] {
  const { first = 0, last = 0 } = timesCovered(logs) ?? {};
  const patterns = mergePatterns(logs.map(({ label, window }) => [label, window.sink.patterns]));
  return formatPatterns(patterns, { logs: logs.length, start: first, end: end ?? last }, maxBytes);
}

async function overview(request: ViewRequest, options: LogOptions, wantsLines: boolean): Promise<string> {
  const now = Date.now();
  const choice = lineChoiceOf(options, request.filter, now);
  const mostLines = wantsLines ? Math.min(Math.ceil(request.maxBytes / BYTES_FOR_A_LINE), MOST_LINES_SHOWN) : 0;
  const { heading, logs, isLabelled } = await read(request, options, choice, (count) => {
    const keptBytes = Math.min(KEPT_BYTES, KEPT_BYTES_OF_ALL / count);
    return new Overview(choice, { mostLines, newestLines: NEWEST_LINES, keptBytes });
  });
  const total = (count: (sink: Overview) => number): number => sumOf(logs, ({ window }) => count(window.sink));
  const wanted = total((sink) => sink.wantedCount);
  const excluded = total((sink) => sink.excludedCount);
  const notes = [
    ...plainTextNote('filter', choice.filter, wanted),
    ...plainTextNote('exclude', choice.exclude, excluded),
  ];
  const top = [heading, ...notes].join('\n');
  const room = request.maxBytes - byteLength(top) - RULE_BYTES;
  const counted = countLines(logs, choice);
  const labelled = logs.map(({ label, window }) => ({ label, lines: window.sink.lines }));

  if (total((sink) => sink.count) <= mostLines) {
    const lines = formatLines(labelled, isLabelled);
    const advice = logs.some(({ cutBy }) => cutBy === 'tail') ? '; raise tail for earlier ones' : '';
    if (byteLength(lines.join('\n')) <= room) return [top, `--- ${counted}${advice} ---`, ...lines].join('\n');
  }

  // A run that has ended is judged up to its end, and one that goes on up to now.
  const end = options.previous ? undefined : Math.min(choice.until ?? now, now);
  if (!wantsLines) return [top, `--- ${counted}, as patterns ---`, ...patternLines(logs, end, room)].join('\n');
  const newest = formatLines(someLines(labelled, 'newest', NEWEST_LINES), isLabelled);
  const shownNewest = fitLines(newest.toReversed(), Math.min(NEWEST_LINES_BYTES, room / 4)).reverse();
  return [
    top,
    `--- ${counted}: too many to show, so as patterns. For lines, pass around, filter, since or tail ---`,
    ...patternLines(logs, end, room - byteLength(shownNewest.join('\n'))),
    ...(shownNewest.length > 0 ? ['--- the newest lines ---', ...shownNewest] : []),
  ].join('\n');
}

/** The lines themselves if they fit, and else their patterns. */
export function logsView(request: ViewRequest, options: LogOptions): Promise<string> {
  return options.around === undefined ? overview(request, options, true) : aroundView(request, options, options.around);
}

export const patternsView = (request: ViewRequest, options: LogOptions): Promise<string> =>
  overview(request, options, false);

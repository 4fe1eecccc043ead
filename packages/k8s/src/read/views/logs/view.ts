// The views "logs" and "patterns".
import {
  byteLength,
  formatOverview,
  lineChoiceOf,
  newLogOverview,
  parseMoment,
  patternsAsData,
  plainTextNote,
  plural,
  sumOf,
  type Collector,
  type LineChoice,
  type LogOverview,
  type ToolResult,
} from '@bowline/kit';
import type { ViewRequest } from '../request.ts';
import { formatAround, LinesAround } from './around.ts';
import { headingOf } from './heading.ts';
import type { LogOptions } from './options.ts';
import { readLogs, type ReadLog } from './read.ts';
import { findSources } from './sources.ts';

const LINES_AROUND = 40;
const MOST_LINES_AROUND = 2000;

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
function countLines(logs: readonly ReadLog<LogOverview>[], { filter, exclude }: LineChoice): string {
  const total = sumOf(logs, ({ window }) => window.lines);
  const chosen = sumOf(logs, ({ window }) => window.sink.count);
  const lines = `${logs.some(({ cutBy }) => cutBy) ? 'the last ' : ''}${plural(total, 'line')}`;
  if (total === 0) return 'empty';
  if (filter !== undefined) return `${chosen} of ${lines} match`;
  return exclude === undefined ? lines : `${chosen} of ${lines} are not excluded`;
}

async function overview(request: ViewRequest, options: LogOptions, wantsLines: boolean): Promise<ToolResult> {
  const now = Date.now();
  const choice = lineChoiceOf(options, request.filter, now);
  const wish = { choice, wantsLines, maxBytes: request.maxBytes };
  const { heading, logs, isLabelled } = await read(request, options, choice, (count) => newLogOverview(wish, count));
  // A run that has ended is judged up to its end, and one that goes on up to now.
  const end = options.previous ? undefined : Math.min(choice.until ?? now, now);
  const text = formatOverview(logs, wish, {
    heading,
    isLabelled,
    counted: countLines(logs, choice),
    forEarlierLines: logs.some(({ cutBy }) => cutBy === 'tail') ? 'raise tail for earlier ones' : undefined,
    forFewerLines: 'around, filter, since or tail',
    end,
  });
  return request.wantsData ? { text, data: { patterns: patternsAsData(logs, end) } } : { text };
}

/** The lines themselves if they fit, and else their patterns. */
export function logsView(request: ViewRequest, options: LogOptions): Promise<string | ToolResult> {
  return options.around === undefined ? overview(request, options, true) : aroundView(request, options, options.around);
}

export const patternsView = (request: ViewRequest, options: LogOptions): Promise<ToolResult> =>
  overview(request, options, false);

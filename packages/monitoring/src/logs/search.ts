// The answer of `logs_search`: stored lines, masked and grouped as those of a live pod are.
import {
  alternativesIn,
  formatOverview,
  formatTime,
  lineChoiceOf,
  listSome,
  LogSplitter,
  LogWindow,
  messageOf,
  newLogOverview,
  plural,
  shorten,
  sumOf,
  visible,
  type CallContext,
  type CollectedLog,
  type OverviewWish,
  type Redactor,
} from '@bowline/kit';
import { formatWarnings } from '@bowline/kit/metrics';
import type { LogFields } from '../config.ts';
import { attemptsFor, explainNoLines, type Attempt, type Subject } from './choose.ts';
import { MOST_PLACES, readAroundMatches, readNewest, withContext, type Newest, type Run } from './read.ts';
import { toMilliseconds, toNanoseconds, type LogStore, type OpenStore, type Source, type TimeSpan } from './store.ts';

const DEFAULT_PERIOD_MS = 3_600_000;
const READING_MS = 25_000;

interface SearchArguments extends Subject {
  filter?: string | undefined;
  exclude?: string | undefined;
  since?: string | undefined;
  until?: string | undefined;
}

/** Names a source by as little as tells it from the others. */
function labeller(sources: readonly Source[], redactor: Redactor): (source: Source) => string {
  const varies = (role: keyof Source): boolean => new Set(sources.map((source) => source[role])).size > 1;
  const namesNamespace = varies('namespace');
  const namesContainer = varies('container');
  return ({ namespace, pod, container, workload }) => {
    const parts = [namesNamespace && namespace, pod ?? workload, namesContainer && container].filter(Boolean);
    return shorten(visible(redactor.redact(parts.join('/') || 'unnamed')).replaceAll('\n', ' '), 160);
  };
}

function collect(run: Run, wish: OverviewWish, runCount: number, redactor: Redactor): CollectedLog['window'] {
  const shown = { since: toMilliseconds(run.from), until: toMilliseconds(run.to), tail: undefined };
  const window = new LogWindow(shown, newLogOverview(wish, runCount));
  const splitter = new LogSplitter({ redactor, isStamped: true, onLines: (lines) => window.add(lines) });
  for (const { time, text } of run.entries) {
    const stamp = new Date(toMilliseconds(time)).toISOString();
    // Each line gets the stamp, or a time at the start of an entry's second line would be taken for one.
    splitter.write(`${stamp} ${text.replace(/\r?\n$/, '').replaceAll('\n', `\n${stamp} `)}\n`);
  }
  splitter.end({ isWhole: true });
  window.end(0);
  return window;
}

async function readFirstWithLines(
  store: OpenStore,
  attempts: Attempt[],
  span: TimeSpan,
): Promise<(Attempt & Newest) | undefined> {
  const deadline = performance.now() + READING_MS;
  for (const attempt of attempts) {
    const newest = await readNewest(store, attempt.choice, span, deadline);
    if (newest.runs.length > 0 || newest.cutAt !== undefined) return { ...attempt, ...newest };
  }
  return undefined;
}

/**
 * Looks for the filter's text in the part of the period that was too large to read. The note is the same whatever the
 * store found, since the store also finds a text within a secret.
 */
async function readEarlier(store: OpenStore, read: Attempt & Newest, span: TimeSpan, filter: string | undefined) {
  if (read.cutAt === undefined) return { runs: [], note: 'No limit was met.' };
  // To the millisecond, or a search up to this time would skip the rest of its second.
  const cut = new Date(toMilliseconds(read.cutAt)).toISOString();
  const unread = `A limit was met: lines before ${cut} were not read. Pass that as until for those, or narrow the search.`;
  const holding = alternativesIn(filter);
  if (holding.length === 0) return { runs: [], note: unread };
  try {
    const runs = await readAroundMatches(store, read.choice, { from: span.from, to: read.cutAt - 1_000_000n }, holding);
    const searched = `before ${cut} the store was searched for the filter, and only its ${MOST_PLACES} newest places were read`;
    return { runs, note: `A limit was met: ${searched}. Counts may be too low. Pass that time as until for more.` };
  } catch (error) {
    return { runs: [], note: `${unread} The store could not search them for the filter: ${messageOf(error)}` };
  }
}

export async function searchLogs(
  logStore: LogStore,
  fields: LogFields,
  args: SearchArguments,
  { signal, redactor, maxBytes }: CallContext,
): Promise<string> {
  const now = Date.now();
  const choice = lineChoiceOf(args, args.filter, now);
  const end = Math.min(choice.until ?? now, now);
  const start = Math.max(choice.since ?? end - DEFAULT_PERIOD_MS, 0);
  const span = { from: toNanoseconds(start), to: toNanoseconds(end + 1) - 1n };
  const needed = (['namespace', 'workload'] as const).filter((role) => args[role] !== undefined);
  const store = await logStore.open(needed, withContext(span), signal);

  const all = store.labelOfAll ? `everything with the label ${store.labelOfAll}` : 'everything';
  const subject = needed.map((role) => `${role} ${args[role]}`).join(', ') || all;
  const title = `${shorten(subject, 600)} in ${logStore.product}, from ${formatTime(start)} to ${formatTime(end)}`;
  const read = await readFirstWithLines(store, attemptsFor(args, store, fields), span);
  if (!read) {
    const reason = await explainNoLines(store, args, span, redactor);
    return [`No lines of ${title}.`, reason, ...formatWarnings([...store.warnings], redactor)].join('\n');
  }

  const earlier = await readEarlier(store, read, span, args.filter);
  const runs = [...read.runs, ...earlier.runs];
  const wish = { choice, wantsLines: true, maxBytes };
  const windows = runs.map((run) => ({ source: run.source, window: collect(run, wish, runs.length, redactor) }));
  // An earlier run with no line to show must leave no trace: its match may lie within a secret.
  const kept = windows.filter(({ window }, index) => index < read.runs.length || window.sink.count > 0);
  const labelOf = labeller(
    kept.map(({ source }) => source),
    redactor,
  );
  const logs = kept.map(({ source, window }) => ({ label: labelOf(source), window }));

  const labels = [...new Set(logs.map(({ label }) => label))];
  const lines = plural(
    sumOf(logs.slice(0, read.runs.length), ({ window }) => window.lines),
    'line',
  );
  const heading = [
    `Logs of ${title}: ${listSome(labels, 5)}.`,
    ...(read.note ? [read.note] : []),
    `Read ${read.cutAt === undefined ? '' : 'the newest '}${lines}. ${earlier.note}`,
    ...formatWarnings([...store.warnings], redactor),
  ].join('\n');
  const chosen = sumOf(logs, ({ window }) => window.sink.count);
  let counted = lines;
  if (choice.exclude !== undefined) counted = `${plural(chosen, 'line')} not excluded`;
  if (choice.filter !== undefined) counted = plural(chosen, 'line matches', 'lines match');
  const forFewerLines = 'filter, exclude, since or until';
  return formatOverview(logs, wish, { heading, counted, isLabelled: true, forFewerLines, end });
}

// The lines above a log: whose it is, how much was read, and what was not.
import {
  formatBytes,
  formatTime,
  listSome,
  plural,
  shorten,
  sumOf,
  timeRange,
  timesCovered,
  type Collector,
} from '@bowline/kit';
import { containersOf, statusOf } from '../../../objects/workloads/pods.ts';
import { titleOfSource, type ReadLog, type ReadLogs } from './read.ts';
import { failingContainers, MOST_PODS, type LogSources } from './sources.ts';

const MOST_NAMED = 3;

type Log = ReadLog<Collector>;

const labelsOf = (logs: readonly { label: string }[]): string =>
  listSome(
    logs.map(({ label }) => label),
    MOST_NAMED,
  );

function stateOf({ pod, container, state }: Log): string {
  const restarts = statusOf(pod, container)?.restartCount;
  return restarts ? `${state}, ${plural(restarts, 'restart')}` : state;
}

function hasRestarted({ pod, container }: Log): boolean {
  const status = statusOf(pod, container);
  return Boolean(status?.restartCount && status.state?.running);
}

function aboutOne(log: Log, context: string, previous: boolean | undefined): string[] {
  const run = previous && !log.isLatestInstead ? 'the previous run of ' : '';
  const lines = [`Log of ${run}${titleOfSource(log)} (context ${context}): ${stateOf(log)}.`];
  if (log.isLatestInstead) lines.push("The node no longer has the previous run's log. This is the latest run's.");
  if (hasRestarted(log) && !previous) lines.push('Pass previous: true for the run that ended.');
  const siblings = containersOf(log.pod).flatMap(({ name }) => (name === log.container ? [] : name));
  if (siblings.length > 0) lines.push(`Other containers: ${listSome(siblings)}.`);
  return lines;
}

function aboutSeveral(title: string, logs: readonly Log[], context: string, previous: boolean | undefined): string[] {
  const pods = new Set(logs.map(({ pod }) => pod)).size;
  const counts = `${plural(logs.length, 'container')} in ${plural(pods, 'pod')}`;
  const lines = [`Logs of ${previous ? 'the previous runs of ' : ''}${title} (context ${context}): ${counts}.`];
  const failing = logs.filter(({ pod, container }) => failingContainers(pod).some(({ name }) => name === container));
  const states = failing.map((log) => `${log.label} (${shorten(stateOf(log), 120)})`);
  if (failing.length > 0) lines.push(`Failing: ${listSome(states, MOST_NAMED)}.`);
  const replaced = logs.filter(({ isLatestInstead }) => isLatestInstead);
  if (replaced.length > 0)
    lines.push(`The node no longer has the previous run's log of ${labelsOf(replaced)}. The latest run's was read.`);
  const restarted = previous ? [] : logs.filter(hasRestarted);
  if (restarted.length > 0) lines.push(`Pass previous: true for the runs that ended in ${labelsOf(restarted)}.`);
  return lines;
}

function notRead({ withoutLog, beyondLimit }: LogSources, { failures }: ReadLogs<Collector>): string[] {
  const lines: string[] = [];
  if (beyondLimit.length > 0)
    lines.push(
      `Not read: ${listSome(beyondLimit, MOST_NAMED)}. An answer reads ${MOST_PODS} pods, the least healthy first. Name a pod, or narrow with a selector.`,
    );
  if (withoutLog.length > 0) lines.push(`No such log yet in ${listSome(withoutLog, MOST_NAMED)}.`);
  const [first] = failures;
  if (first) lines.push(`Not read: ${labelsOf(failures)}. ${shorten(first.reason, 400)}`);
  return lines;
}

function amountRead({ logs, bytesForEach }: ReadLogs<Collector>, isAnyLeftOut: boolean): string {
  const lines = sumOf(logs, ({ window }) => window.lines);
  const bytes = sumOf(logs, (log) => log.bytes);
  const times = timesCovered(logs);
  const range = times ? `, ${timeRange(formatTime(times.first), formatTime(times.last))}` : '';

  const limits: string[] = [];
  const tooLarge = logs.filter(({ cutBy, missesEnd }) => cutBy === 'bytes' && !missesEnd);
  const unfinished = logs.filter(({ missesEnd }) => missesEnd);
  const limit = `The limit of ${formatBytes(bytesForEach)} a log left out`;
  if (logs.some(({ cutBy }) => cutBy === 'tail')) limits.push('Earlier lines were left out by tail.');
  if (tooLarge.length > 0) limits.push(`${limit} the earlier lines of ${labelsOf(tooLarge)}: pass until for those.`);
  if (unfinished.length > 0) limits.push(`${limit} earlier lines and the newest of ${labelsOf(unfinished)}.`);
  if (limits.length === 0 && !isAnyLeftOut) limits.push('No limit was met.');
  return [`Read ${plural(lines, 'line')} (${formatBytes(bytes)} fetched)${range}.`, ...limits].join(' ');
}

export function headingOf(
  found: LogSources,
  read: ReadLogs<Collector>,
  context: string,
  previous: boolean | undefined,
): string {
  const { logs, failures } = read;
  const only = found.sources.length === 1 ? logs[0] : undefined;
  const about = only ? aboutOne(only, context, previous) : aboutSeveral(found.title ?? '', logs, context, previous);
  const caveats = [...new Set(logs.flatMap((log) => log.caveats))];
  const notes = caveats.slice(0, MOST_NAMED).map((caveat) => `Note: ${caveat}.`);
  if (caveats.length > MOST_NAMED) notes.push(`Note: masking is as uncertain in further pods.`);
  const isAnyLeftOut = failures.length + found.beyondLimit.length > 0;
  return [...about, ...notes, ...notRead(found, read), amountRead(read, isAnyLeftOut)].join('\n');
}

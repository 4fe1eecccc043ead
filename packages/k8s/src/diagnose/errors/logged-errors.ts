// The errors in the logs of a workload's pods.
import { formatEntry, formatTime, groupBy, type LogPattern, plural } from '@bowline/kit';
import type { Container } from 'kubernetes-types/core/v1.d.ts';
import type { Pod } from '../../objects/kinds.ts';
import { runningContainersOf } from '../../objects/workloads/ready.ts';
import type { Snapshot } from '../snapshot.ts';
import type { ReadLog } from '../sources/source.ts';
import { isRoutine } from './routine.ts';
import { failureKindsIn, type FailureKind } from './failure-kinds.ts';
import { courseOf, showsRecovery, type Course } from './ongoing.ts';

/** An error that ended at most this many lines before the next began belongs to the same trouble. */
const MOST_LINES_BETWEEN = 10;

/** One pattern of errors or warnings, as the pod that logged it first has it. Its texts are masked. */
export interface LoggedError {
  pod: Pod;
  container: Container;
  pattern: LogPattern;
  log: ReadLog;
  course: Course;
  /** All the pods that were read and log it, and how often they do together. */
  pods: Pod[];
  count: number;
}

export function errorsIn(log: ReadLog, pod: Pod, container: Container): LoggedError[] {
  const patterns = log.patterns.filter(({ level }) => level !== 'info');
  return patterns.map((pattern) => {
    const course = courseOf(pattern, log, log.readAt);
    return { pod, container, pattern, log, course, pods: [pod], count: pattern.count };
  });
}

/** The latest entry as it is shown: its first line, and its root cause. */
export const lineOf = ({ pattern }: LoggedError): string => formatEntry(pattern.last);

/** All that the latest entry says, without the frames of its stack trace. */
export const textOf = (error: LoggedError): string => [lineOf(error), ...error.pattern.last.exceptions].join(' ');

export const kindsOf = (error: LoggedError): Set<FailureKind> => failureKindsIn(textOf(error));

const COURSES: readonly Course[] = ['ongoing', 'unanswered', 'stopped'];

function byStart({ pattern: a }: LoggedError, { pattern: b }: LoggedError): number {
  return (a.first.time ?? 0) - (b.first.time ?? 0) || a.first.line - b.first.line;
}

/** An error has not stopped while it goes on in any replica. */
function mergeReplicas(alike: readonly LoggedError[]): LoggedError[] {
  const course = COURSES.find((candidate) => alike.some((error) => error.course === candidate));
  const current = alike.filter((error) => error.course === course);
  const [first] = current.toSorted(byStart);
  const count = current.reduce((sum, error) => sum + error.count, 0);
  return first ? [{ ...first, pods: current.map(({ pod }) => pod), count }] : [];
}

/** Reads the logs. The errors and warnings come in the order in which they began. */
export function errorsOf(pods: readonly Pod[], lines: number, snapshot: Snapshot): LoggedError[] {
  const errors = pods.flatMap((pod) =>
    runningContainersOf(pod).flatMap((container) => {
      const log = snapshot.recentLog(pod, container.name, lines);
      return log ? errorsIn(log, pod, container) : [];
    }),
  );
  const alike = groupBy(errors, ({ container, pattern }) => `${container.name} ${pattern.key}`);
  return [...alike.values()].flatMap(mergeReplicas).sort(byStart);
}

/** It reads the entry's text, which has to be masked first, so ask it last. */
export const isError = (error: LoggedError): boolean => error.pattern.level === 'error' && !isRoutine(lineOf(error));

/**
 * The errors of the trouble that is going on, in order: those that repeat, and before them those that led straight
 * up to the first. Empty if none is going on.
 */
export function currentTrouble(all: readonly LoggedError[]): LoggedError[] {
  const trouble = all.filter((error) => error.course === 'ongoing' && isError(error));
  for (const earlier of all.toReversed()) {
    const [first] = trouble;
    if (!first || earlier.log !== first.log || trouble.includes(earlier)) continue;
    const linesBetween = first.pattern.first.line - earlier.pattern.last.line;
    const leadsUpToIt = byStart(earlier, first) < 0 && Math.abs(linesBetween) <= MOST_LINES_BETWEEN;
    if (leadsUpToIt && isError(earlier) && !showsRecovery(earlier.pattern, earlier.log)) trouble.unshift(earlier);
  }
  return trouble;
}

/** "12 times since 2025-01-31T09:00:00Z" */
export function formatExtent(error: LoggedError): string {
  const {
    pattern: { first },
    count,
  } = error;
  const when = first.time === undefined ? '' : ` ${count > 1 ? 'since' : 'at'} ${formatTime(first.time)}`;
  return `${count === 1 ? 'once' : plural(count, 'time')}${when}${inContainer(error)}`;
}

/** " in container proxy", if the pod has more than one. */
function inContainer({ pod, container }: LoggedError): string {
  return runningContainersOf(pod).length > 1 ? ` in container ${container.name}` : '';
}

/** Whether it is among a log's last words. A program that dies often says a little more after its error. */
export function isAtEnd({ pattern, log, course }: LoggedError): boolean {
  return course !== 'stopped' || (log.lines - pattern.last.line <= MOST_LINES_BETWEEN && !showsRecovery(pattern, log));
}

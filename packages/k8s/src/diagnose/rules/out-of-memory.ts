import { ageOf, formatDuration } from '@bowline/kit';
import { formatMemory, formatSize, parseQuantity } from '../../objects/quantity.ts';
import { podLevelResourcesOf } from '../../objects/workloads/requests.ts';
import type { Cause, Fix } from '../finding.ts';
import { limitFix } from '../fixes.ts';
import { badEndOf, isUpAfterOneEnd, lastEndOf, restartsOf, type PodContainer } from '../facts/containers.ts';
import { allRunsOf, formatGrowth, killedCourseOf, limitFor, memoryHistoryOf, memorySeries } from '../facts/memory.ts';
import { lastRolloutOf } from '../facts/rollouts.ts';
import { HOUR, type Snapshot } from '../snapshot.ts';
import type { MemoryHistory } from '../sources/metrics-data.ts';

/** Doubles the limit, unless the data say how much is `needed`. */
function raisingFix(
  container: PodContainer,
  limit: number,
  needed: number | undefined,
  snapshot: Snapshot,
): Fix | undefined {
  // If a rollout is to blame, a rollback is the surer fix. A limit under 4Mi has the wrong unit, so doubling won't help.
  if (limit < 2 ** 22 || lastRolloutOf(container.pod, snapshot)?.isToBlame) return undefined;
  const whose = container.spec.resources?.limits?.memory === undefined ? "the pod's" : 'the';
  const summary = needed === undefined ? `Double ${whose} limit` : `Raise ${whose} limit to fit its use`;
  return limitFix(summary, container, 'memory', () => formatMemory(needed ?? 2 * limit), snapshot);
}

interface Verdict {
  /** Ends the cause's sentence. */
  verdict?: string;
  evidence?: string;
  /** A limit that the data call for. */
  needed?: number;
  /** For a leak, which no limit mends. */
  next?: string;
}

/** Tells a leak from a limit that is too low. */
function judgeHistory(container: PodContainer, history: MemoryHistory, limit: number): Verdict {
  const course = killedCourseOf(container, history, limit);
  if (course?.shape === 'leak') {
    const gain = formatDuration(limit / course.growth.perMs);
    return {
      verdict: 'it looks like a leak',
      evidence: `Before the kill its memory grew steadily ${formatGrowth(course.growth)}.`,
      next: `Find what it holds on to. Twice the limit would put the next kill off by only about ${gain}.`,
    };
  }
  const { peak = 0 } = history;
  if (peak > 1.05 * limit) {
    const evidence = `Under a higher limit, this container used up to ${formatSize(peak)} in the last day.`;
    return { verdict: 'the limit is too low', evidence, needed: limitFor(peak) };
  }
  if (!course) return {};
  if ('growth' in course) {
    const evidence = `Before the kill its memory grew steadily ${formatGrowth(course.growth)}.`;
    return { verdict: 'it is a quick leak, or a start-up that needs more', evidence };
  }
  const evidence = `Before the kill its memory stayed at about ${formatSize(course.level)} for ${formatDuration(course.ms)}.`;
  if (course.shape === 'burst') return { verdict: 'no leak shows, so it was a burst', evidence };
  return {
    verdict: 'the limit is too low, and no leak shows',
    evidence,
    // The samples miss the moment of the kill, at which it wanted the whole limit and more.
    needed: limitFor(Math.max(peak, limit)),
  };
}

export function outOfMemory(container: PodContainer, snapshot: Snapshot): Cause | undefined {
  const { pod, spec, status, title } = container;
  const ended = lastEndOf(status);
  if (ended?.reason !== 'OOMKilled' && !ended?.message?.includes('OOM-killed')) return undefined;
  // A leak takes hours to come back, so a kill counts for a while after the restart.
  const hasRecovered = !badEndOf(container, snapshot);
  if (hasRecovered && !(status.ready && snapshot.isRecent(ended.finishedAt, HOUR))) return undefined;

  const limit = spec.resources?.limits?.memory;
  const podLimit = podLevelResourcesOf(pod.spec).limits?.memory;
  const when = hasRecovered ? ` ${ageOf(ended.finishedAt, snapshot.now)} ago` : '';
  let why = 'with no memory limit, so its node ran short';
  if (podLimit) why = `at its pod's memory limit of ${podLimit}`;
  if (limit) why = `at its memory limit of ${limit}${podLimit ? `, or its pod's of ${podLimit}` : ''}`;

  const bytes = parseQuantity(limit ?? podLimit);
  // One container's history does not tell what filled a limit that it shares.
  const history = limit === undefined ? undefined : memoryHistoryOf(container, snapshot);
  const { verdict, evidence, needed, next } = history ? judgeHistory(container, history, bytes) : {};
  const usualNext =
    bytes > 0 ? 'Raise the limit, or find what uses the memory.' : 'Set a memory request that matches its use.';
  return {
    rule: 'out-of-memory',
    detail: spec.name,
    severity: hasRecovered || isUpAfterOneEnd(status) ? 'warning' : undefined,
    cause: `${title} was OOMKilled${when} ${why}${restartsOf(status)}${verdict ? `: ${verdict}` : ''}`,
    evidence: [evidence],
    series: history && memorySeries(allRunsOf(container, history), bytes),
    mayBeRollout: !hasRecovered,
    fix: next ? undefined : raisingFix(container, bytes, needed, snapshot),
    next: next ?? usualNext,
  };
}

// What a container's history of memory says: of its present run, and of the runs that were killed.
import { formatDuration, type FindingSeries } from '@bowline/kit';
import { mayBeCgroupOf } from '../../cluster/metrics/queries.ts';
import { conditionOf } from '../../objects/object.ts';
import { formatSize } from '../../objects/quantity.ts';
import { startOf } from '../../objects/workloads/ready.ts';
import type { Snapshot } from '../snapshot.ts';
import type { MemoryHistory, Points } from '../sources/metrics-data.ts';
import type { PodContainer } from './containers.ts';
import { between, growthOf, lengthOf, quantile, seriesToDraw, type Growth } from './growth.ts';

const MINUTE_MS = 60_000;
/** Growth from the start to the limit in less time may be a start-up that needs more. */
const SHORTEST_LEAK_MS = 10 * MINUTE_MS;
/** A probe that passes sooner has not waited for a start-up. */
const SHORTEST_START_UP_MS = 15_000;

/** How the runs that were killed went. */
export type KilledCourse =
  | { shape: 'leak' | 'quick growth'; growth: Growth }
  | { shape: 'level near the limit' | 'burst'; level: number; ms: number };

export function memoryHistoryOf({ pod, spec }: PodContainer, snapshot: Snapshot): MemoryHistory | undefined {
  const { namespace, name } = pod.metadata;
  return snapshot.metrics?.memory.find(
    (one) => one.namespace === namespace && one.pod === name && one.container === spec.name,
  );
}

function ownRuns({ pod }: PodContainer, { runs }: MemoryHistory): [string, Points][] {
  return [...runs].filter(([cgroup]) => mayBeCgroupOf(pod, cgroup));
}

/** All the runs of this pod's container, one after the other. */
export function allRunsOf(container: PodContainer, history: MemoryHistory): Points {
  const pairs = ownRuns(container, history).flatMap(([, { times, values }]) =>
    times.map((time, index) => ({ time, value: values[index] ?? 0 })),
  );
  pairs.sort((a, b) => a.time - b.time);
  return { times: pairs.map(({ time }) => time), values: pairs.map(({ value }) => value) };
}

export function presentRunOf(container: PodContainer, history: MemoryHistory): Points {
  const { pod, spec, status } = container;
  const id = status.containerID?.replace(/^.*\//, '');
  const runs = [...history.runs].filter(
    ([cgroup]) => status.restartCount === 0 || !cgroup || (id && cgroup.includes(id)),
  );
  const points = allRunsOf(container, { ...history, runs: new Map(runs) });
  return status.restartCount === 0 ? points : between(points, startOf(pod, spec));
}

/** Leaves out what a container took while its probe kept its pod from being Ready. */
export function withoutStartUp({ pod, spec }: PodContainer, run: Points): Points {
  const ready = conditionOf(pod, 'Ready');
  const readyAt = Date.parse(ready?.lastTransitionTime ?? '');
  const hasProbe = (spec.readinessProbe ?? spec.startupProbe) !== undefined;
  const hadStartUp = hasProbe && ready?.status === 'True' && readyAt - startOf(pod, spec) >= SHORTEST_START_UP_MS;
  return hadStartUp ? between(run, readyAt) : run;
}

/** Where Prometheus drops the cgroup, a restart shows only as a fall. */
function splitAtFalls({ times, values }: Points): Points[] {
  const starts = [...values.keys()].filter(
    (index) => index === 0 || (values[index] ?? 0) < 0.6 * (values[index - 1] ?? 0),
  );
  return starts.map((start, index) => {
    const end = starts[index + 1];
    return { times: times.slice(start, end), values: values.slice(start, end) };
  });
}

/** A container may hang on at its limit for a while, as the kernel takes back its cached files. */
function withoutLastStand(run: Points): Points {
  const top = quantile(run, 1);
  const reachedAt = run.times[run.values.findIndex((value) => value >= 0.98 * top)] ?? 0;
  const isShort = (run.times.at(-1) ?? 0) - reachedAt <= 0.15 * lengthOf(run);
  return isShort ? between(run, 0, reachedAt) : run;
}

/** Undefined if no run lasted long enough to be measured. */
export function killedCourseOf(
  container: PodContainer,
  history: MemoryHistory,
  limit: number,
): KilledCourse | undefined {
  const runs = ownRuns(container, history).flatMap(([cgroup, points]) => (cgroup ? [points] : splitAtFalls(points)));
  const presentStart = startOf(container.pod, container.spec) || Infinity;
  const ended = runs.filter(({ times }) => (times[0] ?? 0) < presentStart).sort((a, b) => lengthOf(b) - lengthOf(a));
  for (const run of ended) {
    const growth = growthOf(withoutLastStand(run));
    if (!growth || growth.to < 0.7 * limit || growth.to - growth.from < 0.15 * limit) continue;
    return { shape: growth.ms >= SHORTEST_LEAK_MS ? 'leak' : 'quick growth', growth };
  }

  const [longest] = ended;
  if (!longest || lengthOf(longest) < MINUTE_MS) return undefined;
  const ms = lengthOf(longest) / 2;
  const secondHalf = between(longest, (longest.times.at(-1) ?? 0) - ms);
  const level = quantile(secondHalf, 0.5);
  const early = quantile(between(secondHalf, 0, (secondHalf.times[0] ?? 0) + ms / 4), 0.5);
  const late = quantile(between(secondHalf, (secondHalf.times.at(-1) ?? 0) - ms / 4), 0.25);
  // Growth that is not steady is no proof of a leak, and none against one.
  if (late - early > 0.08 * limit) return undefined;
  return { shape: level >= 0.75 * limit ? 'level near the limit' : 'burst', level, ms };
}

/** "from 40Mi to 210Mi in 2h, lately by 85Mi an hour" */
export function formatGrowth({ from, to, ms, perMs }: Growth): string {
  const pace =
    ms < 30 * MINUTE_MS ? `${formatSize(perMs * MINUTE_MS)} a minute` : `${formatSize(perMs * 60 * MINUTE_MS)} an hour`;
  return `from ${formatSize(from)} to ${formatSize(to)} in ${formatDuration(ms)}, lately by ${pace}`;
}

export function memorySeries(points: Points, limit: number): FindingSeries | undefined {
  return seriesToDraw(points, { name: 'memory', unit: 'bytes', limit });
}

/** A round limit at which this much is 70% of it. */
export function limitFor(bytes: number): number {
  const wanted = bytes / 0.7;
  const step = 2 ** Math.max(Math.floor(Math.log2(wanted)) - 3, 20);
  return Math.ceil(wanted / step) * step;
}

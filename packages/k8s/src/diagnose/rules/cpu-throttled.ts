import { mayBeCgroupOf } from '../../cluster/metrics/queries.ts';
import { JOBS } from '../../objects/kinds.ts';
import { controllerOf } from '../../objects/object.ts';
import { formatCpu, formatShare, parseQuantity } from '../../objects/quantity.ts';
import { podLevelResourcesOf } from '../../objects/workloads/requests.ts';
import type { PodContainer } from '../facts/containers.ts';
import { seriesToDraw } from '../facts/growth.ts';
import type { Cause, Hint } from '../finding.ts';
import { limitFix } from '../fixes.ts';
import type { Snapshot } from '../snapshot.ts';
import type { Throttling } from '../sources/metrics-data.ts';

const HEAVY = 0.5;

export function cpuThrottled(
  container: PodContainer,
  { cgroup, share, history }: Throttling,
  snapshot: Snapshot,
): Cause | Hint | undefined {
  const { pod, spec, title } = container;
  const limit = spec.resources?.limits?.cpu ?? podLevelResourcesOf(pod.spec).limits?.cpu;
  if (limit === undefined || !mayBeCgroupOf(pod, cgroup)) return undefined;
  const cause = `${title} is throttled in ${formatShare(share)} of its CPU periods over the last 5m, at its limit of ${limit}`;
  // A batch job takes all the CPU that it is given, and nobody waits for its answers.
  if (share < HEAVY || controllerOf(pod)?.kind === JOBS.kind) return { hint: cause };
  return {
    rule: 'cpu-throttled',
    detail: spec.name,
    severity: 'warning',
    cause,
    series: seriesToDraw(history, { name: 'throttled', unit: 'share' }),
    mayBeRollout: true,
    // The limit hides how much it would use, so the data cannot size this.
    fix: limitFix('Double the CPU limit', container, 'cpu', (cores) => formatCpu(2 * cores), snapshot),
    next: `Raise the CPU limit, for example to ${formatCpu(2 * parseQuantity(limit))}, or add replicas.`,
  };
}

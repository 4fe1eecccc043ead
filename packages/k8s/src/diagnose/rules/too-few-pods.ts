import type { ReplicationController } from 'kubernetes-types/core/v1.d.ts';
import { ageOf } from '@bowline/kit';
import type { Job } from '../../objects/kinds.ts';
import { conditionOf, type Stored } from '../../objects/object.ts';
import { countsOf } from '../../relations/owners.ts';
import { isWorkload, rolloutOf, type Workload } from '../../objects/workloads/rollout.ts';
import type { Cause } from '../finding.ts';
import { makesNoPods } from '../facts/refusals.ts';
import { MINUTE, type Snapshot } from '../snapshot.ts';

const NO_POD_AT_FAULT =
  'No pod is at fault: see whether the API server accepts its pods, and whether the controller manager runs.';

/** For a workload whose pods give no reason, or could not be read. */
export function tooFewPods(workload: Workload | Stored<ReplicationController>, snapshot: Snapshot): Cause | undefined {
  const { wanted, ready } = countsOf(workload);
  if (wanted === 0 || ready >= wanted || !workload.status) return undefined;
  const available = conditionOf(workload, 'Available');
  const since = available?.lastTransitionTime ?? workload.metadata.creationTimestamp;
  // A workload with too few pods may only be scaling up, so its condition Available decides where it has one.
  const isShort = available
    ? available.status === 'False'
    : ready === 0 || makesNoPods(workload) || !snapshot.suspects();
  if (!isShort || !snapshot.hasLasted(since, 5 * MINUTE)) return undefined;
  return {
    rule: 'too-few-pods',
    cause: `has ${ready} of ${wanted} pods ready`,
    evidence: [isWorkload(workload) ? rolloutOf(workload).detail : undefined],
    mayBeRollout: true,
    next: snapshot.suspects() ? NO_POD_AT_FAULT : 'Look at its pods.',
  };
}

export function jobWithoutPods(job: Job, snapshot: Snapshot): Cause | undefined {
  const since = job.status?.startTime;
  if (!makesNoPods(job) || job.spec?.parallelism === 0 || !snapshot.hasLasted(since, 5 * MINUTE)) return undefined;
  const cause = `Job ${job.metadata.name} has made no pod in ${ageOf(since, snapshot.now)}`;
  return { rule: 'too-few-pods', severity: 'error', cause, next: NO_POD_AT_FAULT };
}

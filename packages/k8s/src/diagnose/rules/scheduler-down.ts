import { ageOf } from '@bowline/kit';
import { LEASES, type Pod } from '../../objects/kinds.ts';
import { conditionOf } from '../../objects/object.ts';
import { workloadOf } from '../../relations/owners.ts';
import type { Cause } from '../finding.ts';
import { templateFix } from '../fixes.ts';
import { isMisspelling } from '../similar-names.ts';
import { MINUTE, type Snapshot } from '../snapshot.ts';

const DEFAULT_SCHEDULER = 'default-scheduler';
/** A scheduler that runs looks at a pod within a second, unless it has a long queue. */
const GRACE_SECONDS = { expired: 5, unknown: 15, held: 5 * MINUTE };

/** A scheduler that looks at a pod gives it either a node or the condition PodScheduled. */
function isUnseen(pod: Pod): boolean {
  const { nodeName, schedulingGates, resourceClaims } = pod.spec ?? {};
  const isHeldBack = Boolean(schedulingGates?.length) || Boolean(resourceClaims?.length);
  return pod.status?.phase === 'Pending' && !nodeName && !isHeldBack && !conditionOf(pod, 'PodScheduled');
}

/** The leading instance of a scheduler renews a Lease every few seconds. One without leader election has none. */
function leaseOf(scheduler: string, snapshot: Snapshot): { state: keyof typeof GRACE_SECONDS; evidence?: string } {
  const name = scheduler === DEFAULT_SCHEDULER ? 'kube-scheduler' : scheduler;
  const {
    renewTime,
    holderIdentity,
    leaseDurationSeconds = 15,
  } = snapshot.find(LEASES, 'kube-system', name)?.spec ?? {};
  if (!renewTime) return { state: 'unknown' };
  const holder = holderIdentity ? ` by ${holderIdentity}` : '';
  return {
    state: snapshot.hasLasted(renewTime, 2 * leaseDurationSeconds) ? 'expired' : 'held',
    evidence: `Lease kube-system/${name} was last renewed ${ageOf(renewTime, snapshot.now)} ago${holder}`,
  };
}

function misspeltScheduler(pod: Pod, scheduler: string, snapshot: Snapshot): Cause {
  const isInTemplate = workloadOf(pod, snapshot)?.spec?.template.spec?.schedulerName === scheduler;
  const change = { schedulerName: DEFAULT_SCHEDULER };
  return {
    rule: 'scheduler-down',
    detail: scheduler,
    cause: `no scheduler has looked at it: its schedulerName is ${scheduler}, and the built-in one is ${DEFAULT_SCHEDULER}`,
    mayBeRollout: true,
    fix: isInTemplate ? templateFix(`Use ${DEFAULT_SCHEDULER}`, pod, change, snapshot) : undefined,
    next: 'Correct schedulerName.',
  };
}

export function schedulerDown(pod: Pod, snapshot: Snapshot): Cause | undefined {
  const since = pod.metadata.creationTimestamp;
  if (!isUnseen(pod) || !snapshot.hasLasted(since, GRACE_SECONDS.expired)) return undefined;
  const scheduler = pod.spec?.schedulerName ?? DEFAULT_SCHEDULER;
  // The program is called kube-scheduler, but it answers only to the default name.
  if (scheduler === 'kube-scheduler' || isMisspelling(scheduler, DEFAULT_SCHEDULER))
    return misspeltScheduler(pod, scheduler, snapshot);

  const lease = leaseOf(scheduler, snapshot);
  if (!snapshot.hasLasted(since, GRACE_SECONDS[lease.state])) return undefined;
  const isDefault = scheduler === DEFAULT_SCHEDULER;
  const verdicts = {
    expired: 'is down',
    held: 'runs, but is stuck or far behind',
    unknown: isDefault ? 'seems to be down' : 'that its schedulerName asks for is down, or does not exist',
  };
  return {
    rule: 'scheduler-down',
    isShared: true,
    detail: scheduler,
    cause: `no scheduler has looked at it in ${ageOf(since, snapshot.now)}: the scheduler ${scheduler} ${verdicts[lease.state]}`,
    evidence: [lease.evidence],
    mayBeRollout: !isDefault,
    next: isDefault
      ? 'Look at kube-scheduler on the control plane.'
      : `Start that scheduler, or set schedulerName to ${DEFAULT_SCHEDULER}.`,
  };
}

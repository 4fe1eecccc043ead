import { ageOf, listSome } from '@bowline/kit';
import type { Volume } from 'kubernetes-types/core/v1.d.ts';
import type { Event, Pod } from '../../objects/kinds.ts';
import { countOf } from '../../cluster/events/merge.ts';
import { conditionOf } from '../../objects/object.ts';
import type { Cause } from '../finding.ts';
import { podContainers } from '../facts/containers.ts';
import { MINUTE, type Snapshot } from '../snapshot.ts';

const STAGES: Readonly<Record<string, string>> = {
  FailedMount: 'a volume cannot be mounted',
  FailedAttachVolume: 'a volume cannot be attached',
  FailedCreatePodSandBox: 'its sandbox or network cannot be set up',
};

/** With no warning, a large image or a migration may take minutes. A warning that keeps coming needs no more time. */
function graceSecondsAfter(warning: Event | undefined): number {
  if (!warning) return 10 * MINUTE;
  return countOf(warning) >= 5 ? 0 : 2 * MINUTE;
}

/** Nothing for a volume that the kubelet makes by itself. */
function describeFallibleVolume({ name, hostPath, persistentVolumeClaim, nfs, csi }: Volume): string[] {
  if (hostPath) return [`${name} (hostPath ${hostPath.path})`];
  if (persistentVolumeClaim) return [`${name} (claim ${persistentVolumeClaim.claimName})`];
  if (nfs) return [`${name} (NFS server ${nfs.server})`];
  return csi ? [`${name} (driver ${csi.driver})`] : [];
}

/** A pod that is not ready, and that no other rule explains. */
export function podStuck(pod: Pod, snapshot: Snapshot): Cause | undefined {
  const { spec, status, metadata } = pod;
  const ready = conditionOf(pod, 'Ready');
  if (!status?.phase || status.phase === 'Failed' || ready?.status === 'True' || spec?.schedulingGates?.length)
    return undefined;
  const since = ready?.lastTransitionTime ?? metadata.creationTimestamp;
  const containers = podContainers(pod);
  const hasBegun = containers.some((container) => container.status.state?.running);
  const warning = hasBegun ? undefined : snapshot.warningsAbout(pod).find(({ reason = '' }) => reason in STAGES);
  if (!snapshot.hasLasted(since, graceSecondsAfter(warning))) return undefined;

  const stuck = (why: string, next: string): Cause => ({
    rule: 'pod-stuck',
    cause: `not ready for ${ageOf(since, snapshot.now)}: ${why}`,
    evidence: [warning?.message],
    mayBeRollout: true,
    next,
  });
  if (warning) return stuck(STAGES[warning.reason ?? ''] ?? '', `Look at that on node ${spec?.nodeName}.`);
  if (!spec?.nodeName)
    return stuck(`the scheduler ${spec?.schedulerName} has not placed it`, 'See whether that scheduler runs.');
  const init = containers.find(({ role, status: { state } }) => role === 'init container' && state?.running);
  if (init)
    return {
      ...stuck(`${init.title} has not finished`, 'See what it waits for.'),
      log: { container: init.spec.name, isOfEndedRun: false },
    };
  const gates = (spec.readinessGates ?? []).map(({ conditionType }) => conditionType);
  const closed = gates.filter((type) => conditionOf(pod, type)?.status !== 'True');
  if (hasBegun && closed.length > 0)
    return stuck(`the readiness gate ${listSome(closed)} is not met`, 'Look at the controller that sets it.');
  // One that has begun is within its startup probe's allowance, or is a Job's pod with one container done.
  if (hasBegun) return undefined;
  // The kubelet mounts the volumes before it makes the sandbox.
  const hasSandbox = conditionOf(pod, 'PodReadyToStartContainers')?.status === 'True';
  const suspects = hasSandbox ? [] : (spec.volumes ?? []).flatMap(describeFallibleVolume);
  const why = suspects.length > 0 ? `; it may be that a volume cannot be mounted: ${listSome(suspects, 3)}` : '';
  return stuck(`its containers have not been started${why}`, `Look at the kubelet of node ${spec.nodeName}.`);
}

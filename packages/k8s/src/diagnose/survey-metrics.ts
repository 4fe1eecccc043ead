// Runs the rules on metrics. They come last, so that a warning about the future is never taken for a present cause.
import type { Lead } from '@bowline/kit';
import { podNamePattern } from '@bowline/kit/metrics';
import { CLAIMS, isA, PODS, type Pod } from '../objects/kinds.ts';
import { keyOf, refOf } from '../objects/object-ref.ts';
import { topOwnerOf } from '../relations/owners.ts';
import { oldestFirst, type CauseGroups } from './cause-groups.ts';
import { podContainers, type PodContainer } from './facts/containers.ts';
import type { Cause, Hint } from './finding.ts';
import { isStarting } from './judge-pod.ts';
import { cpuThrottled } from './rules/cpu-throttled.ts';
import { memoryUse } from './rules/memory-use.ts';
import { volumeFilling } from './rules/volume-filling.ts';
import type { Snapshot } from './snapshot.ts';
import type { ContainerName, KilledContainer, Metrics } from './sources/metrics-data.ts';

const MOST_KILLED_OF_ONE_FINDING = 3;
/** For those that mount a volume. */
const MOST_PODS_SEARCHED = 500;

/** The containers of the findings about memory kills, whose histories tell why. The newest pods speak for a finding. */
export function killedContainers(groups: CauseGroups, snapshot: Snapshot): KilledContainer[] {
  return groups.all().flatMap(({ observations }) => {
    const killed = observations.filter(({ subject, cause }) => cause.rule === 'out-of-memory' && isA(PODS, subject));
    return oldestFirst(killed)
      .slice(-MOST_KILLED_OF_ONE_FINDING)
      .map(({ subject, cause }) => {
        const { namespace = '', name } = subject.metadata;
        const owner = topOwnerOf(subject, snapshot);
        return {
          namespace,
          pod: name,
          container: cause.detail ?? '',
          siblings: podNamePattern(owner.kind, owner.metadata.name),
        };
      });
  });
}

/** Series outlive their pod by some minutes, and a start-up may use all that it can get. */
function runningContainer(name: ContainerName, groups: CauseGroups, snapshot: Snapshot): PodContainer | undefined {
  const pod = snapshot.find(PODS, name.namespace, name.pod);
  if (!pod || pod.metadata.deletionTimestamp) return undefined;
  if (isStarting(pod) && !groups.explains(refOf(pod))) return undefined;
  return podContainers(pod).find(({ spec, status }) => spec.name === name.container && status.state?.running);
}

/** Whether a memory kill of this container, in any pod of its workload, is reported already. */
function isKnownToBeKilled({ pod, spec }: PodContainer, groups: CauseGroups, snapshot: Snapshot): boolean {
  const causes = groups.touching(refOf(topOwnerOf(pod, snapshot))).map(({ observations }) => observations[0].cause);
  return causes.some(({ rule, detail }) => rule === 'out-of-memory' && detail === spec.name);
}

/** Adds what the rules find to `groups`, and gives what is only worth a lead. */
export function surveyMetrics(metrics: Metrics, groups: CauseGroups, snapshot: Snapshot): Lead[] {
  const leads = new Map<string, Lead>();
  function report(pod: Pod, topic: string, outcome: Cause | Hint | undefined): void {
    if (!outcome) return;
    const object = refOf(topOwnerOf(pod, snapshot));
    if ('hint' in outcome) leads.set(`${keyOf(object)} ${topic}`, { object, text: outcome.hint });
    else groups.add({ subject: pod, cause: outcome });
  }

  for (const throttling of metrics.throttled) {
    const container = runningContainer(throttling, groups, snapshot);
    if (container) report(container.pod, `cpu ${throttling.container}`, cpuThrottled(container, throttling, snapshot));
  }
  for (const history of metrics.memory) {
    const container = runningContainer(history, groups, snapshot);
    if (container && !isKnownToBeKilled(container, groups, snapshot))
      report(container.pod, `memory ${history.container}`, memoryUse(container, history, snapshot));
  }
  for (const history of metrics.volumes) {
    const claim = snapshot.among(CLAIMS, history.namespace, history.claim);
    const cause = claim && volumeFilling(claim, history, snapshot);
    if (!cause) continue;
    const mounts = (pod: Pod) =>
      pod.spec?.volumes?.some((volume) => volume.persistentVolumeClaim?.claimName === history.claim);
    const users = snapshot.list(PODS, history.namespace, { limit: MOST_PODS_SEARCHED })?.filter(mounts) ?? [];
    groups.addAffected(groups.add({ subject: claim, cause }), users);
  }
  return [...leads.values()];
}

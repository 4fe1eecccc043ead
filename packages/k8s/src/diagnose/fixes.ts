import type { Container, PodSpec } from 'kubernetes-types/core/v1.d.ts';
import { isA, STATEFUL_SETS, type Pod } from '../objects/kinds.ts';
import { fieldAt, formatJson, sameJson } from '../objects/json.ts';
import type { KubeObject } from '../objects/object.ts';
import { workloadOf } from '../relations/owners.ts';
import { isWorkload } from '../objects/workloads/rollout.ts';
import { parseQuantity } from '../objects/quantity.ts';
import { podLevelResourcesOf } from '../objects/workloads/requests.ts';
import type { PodContainer } from './facts/containers.ts';
import type { LastRollout } from './facts/rollouts.ts';
import { refOf } from '../objects/object-ref.ts';
import type { Fix } from './finding.ts';
import type { Snapshot } from './snapshot.ts';

export function fixOf(summary: string, action: string, object: KubeObject, more: object = {}): Fix {
  // A StatefulSet's rollout goes nowhere until its broken pod is deleted, which the next diagnosis offers.
  const wait = isWorkload(object) && !isA(STATEFUL_SETS, object) ? { ...refOf(object), for: 'rollout' } : undefined;
  return { summary, arguments: { action, ...refOf(object), ...more }, wait };
}

export function patchFix(summary: string, object: KubeObject, patch: object, type = 'strategic'): Fix {
  return fixOf(summary, 'patch', object, { patch_type: type, patch: formatJson(patch) });
}

/** Whether a change to it would reach its pods and stay. An operator would put its own template back. */
function rollsOut(workload: KubeObject | undefined): workload is KubeObject {
  return (
    workload !== undefined && !workload.metadata.ownerReferences?.length && fieldAt(workload, 'spec', 'paused') !== true
  );
}

/** A restart, a rollback or a scaling. Undefined if it would not take effect. */
export function rolloutFix(
  summary: string,
  action: string,
  workload: KubeObject | undefined,
  more?: object,
): Fix | undefined {
  return rollsOut(workload) ? fixOf(summary, action, workload, more) : undefined;
}

export function rollbackFix({ workload, from }: LastRollout): Fix | undefined {
  return rolloutFix(`Roll back to revision ${from.number}`, 'rollback', workload, { revision: from.number });
}

/** A change to the template that a pod came from. Undefined if it has none that would roll out. */
export function templateFix(summary: string, pod: Pod, spec: object, snapshot: Snapshot): Fix | undefined {
  const workload = workloadOf(pod, snapshot);
  return rollsOut(workload) ? patchFix(summary, workload, { spec: { template: { spec } } }) : undefined;
}

/**
 * A change to one container of the template. `faulty` picks the setting that is at fault. There is no fix if the
 * template has another value for it than the pod has: it was changed since, or the setting was injected.
 */
export function containerFix(
  summary: string,
  { pod, name, faulty }: { pod: Pod; name: string; faulty: (container: Container) => unknown },
  change: object,
  snapshot: Snapshot,
): Fix | undefined {
  const list = pod.spec?.initContainers?.some((container) => container.name === name) ? 'initContainers' : 'containers';
  const containerIn = (spec: PodSpec | undefined) => spec?.[list]?.find((container) => container.name === name);
  const running = containerIn(pod.spec);
  const written = containerIn(workloadOf(pod, snapshot)?.spec?.template.spec);
  if (!running || !written || !sameJson(faulty(running), faulty(written))) return undefined;
  return templateFix(summary, pod, { [list]: [{ name, ...change }] }, snapshot);
}

/** Raises the container's limit or, if it has none, that of the pod as a whole. `raise` gets the present one. */
export function limitFix(
  summary: string,
  { pod, spec }: PodContainer,
  resource: 'cpu' | 'memory',
  raise: (limit: number) => string,
  snapshot: Snapshot,
): Fix | undefined {
  const ownLimit = spec.resources?.limits?.[resource];
  const podLimit = podLevelResourcesOf(pod.spec).limits?.[resource];
  const raised = raise(parseQuantity(ownLimit ?? podLimit));
  const change = { resources: { limits: { [resource]: raised } } };
  if (ownLimit === undefined) {
    const written = podLevelResourcesOf(workloadOf(pod, snapshot)?.spec?.template.spec).limits?.[resource];
    return written === podLimit ? templateFix(summary, pod, change, snapshot) : undefined;
  }
  // The API server refuses a container's limit that is above the pod's.
  if (podLimit !== undefined && parseQuantity(raised) > parseQuantity(podLimit)) return undefined;
  const faulty = ({ resources }: Container) => resources?.limits?.[resource];
  return containerFix(summary, { pod, name: spec.name, faulty }, change, snapshot);
}

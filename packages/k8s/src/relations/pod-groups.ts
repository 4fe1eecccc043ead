// The pods of a namespace, as they run and as they are meant to, before and after a change.
import { groupBy } from '@bowline/kit';
import type { PodSpec } from 'kubernetes-types/core/v1.d.ts';
import { CRON_JOBS, DAEMON_SETS, isA, JOBS, PODS } from '../objects/kinds.ts';
import { canonicalJson, fieldAt, sameJson, without } from '../objects/json.ts';
import { conditionOf, controllerOf, type KubeObject } from '../objects/object.ts';
import { isWorkload } from '../objects/workloads/rollout.ts';
import type { KnownObjects } from './known-objects.ts';
import { POD_MAKERS, topOwnerOf, templateOf } from './owners.ts';

/** Pods that are alike, or a workload's template for pods to come. */
export interface PodGroup {
  /** What a person would call them: their workload, or the pod itself. */
  owner: KubeObject;
  labels: Record<string, string>;
  spec: PodSpec;
  /**
   * `running`: there are such pods. `wanted`: a template that is making pods. `idle`: one that is scaled to 0 or
   * suspended.
   */
  state: 'running' | 'wanted' | 'idle';
  /** Empty for a template, and for pods that a rollout is about to replace. */
  podNames: string[];
}

/** "Deployment web" */
export const ownerNameOf = ({ owner }: Pick<PodGroup, 'owner'>): string => `${owner.kind} ${owner.metadata.name}`;

export const isScaledToZero = (object: KubeObject | undefined): boolean => fieldAt(object, 'spec', 'replicas') === 0;

function templateState(maker: KubeObject): PodGroup['state'] | undefined {
  if (isA(JOBS, maker)) {
    const hasEnded = ['Complete', 'Failed'].some((type) => conditionOf(maker, type)?.status === 'True');
    if (hasEnded) return undefined;
  }
  if (isA(JOBS, maker) || isA(CRON_JOBS, maker)) return maker.spec?.suspend ? 'idle' : 'wanted';
  return isA(DAEMON_SETS, maker) || !isScaledToZero(maker) ? 'wanted' : 'idle';
}

function templatesIn(known: KnownObjects, namespace: string): PodGroup[] {
  return POD_MAKERS.flatMap((kind) => known.within(kind, namespace) ?? []).flatMap((maker) => {
    const template = templateOf(maker);
    const state = templateState(maker);
    if (!template?.spec || !state || maker.metadata.deletionTimestamp) return [];
    const labels = template.metadata?.labels ?? {};
    return [{ owner: topOwnerOf(maker, known), labels, spec: template.spec, state, podNames: [] }];
  });
}

function runningIn(known: KnownObjects, namespace: string): PodGroup[] {
  const pods = (known.within(PODS, namespace) ?? []).filter(
    ({ metadata, status }) => !metadata.deletionTimestamp && !['Succeeded', 'Failed'].includes(status?.phase ?? ''),
  );
  const alike = groupBy(pods, (pod) =>
    canonicalJson([controllerOf(pod)?.uid ?? pod.metadata.name, pod.metadata.labels]),
  );
  return [...alike.values()].flatMap((group) => {
    const [first] = group;
    if (!first?.spec) return [];
    const podNames = group.map(({ metadata }) => metadata.name);
    const labels = first.metadata.labels ?? {};
    return [{ owner: topOwnerOf(first, known), labels, spec: first.spec, state: 'running' as const, podNames }];
  });
}

export function podGroupsIn(known: KnownObjects, namespace: string): PodGroup[] {
  return [...templatesIn(known, namespace), ...runningIn(known, namespace)];
}

function startsRollout(before: KubeObject, after: KubeObject): boolean {
  const isHeld =
    fieldAt(after, 'spec', 'paused') === true || fieldAt(after, 'spec', 'updateStrategy', 'type') === 'OnDelete';
  return isWorkload(after) && !isHeld && !sameJson(templateOf(before), templateOf(after));
}

/** What becomes of running pods once their controller has acted on a change to their owner. */
export function afterReconciling(group: PodGroup, before: KubeObject, after: KubeObject): PodGroup[] {
  if (group.state !== 'running') return [group];
  if (isScaledToZero(after)) return [];
  if (!startsRollout(before, after)) return [group];
  // Labels that a controller or an operator adds to the pods are taken to come again.
  const added = without(group.labels, Object.keys(templateOf(before)?.metadata?.labels ?? {}));
  const { metadata, spec = group.spec } = templateOf(after) ?? {};
  return [{ ...group, labels: { ...added, ...metadata?.labels }, spec, podNames: [] }];
}

import { ageOf, groupBy } from '@bowline/kit';
import { PODS, type Event } from '../../objects/kinds.ts';
import { countOf, lastSeenOf } from '../../cluster/events/merge.ts';
import { conditionOf, type KubeObject } from '../../objects/object.ts';
import { keyOf, refOf } from '../../objects/object-ref.ts';
import type { Cause } from '../finding.ts';
import { MINUTE, type Snapshot } from '../snapshot.ts';

const RECENT_SECONDS = 10 * MINUTE;
const REPEATED = 3;
/** Other rules judge these by how the object is now. An event outlives its trouble by an hour. */
const JUDGED_BY_STATE: Readonly<Record<string, RegExp>> = {
  Pod: /^(?:Unhealthy|BackOff|Failed|FailedScheduling|Evicted|NodeNotReady|InspectFailed|ErrImageNeverPull)$/,
  ReplicaSet: /^FailedCreate$/,
  StatefulSet: /^FailedCreate$/,
  DaemonSet: /^FailedCreate$/,
  Job: /^FailedCreate$/,
  HorizontalPodAutoscaler: /^Failed(?:Get|Compute)/,
  PersistentVolumeClaim: /^ProvisioningFailed$/,
  // Conflicts that the controller retries by itself, in every rollout.
  Endpoints: /^FailedTo(?:Update|Create)Endpoint$/,
  Service: /^FailedToUpdateEndpointSlices$/,
};

export interface Warned extends KubeObject {
  events: Event[];
}

/** The objects with recent warnings, as far as the events tell of them. */
export function warnedIn(snapshot: Snapshot): Warned[] {
  const recent = (snapshot.warnings() ?? []).filter(
    (event) =>
      snapshot.isRecent(lastSeenOf(event), RECENT_SECONDS) &&
      !JUDGED_BY_STATE[event.involvedObject.kind ?? '']?.test(event.reason ?? ''),
  );
  const objectOf = ({ involvedObject: { apiVersion = '', kind = '', namespace, name = '' } }: Event) => ({
    apiVersion,
    kind,
    metadata: { namespace, name },
  });
  const groups = groupBy(recent, (event) => keyOf(refOf(objectOf(event))));
  const warned: Warned[] = [];
  for (const events of groups.values()) {
    if (events[0]) warned.push({ ...objectOf(events[0]), events });
  }
  return warned;
}

/** A pod's trouble is over if the pod has gone, or has got ready or finished since the warning. */
function isOverForPod({ namespace, name }: Warned['metadata'], warning: Event, snapshot: Snapshot): boolean {
  const pod = snapshot.find(PODS, namespace, name);
  if (pod === undefined) return false;
  if (pod === null || pod.status?.phase === 'Succeeded') return true;
  const ready = conditionOf(pod, 'Ready');
  return ready?.status === 'True' && Date.parse(ready.lastTransitionTime ?? '') >= Date.parse(lastSeenOf(warning));
}

export function repeatedWarning({ kind, metadata, events }: Warned, snapshot: Snapshot): Cause[] {
  const causes: Cause[] = [];
  for (const [reason, alike] of groupBy(events, (event) => event.reason ?? '')) {
    const count = alike.reduce((sum, event) => sum + countOf(event), 0);
    const latest = alike.reduce((a, b) => (lastSeenOf(a) > lastSeenOf(b) ? a : b));
    if (count < REPEATED) continue;
    if (kind === PODS.kind && isOverForPod(metadata, latest, snapshot)) continue;
    causes.push({
      rule: 'repeated-warning',
      severity: 'warning',
      isShared: true,
      detail: `${kind} ${reason}`,
      cause: `warning ${reason}, ${count} times, last ${ageOf(lastSeenOf(latest), snapshot.now)} ago`,
      evidence: [latest.message],
      next: `Look at ${latest.reportingComponent || latest.source?.component || 'the controller'}, which reports it.`,
    });
  }
  return causes;
}

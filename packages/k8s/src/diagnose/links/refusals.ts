import { DEPLOYMENTS, isA, JOBS } from '../../api/builtin.ts';
import { lastSeenOf } from '../../events/merge.ts';
import { conditionOf, type KubeObject } from '../../objects/object.ts';
import { isWorkload } from '../../workloads/rollout.ts';
import { MINUTE, type Snapshot } from '../snapshot.ts';
import { countsOf } from './owners.ts';

/** A controller's retries slow down to one in 17 minutes. */
const RETRY_SECONDS = 20 * MINUTE;

function lacksPods(object: KubeObject): boolean {
  if (isA(JOBS, object))
    return !object.status?.active && !object.status?.conditions?.some(({ status }) => status === 'True');
  return isWorkload(object) && countsOf(object).made < countsOf(object).wanted;
}

/** What the API server answers when this workload or Job tries to make a pod, if it refuses. */
export function refusalOf(object: KubeObject, snapshot: Snapshot): string | undefined {
  let message: string | undefined;
  if (isA(DEPLOYMENTS, object)) {
    const failure = conditionOf(object, 'ReplicaFailure');
    if (failure?.status === 'True' && object.spec?.replicas !== 0) message = failure.message;
  } else if (lacksPods(object)) {
    const event = snapshot.warningsAbout(object).find(({ reason }) => reason === 'FailedCreate');
    if (event && snapshot.isRecent(lastSeenOf(event), RETRY_SECONDS)) message = event.message;
  }
  return message?.replace(/^.*?pods "[^"]*" is forbidden: |^Error creating: /s, '');
}

// Reads what the history of Deployments, StatefulSets and DaemonSets is made from. It reads no pod.
import { groupBy } from '@bowline/kit';
import { revisionsAmong } from '../../cluster/workloads/revisions.ts';
import { changeLines } from '../../objects/diff-lines.ts';
import { diffFields } from '../../objects/field-changes.ts';
import {
  AUTOSCALERS,
  CONTROLLER_REVISIONS,
  DAEMON_SETS,
  DEPLOYMENTS,
  REPLICA_SETS,
  STATEFUL_SETS,
} from '../../objects/kinds.ts';
import type { KubeObject } from '../../objects/object.ts';
import type { Resource } from '../../objects/resource.ts';
import { keyOf, refOf } from '../../objects/object-ref.ts';
import type { Change } from './change.ts';
import { readOccurrences } from './events.ts';
import { changeOfEdit, lifeChangesOf } from './object-changes.ts';
import type { ChangeReader } from './reader.ts';
import { holderOf, type Holder } from './rollouts.ts';
import { autoscalingsOf, withAutoscalings, type Scaling } from './scaling.ts';
import { explainWorkload, historyOf } from './workload-changes.ts';

const holdersOf = (workload: Resource): Resource<KubeObject> =>
  workload === DEPLOYMENTS ? REPLICA_SETS : CONTROLLER_REVISIONS;

async function readDiff(
  { cluster, redactor }: ChangeReader,
  resource: Resource,
  workload: KubeObject,
  holders: readonly Holder[],
): Promise<string[]> {
  const { namespace } = workload.metadata;
  const [before, after] = await Promise.all(
    holders.map(async ({ name }) => {
      const holder = await cluster.get({ resource: holdersOf(resource), namespace, name });
      return revisionsAmong(workload, [holder])[0]?.template;
    }),
  );
  return changeLines(diffFields(before, after), before, after, redactor);
}

/** By the key of the workload that each autoscaler scales. */
async function readAutoscalings(reader: ChangeReader): Promise<Map<string, Scaling[]>> {
  const events = groupBy(await readOccurrences(reader, { reason: 'SuccessfulRescale' }), ({ uid = '' }) => uid);
  if (events.size === 0) return new Map();
  const entries = await reader.collect(AUTOSCALERS, {}, ({ metadata, spec }): [string, Scaling[]][] => {
    const own = events.get(metadata.uid ?? '');
    if (!spec || !own) return [];
    return [[keyOf({ ...spec.scaleTargetRef, namespace: metadata.namespace }), own.flatMap(autoscalingsOf)]];
  });
  return new Map(entries);
}

const SCALING_EVENTS = new Map<Resource, Record<string, string>>([
  [DEPLOYMENTS, { reason: 'ScalingReplicaSet' }],
  [STATEFUL_SETS, { 'involvedObject.kind': STATEFUL_SETS.kind }],
]);

async function readKind(
  reader: ChangeReader,
  resource: Resource<KubeObject>,
  readScaled: () => Promise<Map<string, Scaling[]>>,
): Promise<Change[]> {
  const workloads = await reader.collect(resource, {}, (workload) =>
    reader.asksAboutName(workload.metadata.name) ? [workload] : [],
  );
  if (workloads.length === 0) return [];
  const eventFields = SCALING_EVENTS.get(resource);
  const [holders, events, autoscalings] = await Promise.all([
    // A ControllerRevision's number is not in its metadata.
    reader.collect(holdersOf(resource), { metadataOnly: resource === DEPLOYMENTS }, (holder) => [holderOf(holder)]),
    eventFields ? readOccurrences(reader, eventFields) : [],
    eventFields && readScaled(),
  ]);
  const holdersByOwner = groupBy(holders, ({ ownerUid }) => ownerUid);
  const eventsByUid = groupBy(events, ({ uid = '' }) => uid);

  return workloads.flatMap((workload) => {
    const { uid = '' } = workload.metadata;
    const history = historyOf(workload, holdersByOwner.get(uid) ?? [], eventsByUid.get(uid) ?? []);
    const scalings = withAutoscalings(history.scalings, autoscalings?.get(keyOf(refOf(workload))) ?? []);
    const diffOf = (before: Holder | undefined, after: Holder) => async (): Promise<string[]> =>
      before ? readDiff(reader, resource, workload, [before, after]) : ['the revision before it is no longer kept'];
    const { changes, otherEdits } = explainWorkload({ ...history, scalings }, reader.question, diffOf);
    return [
      ...changes,
      ...otherEdits.map((edit) => changeOfEdit(reader, resource, workload, edit)),
      ...lifeChangesOf(workload, history.edits),
    ];
  });
}

export async function readWorkloadChanges(reader: ChangeReader): Promise<Change[]> {
  let autoscalings: ReturnType<typeof readAutoscalings> | undefined;
  const readScaled = () => (autoscalings ??= readAutoscalings(reader));
  const kinds: Resource<KubeObject>[] = [DEPLOYMENTS, STATEFUL_SETS, DAEMON_SETS];
  const asked = kinds.filter((resource) => reader.asksAbout(resource));
  const changes = await Promise.all(asked.map((resource) => readKind(reader, resource, readScaled)));
  return changes.flat();
}

// What goes with a deleted object.
import { groupBy, listSome, mapInParallel, messageOf, plural } from '@bowline/kit';
import { CLAIMS, DAEMON_SETS, isA, NAMESPACES, NODES, PODS, SERVICES, VOLUMES } from '../../objects/kinds.ts';
import type { Catalogue } from '../../cluster/api/catalogue.ts';
import { fullNameOf, isCustom, isSameResource } from '../../objects/resource.ts';
import type { Cluster } from '../../cluster/cluster.ts';
import { takeInventory } from '../../cluster/inventory.ts';
import { allowsKind, allowsNamespace } from '../../cluster/scope.ts';
import { tablePages } from '../../cluster/table.ts';
import { fieldAt } from '../../objects/json.ts';
import { controllerOf, type KubeObject } from '../../objects/object.ts';
import { fieldSelector } from '../../objects/selector.ts';
import { dependentsOf, type Dependent } from '../../relations/dependents.ts';
import { isWorkload } from '../../objects/workloads/rollout.ts';
import { verbOf, type Step } from '../steps/step.ts';

const MOST_NAMED = { remade: 5, lost: 200, disowned: 200 };
const REVISION_KINDS = ['ReplicaSet', 'ControllerRevision'];
/** Their controllers make and delete them all the time, so an approval cannot depend on which there are. */
const SHORT_LIVED = new Set(['Pod', 'Job', 'ReplicaSet', 'ControllerRevision', 'EndpointSlice']);

export interface DeletionImpact {
  dependents: Dependent[];
  /** What goes too, and does not come back with the object. */
  losses: string[];
  /** What else there is to say of the deletion. */
  notes: string[];
  /** The kinds in which dependents could not be looked for. */
  unlisted: string[];
  /** The facts that an approval covers. They go into the plan's ID, so a change in them needs a new approval. */
  approved: string[];
}

export const NO_DELETION_IMPACT: DeletionImpact = { dependents: [], losses: [], notes: [], unlisted: [], approved: [] };

/** A terminating object goes with its last finalizer. */
function removesLastFinalizer({ before, after }: Step): boolean {
  const { deletionTimestamp, finalizers = [] } = before?.metadata ?? {};
  return (
    deletionTimestamp !== undefined &&
    finalizers.length > 0 &&
    after !== undefined &&
    !after.metadata.finalizers?.length
  );
}

/** One line for each kind. An object outside `k8s.scope` is counted, and not named. */
function dependentLines(
  dependents: readonly Dependent[],
  owner: KubeObject,
  cluster: Cluster,
  catalogue: Catalogue,
): string[] {
  const { scope } = cluster.config;
  const home = namespacesToSearch(owner)[0];
  const isInScope = ({ resource, namespace }: Dependent): boolean =>
    allowsKind(scope, catalogue, resource) && (namespace === undefined || allowsNamespace(scope, namespace));
  const nameOf = ({ namespace, name }: Dependent): string =>
    namespace === undefined || namespace === home ? name : `${namespace}/${name}`;

  const lines: string[] = [];
  for (const group of groupBy(dependents, ({ resource, fate }) => `${fullNameOf(resource)} ${fate}`).values()) {
    const [{ resource, fate }] = group as [Dependent];
    const named = group.filter(isInScope).map(nameOf).sort();
    const unnamed = named.length < group.length ? [`${group.length - named.length} outside k8s.scope`] : [];
    const objects = `${plural(group.length, `${resource.kind} object`)}: ${listSome([...unnamed, ...named], MOST_NAMED[fate])}`;
    if (fate === 'disowned') lines.push(`is taken off the owners of ${objects}`);
    else if (isSameResource(resource, CLAIMS))
      lines.push(`also deletes ${objects}, with their data unless it is retained`);
    else lines.push(`also deletes ${objects}`);
  }
  return lines.sort();
}

function approvalOf({ fate, resource, owners, uid }: Dependent): string[] {
  if (fate === 'remade') return [];
  const isShortLived = SHORT_LIVED.has(resource.kind) && owners.some(({ controller }) => controller);
  return [`${fate} ${isShortLived ? resource.kind : uid}`];
}

/** Worth a warning, since pods of an earlier revision may be the only ones that work, as in a stuck rollout. */
function runsEarlierRevision(object: KubeObject): boolean {
  if (!isWorkload(object)) return false;
  const count = (field: string): number => Number(fieldAt(object, 'status', field) ?? 0);
  if (isA(DAEMON_SETS, object)) return count('updatedNumberScheduled') < count('currentNumberScheduled');
  return count('updatedReplicas') < count('replicas');
}

function volumeNameOf(object: KubeObject): string | undefined {
  if (isA(CLAIMS, object)) return object.spec?.volumeName;
  return isA(VOLUMES, object) ? object.metadata.name : undefined;
}

async function whatBecomesOfData(cluster: Cluster, object: KubeObject): Promise<string[]> {
  const name = volumeNameOf(object);
  if (!name) return [];
  const volume = await cluster.find({ resource: VOLUMES, name }).catch(() => undefined);
  const policy = volume?.spec?.persistentVolumeReclaimPolicy;
  if (!policy) return [`the data on volume ${name} is destroyed, unless its reclaim policy is Retain`];
  return [`the data on volume ${name} is ${policy === 'Retain' ? 'kept' : 'destroyed'} (reclaim policy ${policy})`];
}

/**
 * A deleted node's pods go too. They are not among its dependents: a controller other than the garbage collector
 * deletes them.
 */
async function podsOfNode(cluster: Cluster, node: string): Promise<string[]> {
  const names: string[] = [];
  try {
    const selectors = { fieldSelector: fieldSelector({ 'spec.nodeName': node }) };
    for await (const { rows } of tablePages(cluster, { resource: PODS }, selectors))
      names.push(...rows.map(({ namespace, name }) => `${namespace}/${name}`));
  } catch (error) {
    return [`also deletes its pods, which could not be listed: ${messageOf(error)}`];
  }
  return names.length > 0 ? [`also deletes ${plural(names.length, 'Pod object')}: ${listSome(names, 5)}`] : [];
}

async function notesOn(
  cluster: Cluster,
  { requested }: Step,
  object: KubeObject,
  dependents: readonly Dependent[],
): Promise<string[]> {
  if (isCustom(requested.subject.resource)) return ['its operator may delete more of what it made for it'];
  if (isA(SERVICES, object) && object.spec?.type === 'LoadBalancer')
    return ['its load balancer and that address go too'];
  if (isA(PODS, object) && !controllerOf(object)) return ['it has no controller, so nothing replaces it'];
  if (isA(NODES, object)) return podsOfNode(cluster, object.metadata.name);
  const revisions = dependents.filter(({ resource }) => REVISION_KINDS.includes(resource.kind));
  const hasEarlierRevisions = isWorkload(object) && revisions.length > 1;
  return hasEarlierRevisions ? ['its earlier revisions go for good, so no rollback can reach them'] : [];
}

/** Where an object's dependents can be. Undefined stands for the whole cluster. */
function namespacesToSearch(object: KubeObject): (string | undefined)[] {
  const { name, namespace } = object.metadata;
  // A role that may not list the whole cluster may still list the namespace.
  return isA(NAMESPACES, object) ? [name, undefined] : [namespace];
}

/** The impact of each step that deletes an object, or that removes the last finalizer of a terminating one. */
export async function findDeletionImpacts(
  cluster: Cluster,
  steps: readonly Step[],
): Promise<Map<Step, DeletionImpact>> {
  const deletions = steps.flatMap((step) =>
    step.before && (verbOf(step) === 'delete' || removesLastFinalizer(step)) ? [{ step, object: step.before }] : [],
  );
  if (deletions.length === 0) return new Map();
  const deleted = deletions.map(({ object }) => object);
  const { objects, unlisted } = await takeInventory(cluster, deleted.flatMap(namespacesToSearch));
  const catalogue = await cluster.catalogue();
  const allDependents = dependentsOf(deleted, objects);

  const entries = await mapInParallel([...deletions.entries()], async ([index, { step, object }]) => {
    const dependents = allDependents[index] ?? [];
    const remade = dependents.filter(({ fate }) => fate === 'remade');
    const others = dependents.filter(({ fate }) => fate !== 'remade');
    const oldPods = runsEarlierRevision(object)
      ? ['some of its pods run an earlier revision, which does not come back']
      : [];
    const dataWarnings = await whatBecomesOfData(cluster, object);
    if (removesLastFinalizer(step))
      dataWarnings.unshift('it is being deleted, and without its finalizers it goes, with no clean-up');
    const deletionImpact: DeletionImpact = {
      dependents,
      losses: [...dependentLines(others, object, cluster, catalogue), ...oldPods],
      notes: [
        ...dataWarnings,
        ...dependentLines(remade, object, cluster, catalogue),
        ...(await notesOn(cluster, step, object, dependents)),
      ],
      unlisted,
      approved: [...dataWarnings, ...oldPods, ...new Set(dependents.flatMap(approvalOf))].sort(),
    };
    return [step, deletionImpact] as const;
  });
  return new Map(entries);
}

// What the garbage collector does to other objects when some are deleted.
import { groupBy } from '@bowline/kit';
import type { OwnerReference } from 'kubernetes-types/meta/v1.d.ts';
import { DEFINITIONS, ENDPOINT_SLICES, isA, NAMESPACES } from '../objects/kinds.ts';
import { fullNameOf } from '../objects/resource.ts';
import type { ListedObject } from '../objects/listed-object.ts';
import { fieldAt } from '../objects/json.ts';
import { groupOf, type KubeObject } from '../objects/object.ts';

export interface Dependent extends ListedObject {
  /**
   * - `remade`: it is deleted, and a controller of Kubernetes makes another once its owner is back.
   * - `lost`: it is deleted, and nothing is known to bring it back.
   * - `disowned`: it stays for the sake of another owner, and loses its reference to this one.
   */
  fate: 'remade' | 'lost' | 'disowned';
}

/** What each of Kubernetes' own controllers makes from its object's definition alone. */
const MADE_BY: Readonly<Record<string, readonly string[]>> = {
  'apps/Deployment': ['replicasets.apps'],
  'apps/ReplicaSet': ['pods'],
  'apps/StatefulSet': ['pods', 'controllerrevisions.apps'],
  'apps/DaemonSet': ['pods', 'controllerrevisions.apps'],
  '/ReplicationController': ['pods'],
  '/Service': [fullNameOf(ENDPOINT_SLICES)],
};

function isMadeBy(owner: OwnerReference, { resource, sliceManager }: ListedObject): boolean {
  if (owner.kind === 'Service' && sliceManager !== 'endpointslice-controller.k8s.io') return false;
  const kinds = MADE_BY[`${groupOf(owner.apiVersion)}/${owner.kind}`] ?? [];
  return owner.controller === true && kinds.includes(fullNameOf(resource));
}

/** A namespace takes all that is in it, and a CRD all objects of its kind. */
function contentsOf(deleted: KubeObject, objects: readonly ListedObject[]): ListedObject[] {
  const { name } = deleted.metadata;
  if (isA(NAMESPACES, deleted)) return objects.filter(({ namespace }) => namespace === name);
  if (isA(DEFINITIONS, deleted)) return objects.filter(({ resource }) => fullNameOf(resource) === name);
  return [];
}

/** For each deleted object, what goes with it at any depth, or loses it as an owner. */
export function dependentsOf(deleted: readonly KubeObject[], objects: readonly ListedObject[]): Dependent[][] {
  const links = objects.flatMap((object) => object.owners.map((owner) => ({ owner, object })));
  const linksTo = groupBy(links, ({ owner }) => owner.uid);
  const gone = new Set(deleted.map(({ metadata }) => metadata.uid));
  const remade = new Set<string | undefined>();
  for (const object of deleted) {
    // A paused Deployment makes no ReplicaSet.
    if (fieldAt(object, 'spec', 'paused') !== true) remade.add(object.metadata.uid);
  }

  const found = deleted.map((root) => {
    const dependents = new Map<string, Dependent>();
    const queue = [{ uid: root.metadata.uid ?? '', namespace: root.metadata.namespace }];
    const take = (object: ListedObject): void => {
      const isRemade = object.owners.some((owner) => remade.has(owner.uid) && isMadeBy(owner, object));
      if (isRemade) remade.add(object.uid);
      gone.add(object.uid);
      dependents.set(object.uid, { ...object, fate: isRemade && object.owners.length === 1 ? 'remade' : 'lost' });
      queue.push(object);
    };
    contentsOf(root, objects).forEach(take);
    // The queue grows while it is walked.
    for (const { uid, namespace } of queue) {
      for (const { object } of linksTo.get(uid) ?? []) {
        // An owner in a namespace owns nothing outside it.
        if (gone.has(object.uid) || (namespace !== undefined && namespace !== object.namespace)) continue;
        if (object.owners.every((owner) => gone.has(owner.uid))) take(object);
        else dependents.set(object.uid, { ...object, fate: 'disowned' });
      }
    }
    return [...dependents.values()];
  });
  // One that the first deleted object only disowns may go with the second.
  return found.map((dependents) => dependents.filter(({ fate, uid }) => fate !== 'disowned' || !gone.has(uid)));
}

import { groupBy } from '@bowline/kit';
import { isA, PODS, REPLICA_SETS } from '../../../objects/kinds.ts';
import { hasStatus } from '../../../cluster/api/errors.ts';
import { fullNameOf, type Resource } from '../../../objects/resource.ts';
import type { Cluster } from '../../../cluster/cluster.ts';
import { without } from '../../../objects/json.ts';
import { controllerOf, type KubeObject } from '../../../objects/object.ts';
import type { KnownObjects } from '../../../relations/known-objects.ts';
import { byName } from '../../../relations/look-up.ts';
import { POD_MAKERS } from '../../../relations/owners.ts';
import { afterReconciling, ownerNameOf, podGroupsIn, type PodGroup } from '../../../relations/pod-groups.ts';
import type { Effect } from './effects.ts';

export interface BeforeAndAfter<Item> {
  before: Item[];
  after: Item[];
}

function knownAmong(lists: ReadonlyMap<string, KubeObject[]>): KnownObjects {
  const within = <Type>(resource: Resource<Type>) => lists.get(fullNameOf(resource)) as Type[] | undefined;
  const among: KnownObjects['among'] = (resource, _, name) => byName(within(resource), name)[0];
  return { within, among, find: among };
}

/** Drops what no check reads, and lets the pods of one ReplicaSet share a spec: a namespace can hold thousands. */
function objectTrimmer(): (object: KubeObject) => KubeObject {
  const specs = new Map<string, unknown>();
  return (object) => {
    const metadata = without(object.metadata, ['managedFields']);
    if (!isA(PODS, object)) return { ...object, metadata };
    const owner = controllerOf(object);
    const key = owner?.kind === REPLICA_SETS.kind ? owner.uid : metadata.name;
    if (!specs.has(key)) specs.set(key, object.spec);
    return { ...object, metadata, spec: specs.get(key), status: { phase: object.status?.phase } };
  };
}

/** The cluster as it is, and as a plan would leave it. Each list is read at first need, and once. */
export class Forecast {
  /** The kinds that could not be listed. They count as empty. */
  readonly unlisted = new Set<string>();
  readonly effects: readonly Effect[];
  readonly #cluster: Cluster;
  readonly #effectsByKind: Map<string, Effect[]>;
  readonly #lists = new Map<string, Promise<BeforeAndAfter<KubeObject>>>();
  readonly #podGroups = new Map<string, Promise<BeforeAndAfter<PodGroup>>>();

  constructor(cluster: Cluster, effects: readonly Effect[]) {
    this.#cluster = cluster;
    this.effects = effects;
    this.#effectsByKind = groupBy(effects, ({ resource }) => fullNameOf(resource));
  }

  effectsOn<Type>(resource: Resource<Type>): Effect<Type>[] {
    return (this.#effectsByKind.get(fullNameOf(resource)) ?? []) as Effect<Type>[];
  }

  /** With no namespace, in the whole cluster. */
  objects<Type extends KubeObject>(resource: Resource<Type>, namespace?: string): Promise<BeforeAndAfter<Type>> {
    const key = `${fullNameOf(resource)} ${namespace}`;
    const list = this.#lists.get(key) ?? this.#compare(resource, namespace);
    this.#lists.set(key, list);
    return list as Promise<BeforeAndAfter<Type>>;
  }

  podGroups(namespace: string): Promise<BeforeAndAfter<PodGroup>> {
    const groups = this.#podGroups.get(namespace) ?? this.#comparePods(namespace);
    this.#podGroups.set(namespace, groups);
    return groups;
  }

  async #read(resource: Resource<KubeObject>, namespace: string | undefined): Promise<KubeObject[]> {
    const objects: KubeObject[] = [];
    const trim = objectTrimmer();
    try {
      const isServed = (await this.#cluster.catalogue()).preferred.some(
        (kind) => fullNameOf(kind) === fullNameOf(resource),
      );
      if (!isServed) return [];
      for await (const page of this.#cluster.pages({ resource, namespace })) objects.push(...page.map(trim));
    } catch (error) {
      this.#cluster.signal.throwIfAborted();
      if (!hasStatus(error, 404)) this.unlisted.add(resource.plural);
    }
    return objects;
  }

  async #compare(resource: Resource<KubeObject>, namespace: string | undefined): Promise<BeforeAndAfter<KubeObject>> {
    const listed = await this.#read(resource, namespace);
    const keyOf = (where: { namespace?: string | undefined; name: string }): string =>
      `${where.namespace}/${where.name}`;
    const before = new Map(listed.map((object) => [keyOf(object.metadata), object]));
    const after = new Map(before);
    for (const effect of this.effectsOn(resource)) {
      if (namespace !== undefined && effect.namespace !== namespace) continue;
      const key = keyOf(effect);
      if (effect.before && !before.has(key)) before.set(key, effect.before);
      if (effect.after) after.set(key, effect.after);
      else after.delete(key);
    }
    return { before: [...before.values()], after: [...after.values()] };
  }

  async #comparePods(namespace: string): Promise<BeforeAndAfter<PodGroup>> {
    const kinds: Resource<KubeObject>[] = [PODS, REPLICA_SETS, ...POD_MAKERS];
    const lists = await Promise.all(
      kinds.map(async (kind) => ({ kind, objects: await this.objects(kind, namespace) })),
    );
    const groupsAt = (moment: 'before' | 'after'): PodGroup[] => {
      const objectsByKind = new Map(lists.map(({ kind, objects }) => [fullNameOf(kind), objects[moment]]));
      return podGroupsIn(knownAmong(objectsByKind), namespace);
    };

    const changed = this.effects.filter((effect) => effect.namespace === namespace);
    const changeOf = new Map(changed.map((effect) => [`${effect.resource.kind} ${effect.name}`, effect]));
    const after = groupsAt('after').flatMap((group) => {
      const change = changeOf.get(ownerNameOf(group));
      return change?.before && change.after ? afterReconciling(group, change.before, change.after) : [group];
    });
    return { before: groupsAt('before'), after };
  }
}

// Collects what the rules report, and groups it by cause. Each group becomes one finding.
import type { FindingAlert, PathStep } from '@bowline/kit';
import { isA, SERVICES, type Service } from '../objects/kinds.ts';
import { controllerOf, type KubeObject } from '../objects/object.ts';
import { ownersOf, topOwnerOf } from '../relations/owners.ts';
import { routesTo, servicesOf } from '../relations/traffic.ts';
import { keyOf, refOf } from '../objects/object-ref.ts';
import type { Cause, Gap, ObjectRef } from './finding.ts';
import { causesOf, type Rule } from './rule.ts';
import type { Snapshot } from './snapshot.ts';

/** What one rule reports about one object. */
export interface Observation {
  subject: KubeObject;
  cause: Cause;
}

/** The observations that have the same cause, such as those of all pods of one Deployment. */
export interface CauseGroup {
  key: string;
  object: ObjectRef;
  observations: [Observation, ...Observation[]];
  /** The causes that only follow from this one. */
  symptoms: Observation[];
  /** What the pods that suffer from it log, and the time between the rarest of those errors. */
  errors?: { lines: string[]; intervalMs: number };
  /** The way from each program that logs errors towards the cause, by that program's key. */
  trails?: Map<string, PathStep[]>;
  /** The firing alerts that it explains, one of each name. */
  alerts?: FindingAlert[];
  /** Every object that the cause touches, `object` included, by key. */
  involved: Map<string, ObjectRef>;
}

/** By when their subjects were made. */
export function oldestFirst(observations: readonly Observation[]): Observation[] {
  const madeAt = ({ subject }: Observation): string => subject.metadata.creationTimestamp ?? '';
  return observations.toSorted((a, b) => madeAt(a).localeCompare(madeAt(b)));
}

export class CauseGroups {
  /** The objects that no rule could read. */
  readonly malformed: Gap[] = [];
  readonly #groups = new Map<string, CauseGroup>();
  /** For each object that a cause touches, those groups, in the order in which they were found. */
  readonly #touching = new Map<string, Set<CauseGroup>>();
  readonly #snapshot: Snapshot;
  readonly #askedKind: string | undefined;

  constructor(snapshot: Snapshot, askedKind: string | undefined) {
    this.#snapshot = snapshot;
    this.#askedKind = askedKind;
  }

  all(): CauseGroup[] {
    return [...this.#groups.values()];
  }

  touching(ref: ObjectRef): CauseGroup[] {
    return [...(this.#touching.get(keyOf(ref)) ?? [])];
  }

  explains(ref: ObjectRef): boolean {
    return this.#touching.has(keyOf(ref));
  }

  /** Runs a rule and adds what it reports. Gives whether there is anything to say of the subject. */
  judge<Subject extends KubeObject>(subject: Subject, rule: Rule<Subject>): boolean {
    const hasProblem = this.guarding(subject, () => {
      const causes = causesOf(rule(subject, this.#snapshot));
      for (const cause of causes) this.add({ subject, cause });
      return causes.length > 0;
    });
    return hasProblem ?? true;
  }

  /** A dump can hold anything. One odd object must not cost the findings about the others. */
  guarding<Result>(subject: KubeObject, work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof TypeError)) throw error;
      this.malformed.push({ what: `${subject.kind} ${subject.metadata.name}`, why: 'malformed' });
      return undefined;
    }
  }

  /** Puts the observation in the group of the cause that it follows from, or else in that of its own cause. */
  add(observation: Observation): CauseGroup {
    const { subject, cause } = observation;
    const object = cause.object ?? refOf(topOwnerOf(subject, this.#snapshot));
    const [root] = cause.follows ? this.touching(cause.follows) : [];
    if (root) {
      root.symptoms.push(observation);
      this.#involve(root, [object, ...this.#touchedBy(subject, root)]);
      return root;
    }

    const key = [cause.rule, cause.isShared ? '' : keyOf(object), cause.detail ?? ''].join(' ');
    let group = this.#groups.get(key);
    if (group) {
      group.observations.push(observation);
    } else {
      group = { key, object, observations: [observation], symptoms: [], involved: new Map() };
      this.#groups.set(key, group);
    }
    this.#involve(group, [object, ...this.#touchedBy(subject, group), ...(cause.affects ? [cause.affects] : [])]);
    return group;
  }

  /** Notes that these pods log errors because of the group's cause. */
  addErrors(group: CauseGroup, pods: readonly KubeObject[], intervalMs: number, ...lines: string[]): void {
    group.errors ??= { lines: [], intervalMs };
    group.errors.lines.push(...lines);
    group.errors.intervalMs = Math.max(group.errors.intervalMs, intervalMs);
    this.addAffected(group, pods);
  }

  addAffected(group: CauseGroup, pods: readonly KubeObject[]): void {
    for (const pod of pods) this.#involve(group, this.#touchedBy(pod, group));
  }

  /** For a group that has turned out to be only a consequence of another. */
  joinTo(root: CauseGroup, consequence: CauseGroup): void {
    const areBothThere = [root, consequence].every(({ key }) => this.#groups.has(key));
    if (root === consequence || !areBothThere) return;
    this.#groups.delete(consequence.key);
    for (const key of consequence.involved.keys()) this.#touching.get(key)?.delete(consequence);
    if (consequence.trails) root.trails = new Map([...consequence.trails, ...(root.trails ?? [])]);
    root.symptoms.push(...consequence.observations, ...consequence.symptoms);
    if (consequence.errors) this.addErrors(root, [], consequence.errors.intervalMs, ...consequence.errors.lines);
    this.#involve(root, [...consequence.involved.values()]);
  }

  /** The subject with its owners, and the Services and routes in front of it. */
  #touchedBy(subject: KubeObject, group: CauseGroup): ObjectRef[] {
    const owners = ownersOf(subject, this.#snapshot);
    // The pods of one owner are behind the same Services, so those are looked up only for the first pod.
    const isOwnerKnown = owners[0] && group.involved.has(keyOf(refOf(owners[0])));
    let services: Service[] = [];
    if (isA(SERVICES, subject)) services = [subject];
    else if (!isOwnerKnown) services = servicesOf(subject, this.#snapshot);
    const routes = services.flatMap((service) => routesTo(service, this.#snapshot));
    // A Deployment's ReplicaSet is worth naming only to somebody who asked about one.
    const direct = controllerOf(subject);
    const asked =
      direct && direct.kind === this.#askedKind
        ? [{ kind: direct.kind, namespace: subject.metadata.namespace, name: direct.name }]
        : [];
    return [...asked, ...[...owners.toReversed(), subject, ...services, ...routes].map(refOf)];
  }

  #involve(group: CauseGroup, refs: readonly ObjectRef[]): void {
    for (const ref of refs) {
      const key = keyOf(ref);
      group.involved.set(key, ref);
      const groups = this.#touching.get(key) ?? new Set();
      this.#touching.set(key, groups.add(group));
    }
  }
}

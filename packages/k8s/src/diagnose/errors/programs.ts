// The workloads whose logs are read: those of the sample, and those behind the Services that they call.
import { groupBy } from '@bowline/kit';
import { isA, type Pod, type Service } from '../../objects/kinds.ts';
import type { KubeObject } from '../../objects/object.ts';
import { isReady } from '../../objects/workloads/ready.ts';
import { topOwnerOf } from '../../relations/owners.ts';
import { hasSelector, podMakersBehind } from '../../relations/traffic.ts';
import type { CauseGroups } from '../cause-groups.ts';
import { CHECKS } from '../checks.ts';
import { somePodsOf } from '../facts/services.ts';
import { keyOf, refOf } from '../../objects/object-ref.ts';
import { judgePod } from '../judge-pod.ts';
import type { Snapshot } from '../snapshot.ts';
import { errorsOf, type LoggedError } from './logged-errors.ts';
import { LINES_OF_A_DEPENDENCY, type Sample } from './sample.ts';

const MOST_PODS_OF_A_DEPENDENCY = 3;

/** A workload, or a pod that has no owner, with what its Ready pods log. */
export interface Program {
  owner: KubeObject;
  pods: Pod[];
  errors: LoggedError[];
}

export class Programs {
  readonly #byOwner = new Map<string, Program>();
  readonly #judgedServices = new Set<string>();
  readonly #snapshot: Snapshot;
  readonly #groups: CauseGroups;

  constructor(snapshot: Snapshot, groups: CauseGroups) {
    this.#snapshot = snapshot;
    this.#groups = groups;
  }

  all(): Program[] {
    return [...this.#byOwner.values()];
  }

  ofSample({ pods, lines }: Sample): Program[] {
    return this.#read(pods, lines, Infinity);
  }

  behind(service: Service): Program[] {
    const pods = hasSelector(service) ? (somePodsOf(service, this.#snapshot) ?? []) : [];
    return this.#read(pods.filter(isReady), LINES_OF_A_DEPENDENCY, MOST_PODS_OF_A_DEPENDENCY);
  }

  /** Runs the rules on a Service of another namespace and on what is behind it, which the survey has not seen. */
  judgeIfElsewhere(service: Service): void {
    const { namespace } = this.#snapshot;
    const key = keyOf(refOf(service));
    if (namespace === undefined || service.metadata.namespace === namespace || this.#judgedServices.has(key)) return;
    this.#judgedServices.add(key);
    if (!hasSelector(service)) return;

    for (const pod of somePodsOf(service, this.#snapshot) ?? []) this.#groups.judge(pod, judgePod);
    for (const object of [...podMakersBehind(service, this.#snapshot), service]) {
      const checks = CHECKS.filter(({ resource, unless }) => isA(resource, object) && unless.length === 0);
      for (const { rule } of checks) this.#groups.judge(object, rule);
    }
  }

  #read(pods: readonly Pod[], lines: number, mostPods: number): Program[] {
    // A pod between two crashes is Ready, and its finding already quotes its log.
    const unexplained = pods.filter(
      (pod) => !this.#groups.touching(refOf(pod)).some(({ observations }) => observations[0].cause.log),
    );
    const byOwner = groupBy(unexplained, (pod) => keyOf(refOf(topOwnerOf(pod, this.#snapshot))));
    return [...byOwner].flatMap(([key, all]) => {
      const [first] = all;
      if (first && !this.#byOwner.has(key)) {
        const read = all.slice(0, mostPods);
        const errors = errorsOf(read, lines, this.#snapshot);
        this.#byOwner.set(key, { owner: topOwnerOf(first, this.#snapshot), pods: read, errors });
      }
      return this.#byOwner.get(key) ?? [];
    });
  }
}

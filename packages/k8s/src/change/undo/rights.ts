// Which stored changes a caller may see and undo. The store is the server's, and holds what others were allowed to read.
import { isOwnChange, listSome } from '@bowline/kit';
import type { Cluster } from '../../cluster/cluster.ts';
import { isSameCluster, type Identity } from '../../cluster/identity.ts';
import { SELF_REVIEWS, sendReview } from '../../cluster/send-review.ts';
import { titleOfSubject } from '../steps/step.ts';
import type { ChangeRecord, StepRecord } from './record.ts';
import type { ChangeStore } from './store.ts';

/** For one call, since it remembers the API server's verdicts. */
export class ChangeRights {
  readonly #cluster: Cluster;
  readonly #here: Identity;
  readonly #caller: string | undefined;
  readonly #verdicts = new Map<string, boolean>();

  constructor(cluster: Cluster, here: Identity, { caller }: ChangeStore) {
    this.#cluster = cluster;
    this.#here = here;
    this.#caller = caller;
  }

  /** A change with no name was made with the server's own rights, and so is never an impersonated caller's. */
  isOwn(change: ChangeRecord): boolean {
    if (this.#here.as !== undefined && change.caller === undefined) return false;
    return isOwnChange(change, this.#caller);
  }

  /** Another's change shows only to a caller who may now read every object that it touched. */
  async maySee(change: ChangeRecord): Promise<boolean> {
    if (this.isOwn(change)) return true;
    if (!isSameCluster(change.cluster, this.#here) || change.steps.length === 0) return false;
    for (const step of change.steps) {
      // One verdict for the whole kind mostly saves one for each object.
      const mayRead = (await this.#mayGet(step, undefined)) || (await this.#mayGet(step, step.name));
      if (!mayRead) return false;
    }
    return true;
  }

  /** Under impersonation, another's change is told by its steps alone. Its own words may name further objects. */
  shown(change: ChangeRecord): ChangeRecord {
    if (this.#here.as === undefined || this.isOwn(change)) return change;
    const steps = listSome(
      change.steps.map((step) => `${step.verb} ${titleOfSubject(step)}`),
      2,
    );
    const lasting = change.lasting && 'what else it did, such as evictions or the loss of dependents';
    return { ...change, summary: change.undoes ? `undo ${change.undoes} (${steps})` : steps, lasting };
  }

  async #mayGet({ resource, namespace }: StepRecord, name: string | undefined): Promise<boolean> {
    const wanted = { verb: 'get', group: resource.group, resource: resource.plural, namespace, name };
    const key = JSON.stringify(wanted);
    const known = this.#verdicts.get(key);
    if (known !== undefined) return known;
    const status = await sendReview<{ allowed: boolean }>(this.#cluster, SELF_REVIEWS, { resourceAttributes: wanted });
    const verdict = status?.allowed ?? false;
    this.#verdicts.set(key, verdict);
    return verdict;
  }
}

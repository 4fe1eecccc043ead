// The words with which a question names a write, such as "Scale web from 2 to 3". They come from the dry run.
import { groupBy, nameInAction, plural } from '@bowline/kit';
import { fieldAt } from '../../objects/json.ts';
import type { KubeObject } from '../../objects/object.ts';
import type { Subject } from '../steps/send-request.ts';
import { verbOf, type Step, type Verb } from '../steps/step.ts';

/** What was done, by what its undo does. */
const UNDONE: Record<Verb, string> = {
  create: 'the deletion of',
  change: 'the change to',
  delete: 'the creation of',
  leave: 'the change to',
};

export const capitalised = (words: string): string => words.charAt(0).toUpperCase() + words.slice(1);

/** As "Deployment shop/web". Some kinds allow a whole sentence as a name, and that is quoted. */
export function titleInAction({ resource, namespace, name }: Subject): string {
  return `${resource.kind} ${nameInAction(namespace ? `${namespace}/${name}` : name)}`;
}

function objectsOf(steps: readonly Step[]): string {
  const [first] = steps;
  return first && steps.length === 1 ? titleInAction(first.requested.subject) : plural(steps.length, 'object');
}

/** A scale leaves `replicas` out when it is 0. */
const replicasOf = (scale: KubeObject | undefined): number => Number(fieldAt(scale, 'spec', 'replicas') ?? 0);

export function scaleAction(name: string, step: Step | undefined): string {
  return `Scale ${nameInAction(name)} from ${replicasOf(step?.before)} to ${replicasOf(step?.after)}`;
}

/** As "Create 2 objects and change ConfigMap shop/settings". */
export function applyAction(steps: readonly Step[]): string {
  const writes = steps.filter((step) => verbOf(step) !== 'leave');
  if (writes.length === 0) return `Apply ${objectsOf(steps)}, which changes nothing,`;
  const parts = [...groupBy(writes, verbOf)].map(([verb, group]) => `${verb} ${objectsOf(group)}`);
  return capitalised(parts.join(' and '));
}

/** As "Undo the change to ConfigMap shop/settings and the creation of 2 objects". */
export function undoAction(steps: readonly Step[]): string {
  if (steps.length === 0) return 'Mark the change as undone';
  const groups = groupBy(steps, (step) => UNDONE[verbOf(step)]);
  const parts = [...groups].map(([what, group]) => `${what} ${objectsOf(group)}`);
  return `Undo ${parts.join(' and ')}`;
}

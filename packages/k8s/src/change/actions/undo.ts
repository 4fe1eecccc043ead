import { listSome, UsageError } from '@bowline/kit';
import { isCustom } from '../../objects/resource.ts';
import { chooseChange } from '../undo/choose.ts';
import type { PastStep } from '../undo/history.ts';
import { handFieldsBack } from '../undo/field-managers.ts';
import { storedChangeId } from '../undo/find.ts';
import type { Reversal } from '../undo/record.ts';
import { reverseOf } from '../undo/reverse.ts';
import type { ChangeStore } from '../undo/store.ts';
import { undoAction } from '../plan/action.ts';
import type { Proposal } from '../plan/plan.ts';
import { titleOfSubject, type RequestedChange, type WriteContext } from '../steps/step.ts';

const SECRET_GONE =
  'its undo held secret values, which were in memory only, and ended with the process that made the change';

function requestReversal(
  { cluster }: WriteContext,
  change: string,
  step: PastStep,
  reversal: Reversal,
): RequestedChange {
  const { resource, namespace, name, subresource } = step;
  const subject = { resource, namespace, name, subresource };
  // If a later change to the object is still in effect, Bowline stays the manager of the fields that it wrote.
  const handsBack = step.verb === 'delete' || step.followedBy === undefined;
  return {
    subject,
    asked: change,
    restores: step.verb === 'delete' ? step.lineage.at(-1) : undefined,
    chooseWrite: (live) => reverseOf(step, reversal, live),
    afterwards: handsBack ? () => handFieldsBack(cluster, subject, reversal.owners ?? []) : undefined,
  };
}

export async function proposeUndo(
  writeContext: WriteContext,
  given: string | undefined,
  store: ChangeStore,
): Promise<Proposal> {
  const id = given === undefined ? undefined : storedChangeId(given);
  const { change, steps, gone, passedOver } = await chooseChange(writeContext.cluster, store, id);
  const requestedChanges: RequestedChange[] = [];
  const staying = change.lasting ? [change.lasting] : [];
  for (const step of steps) {
    const whyGone = gone.get(step);
    if (!step.reversal) {
      staying.push(`${titleOfSubject(step)}: ${step.irreversible ?? SECRET_GONE}`);
    } else if (!whyGone) {
      // The steps are undone in reverse order.
      requestedChanges.unshift(requestReversal(writeContext, change.id, step, step.reversal));
    } else if (step.verb !== 'create') {
      // A created object that is gone needs no mention: its undo would have deleted it.
      staying.push(whyGone);
    }
  }
  if (requestedChanges.length === 0 && (staying.length > 0 || gone.size > 0)) {
    const why = staying.length > 0 ? staying : [...gone.values()];
    const hint = id === undefined ? ' To undo an earlier change, name it: k8s_get with kind "changes" lists them.' : '';
    throw new UsageError(`The change ${change.id} (${change.summary}) cannot be undone. ${why.join('; ')}.${hint}`);
  }

  const warnings = staying.map((what) => `not taken back: ${what}`);
  if (passedOver.length > 0)
    warnings.push(`this is not your last change: nothing is left to take back of ${listSome(passedOver, 3)}`);
  if (requestedChanges.some(({ subject }) => isCustom(subject.resource)))
    warnings.push("undo sets a custom object's fields back, not what its operator has done meanwhile");
  return {
    summary: `undo ${change.id} (${change.undoes ? `the undo of ${change.undoes}` : change.summary})`,
    actionOf: undoAction,
    undoes: change.id,
    notTakenBack: staying,
    requestedChanges,
    warnings,
  };
}

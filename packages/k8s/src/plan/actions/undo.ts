import { UsageError } from '@bowline/kit';
import { isCustom } from '../../api/resource.ts';
import { identify } from '../../clusters/identity.ts';
import { chooseChange, type Chosen } from '../../undo/history.ts';
import { handFieldsBack } from '../../undo/owners.ts';
import type { Reversal, StepRecord } from '../../undo/record.ts';
import { reverseOf } from '../../undo/reverse.ts';
import type { ChangeStore } from '../../undo/store.ts';
import { requireWritable } from '../permission.ts';
import type { Proposal } from '../plan.ts';
import { titleOfSubject, type Intent, type Scene } from '../step.ts';

const SECRET_GONE =
  'its undo held secret values, which were in memory only, and ended with the process that made the change';

function intentOf(
  { cluster }: Scene,
  step: StepRecord,
  reversal: Reversal,
  { change, successors, changedLater }: Chosen,
): Intent {
  const { resource, namespace, name, subresource } = step;
  const subject = { resource, namespace, name, subresource };
  const lineage: string[] = [];
  for (let uid = step.uid; uid && !lineage.includes(uid); uid = successors.get(uid)) lineage.push(uid);
  const { owners = [] } = reversal;
  return {
    subject,
    asked: change.id,
    restores: step.verb === 'delete' ? lineage.at(-1) : undefined,
    choose: (live) =>
      reverseOf(step, reversal, live, lineage.length === 0 || lineage.includes(live?.metadata.uid ?? '')),
    afterwards:
      lineage.some((uid) => changedLater.has(uid)) && step.verb !== 'delete'
        ? undefined
        : () => handFieldsBack(cluster, subject, owners),
  };
}

export async function proposeUndo(scene: Scene, id: string | undefined, store: ChangeStore): Promise<Proposal> {
  const chosen = await chooseChange(
    store,
    await identify(scene.cluster),
    id
      ?.replace(/^change:/, '')
      .trim()
      .toLowerCase(),
  );
  const { change } = chosen;
  for (const step of change.steps) await requireWritable(scene.cluster, step);
  const intents = change.steps
    .toReversed()
    .flatMap((step) => (step.reversal ? [intentOf(scene, step, step.reversal, chosen)] : []));
  const staying = [
    ...(change.lasting ? [change.lasting] : []),
    ...change.steps
      .filter(({ reversal }) => !reversal)
      .map((step) => `${titleOfSubject(step)}: ${step.irreversible ?? SECRET_GONE}`),
  ];
  if (intents.length === 0 && staying.length > 0) {
    const hint = id === undefined ? ' To undo an earlier change, name it: k8s_get with kind "changes" lists them.' : '';
    throw new UsageError(`The change ${change.id} (${change.summary}) cannot be undone. ${staying.join('; ')}.${hint}`);
  }
  const operated = intents.some(({ subject }) => isCustom(subject.resource));
  return {
    summary: `undo ${change.id} (${change.undoes ? `the undo of ${change.undoes}` : change.summary})`,
    undoes: change.id,
    intents,
    warnings: [
      ...staying.map((what) => `not taken back: ${what}`),
      ...(operated ? ["undo sets a custom object's fields back, not what its operator has done meanwhile"] : []),
    ],
  };
}

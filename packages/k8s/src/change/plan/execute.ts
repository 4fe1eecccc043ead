import { fitLines, listSome, messageOf, oneLine, shorten, type ToolResult, newChangeId } from '@bowline/kit';
import { stepRecordOf, undoDataOf } from '../undo/capture.ts';
import type { ChangeRecord, StepRecord } from '../undo/record.ts';
import type { ChangeStore } from '../undo/store.ts';
import { changeOf, lastingOf } from './change-record.ts';
import { contextLine } from './format.ts';
import type { Plan, PlannedStep } from './plan.ts';
import { changesBetween, titleOfSubject, verbOf, type WriteContext } from '../steps/step.ts';
import { UnsureError, writeStep } from '../steps/run-step.ts';

const DONE = { create: 'created', change: 'changed', delete: 'deleted', leave: 'left' };

/** The rest of a result is for what went wrong, and for the change's ID. */
const WRITTEN_BYTES = 3000;

const titlesOf = (steps: readonly PlannedStep[]): string =>
  listSome(
    steps.map(({ requested }) => titleOfSubject(requested.subject)),
    30,
  );

function undoneLine(change: string, notTakenBack: readonly string[] = []): string {
  if (notTakenBack.length === 0) return `${change} is undone.`;
  return `${change} is undone in part. Not taken back: ${shorten(oneLine(notTakenBack.join('; ')), WRITTEN_BYTES)}`;
}

async function finishStep(
  writeContext: WriteContext,
  planned: PlannedStep,
  { step, outcome }: Awaited<ReturnType<typeof writeStep>>,
): Promise<{ record: StepRecord; line: string }> {
  await step.requested.afterwards?.().catch(() => {});
  const done = { ...step, after: outcome.object, changes: changesBetween(step.before, outcome.object) };
  const fullObject = step.requested.subject.subresource ? planned.fullObject : step.before;
  const undo = undoDataOf(done, fullObject, writeContext.redactor);
  // The plan may have found a secret that is missed here, since it also knew the Secrets in the other documents.
  const record = stepRecordOf(
    { ...done, undo: { ...undo, isSecret: undo.isSecret ?? planned.undo.isSecret } },
    'written',
  );
  const { finalizers } = outcome;
  const waiting = finalizers?.length ? `, and waits for ${listSome(finalizers)}` : '';
  const lingers = finalizers ? `; it is terminating${waiting}` : '';
  return { record, line: `${DONE[verbOf(planned)]} ${titleOfSubject(step.requested.subject)}${oneLine(lingers)}` };
}

/** Throws only if nothing was written. What undo needs is on disk before the first write. */
export async function execute(
  writeContext: WriteContext,
  plan: Plan,
  store: ChangeStore,
  progress: (message: string) => void,
): Promise<ToolResult> {
  const steps = plan.steps.filter((step) => verbOf(step) !== 'leave');
  const heading = contextLine(plan.identity);
  if (steps.length === 0 && !plan.followUp?.irreversible && !plan.undoes)
    return { text: `${heading}\nNothing to change: it is already as asked.` };

  const pending = changeOf(
    plan,
    newChangeId(),
    steps.map((step) => stepRecordOf(step, 'pending')),
  );
  const keeping = { keepsSecrets: plan.secretUndoEnds !== undefined };
  await store.save(pending, keeping).catch((error: unknown) => {
    throw new Error(`Nothing was written, since what undo needs could not be stored: ${messageOf(error)}`);
  });

  const records: StepRecord[] = [];
  const written: string[] = [];
  const failures: string[] = [];
  for (const [index, step] of steps.entries()) {
    const result = await writeStep(writeContext, step).catch((error: unknown) => ({ error }));
    if ('error' in result) {
      const { error } = result;
      const isSure = !(error instanceof UnsureError);
      if (isSure && index === 0) {
        await store.remove(pending.id);
        throw error;
      }
      if (!isSure) records.push(stepRecordOf(step, 'pending'));
      failures.push(`${isSure ? 'failed' : 'may or may not be written'}: ${titlesOf([step])}: ${messageOf(error)}`);
      if (index + 1 < steps.length) failures.push(`not written: ${titlesOf(steps.slice(index + 1))}`);
      if (!isSure) failures.push('Plan it again to see what is left to do.');
      break;
    }
    const { record, line } = await finishStep(writeContext, step, result);
    records.push(record);
    written.push(line);
    if (steps.length > 1) progress(line);
  }

  const followUp = failures.length === 0 ? await plan.followUp?.run(progress) : undefined;
  const isComplete = failures.length === 0 && followUp?.isComplete !== false;
  const lasting = lastingOf(plan.followUp, steps.slice(0, records.length));
  const final: ChangeRecord = { ...pending, lasting, steps: records, state: isComplete ? 'done' : 'partial' };
  // The first record is still there, and is enough for undo.
  await store.save(final, keeping).catch(() => {});
  const shown = fitLines(written, WRITTEN_BYTES);
  if (shown.length < written.length) shown.push(`and wrote the next ${written.length - shown.length} of the plan`);
  const lines = [heading, ...failures, ...shown, ...(followUp?.lines ?? [])];
  if (plan.undoes && isComplete) lines.push(undoneLine(plan.undoes, plan.notTakenBack));
  const text = [...lines, `change: ${final.id}`].join('\n');
  if (!isComplete) return { text, change: final.id, failure: 'failed' };
  return { text, change: final.id, undoes: plan.notTakenBack?.length ? undefined : plan.undoes };
}

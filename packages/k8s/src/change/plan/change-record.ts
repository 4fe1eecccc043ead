// From a plan to the record that is stored of it.
import { FORMAT_VERSION, type ChangeRecord, type StepRecord } from '../undo/record.ts';
import type { Plan, PlannedStep, FollowUp } from './plan.ts';
import { titleOfSubject } from '../steps/step.ts';

/** What these steps do besides their own writes, which their undo will not take back. */
export function lastingOf(followUp: FollowUp | undefined, steps: readonly PlannedStep[]): string | undefined {
  const lasting = followUp?.irreversible ? [followUp.irreversible] : [];
  for (const { requested, undo, deletionImpact } of steps) {
    if (undo.irreversible) continue;
    const title = titleOfSubject(requested.subject);
    if (deletionImpact.losses.length > 0) lasting.push(`what went with ${title} (${deletionImpact.losses.join('; ')})`);
    if (deletionImpact.unlisted.length > 0) lasting.push(`whatever ${title} owned of kinds that could not be listed`);
  }
  return lasting.join('; ') || undefined;
}

export function changeOf(plan: Plan, id: string, steps: StepRecord[]): ChangeRecord {
  const { identity, summary, undoes } = plan;
  const time = new Date().toISOString();
  return {
    version: FORMAT_VERSION,
    id,
    time,
    cluster: { context: identity.context, server: identity.server, uid: identity.uid },
    summary,
    state: 'pending',
    undoes,
    lasting: lastingOf(plan.followUp, plan.steps),
    steps,
  };
}

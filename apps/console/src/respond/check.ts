// After a fix was written: the verdict, and then the next fix or the undo.
import { checkFix, followingOffer, targetOf, titleOf, type CheckEvent, type CheckResult } from '@bowline/agent';
import { messageOf } from '@bowline/kit';
import type { StoredAttempt, StoredIncident } from '../incidents/format.ts';
import { isActive } from '../incidents/state.ts';
import { addAttempt, hasRoomForAttempt, historyOf, offersUndo, repairOf, undoSubject } from './attempts.ts';
import { readReport } from './find-causes.ts';
import type { Services } from './services.ts';

const VERDICT_WORDS = { fixed: 'Fixed', 'not-fixed': 'Not fixed', unconfirmed: 'Not confirmed' };

function describeProgress(event: CheckEvent): string {
  if (event.type === 'waiting') return `Waiting for ${titleOf(event.object)}.`;
  return event.type === 'progress' ? event.message : 'Diagnosing again.';
}

/** Asks to undo the latest fix of a repair that did not help. Each undo that is done leads to the one before it. */
export function planUndo(services: Services, incident: StoredIncident, after: StoredAttempt): void {
  const repair = repairOf(incident, after);
  const latest = repair.findLast(offersUndo);
  if (!latest || incident.closed || !hasRoomForAttempt(services, incident)) return;
  const wasAsked = repair.some(({ undoes }) => undoes === latest.change);
  if (wasAsked || repair.some(isActive)) return;
  addAttempt(services, incident, undoSubject(latest), { caller: after.caller, isAutomatic: true });
}

function planNextStep(
  services: Services,
  incident: StoredIncident,
  attempt: StoredAttempt,
  first: StoredAttempt,
  { verdict }: CheckResult,
): void {
  if (verdict.outcome !== 'not-fixed' || incident.closed || !hasRoomForAttempt(services, incident)) return;
  const offer = followingOffer(verdict.remaining, targetOf(first.offer.fix), historyOf(incident));
  if (!offer) return planUndo(services, incident, attempt);
  const subject = { offer, first: first.id, other_findings: first.other_findings };
  addAttempt(services, incident, subject, { caller: attempt.caller, isAutomatic: true });
}

/** Checks a fix, as triage does. It only reads, so after a restart it simply begins again. */
export async function check(services: Services, incident: StoredIncident, attempt: StoredAttempt): Promise<void> {
  const { incidents, conversations, limits, signal } = services;
  const { fix } = attempt.offer;
  const first = incident.attempts.find(({ id }) => id === attempt.first) ?? attempt;
  const { context } = incident.scope;
  const scope = incident.is_piecemeal ? { context, namespace: targetOf(fix).namespace } : incident.scope;
  const onEvent = (event: CheckEvent): void => {
    if (attempt.detail === describeProgress(event)) return;
    attempt.detail = describeProgress(event);
    incidents.changed(incident);
  };
  const conclude = (outcome: keyof typeof VERDICT_WORDS, reason: string | undefined): void => {
    attempt.state = outcome;
    attempt.detail = reason;
    const subject = `${VERDICT_WORDS[outcome]}: ${titleOf(targetOf(first.offer.fix))}`;
    incidents.note(
      incident,
      'check',
      reason === undefined ? `${subject}, as a new diagnosis shows.` : `${subject}: ${reason}`,
    );
  };

  try {
    const about = { fix, first: first.offer, otherFindings: first.other_findings, history: historyOf(incident) };
    const result = await checkFix(conversations.agentOf(incident), {
      ...about,
      scope,
      signal,
      onEvent,
      settleMs: limits.settleMs,
    });
    // A report of one namespace cannot stand for an incident of several. That is diagnosed again instead.
    const takeReport = incident.is_piecemeal ? undefined : await readReport(services, incident, result.report);
    if (attempt.is_undone) return conclude('unconfirmed', 'it was undone before the check had ended');
    const { verdict } = result;
    conclude(verdict.outcome, verdict.outcome === 'fixed' ? undefined : verdict.reason);
    takeReport?.();
    planNextStep(services, incident, attempt, first, result);
  } catch (error) {
    signal.throwIfAborted();
    conclude('unconfirmed', `the check failed. ${messageOf(error)}`);
  }
}

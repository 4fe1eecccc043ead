// Which fixes and undos an incident asks for. These functions only add attempts: `questions.ts` then asks.
import { randomBytes } from 'node:crypto';
import { hasUndo, isSameOffer, openOffers, targetOf, type Offer, type RepairHistory } from '@bowline/agent';
import type { Caller } from '@bowline/kit';
import type { StoredAttempt, StoredIncident } from '../incidents/format.ts';
import { isActive, isDiagnosisCurrent, isUnanswered, isUnderWay, liveCauses, now } from '../incidents/state.ts';
import type { Services } from './services.ts';

export interface Asker {
  caller: Caller;
  isAutomatic: boolean;
}

const isFix = ({ undoes }: StoredAttempt): boolean => undoes === undefined;

/** The fixes and undos that were made for the same problem as this attempt, oldest first. */
export function repairOf({ attempts }: StoredIncident, { id, first = id }: StoredAttempt): StoredAttempt[] {
  return attempts.filter((attempt) => attempt.id === first || attempt.first === first);
}

/** Whether an attempt keeps the console from asking for the same again. */
function stillCounts(incident: StoredIncident, attempt: StoredAttempt): boolean {
  const { state, unwanted, round } = attempt;
  const repair = repairOf(incident, attempt);
  if (isActive(attempt) || repair.some(({ is_undone: isUndone }) => isUndone)) return true;
  // If a problem comes back after it was seen to be fixed, something has broken it again.
  if (repair.some((one) => one.state === 'fixed')) return false;
  if (state === 'withdrawn' && unwanted !== undefined) return false;
  // A no, and a fix that did not help, stand even when the incident reopens.
  return round === incident.round || state === 'refused' || state === 'not-fixed';
}

export function historyOf(incident: StoredIncident): RepairHistory {
  const fixes = incident.attempts.filter((attempt) => isFix(attempt) && stillCounts(incident, attempt));
  const written = fixes.filter(({ change }) => change !== undefined);
  return { offered: fixes.map(({ offer }) => offer), changed: written.map(({ offer }) => targetOf(offer.fix)) };
}

export function offersUndo(attempt: StoredAttempt): boolean {
  return isFix(attempt) && attempt.change !== undefined && !attempt.is_undone && hasUndo(attempt.offer.fix);
}

export function hasRoomForAttempt({ limits }: Services, { attempts }: StoredIncident): boolean {
  return attempts.length < limits.attemptsOfIncident;
}

type Subject = Pick<StoredAttempt, 'offer' | 'undoes' | 'first' | 'other_findings'>;

export function addAttempt(
  services: Services,
  incident: StoredIncident,
  subject: Subject,
  asker: Asker,
): StoredAttempt {
  const attempt: StoredAttempt = {
    id: randomBytes(4).toString('hex'),
    ...subject,
    caller: asker.caller,
    is_automatic: asker.isAutomatic,
    round: incident.round,
    asked_at: now(),
    state: 'asking',
    is_undone: false,
  };
  incident.attempts.push(attempt);
  services.incidents.changed(incident);
  return attempt;
}

/** The first fix of a problem. */
export function fixSubject(incident: StoredIncident, offer: Offer): Subject {
  const findings = [...liveCauses(incident).map(({ finding }) => finding), ...(incident.diagnosis?.unrelated ?? [])];
  return { offer, other_findings: findings.map(({ id }) => id).filter((id) => id !== offer.finding.id) };
}

export function undoSubject({ offer, change, first, id }: StoredAttempt): Subject {
  return { offer, undoes: change, first: first ?? id, other_findings: [] };
}

/** The attempt for this very fix that has not ended yet. */
export function activeAttemptFor({ attempts }: StoredIncident, offer: Offer): StoredAttempt | undefined {
  return attempts.find((attempt) => isFix(attempt) && isActive(attempt) && isSameOffer(attempt.offer, offer));
}

/** After a no, an expiry or a failure, what to do about that finding is a person's to say. */
function isFindingTaken(incident: StoredIncident, finding: string): boolean {
  const own = incident.attempts.filter(
    (attempt) => attempt.offer.finding.id === finding && stillCounts(incident, attempt),
  );
  return own.some(({ state, is_undone: isUndone }) => isUndone || state !== 'unconfirmed');
}

/** Adds a fix for each cause that has one, up to the limit. */
export function planFixes(services: Services, incident: StoredIncident): void {
  const { closed, attempts, owner, no_fix_reason: noFixReason } = incident;
  // While a change takes effect, a diagnosis shows faults that will pass.
  if (closed || noFixReason !== undefined || !isDiagnosisCurrent(incident) || attempts.some(isUnderWay)) return;
  const causes = liveCauses(incident);
  // Where a finding is known to touch the alert's object, one that is merely in the namespace is not held out beside it.
  const best = causes.filter(({ link }) => link === causes[0]?.link);
  for (const { finding } of best) {
    const isFull = attempts.filter(isUnanswered).length >= services.limits.waitingFixes;
    if (isFull || !hasRoomForAttempt(services, incident)) return;
    const [offer] = isFindingTaken(incident, finding.id) ? [] : openOffers([finding], historyOf(incident));
    if (offer) addAttempt(services, incident, fixSubject(incident, offer), { caller: owner, isAutomatic: true });
  }
}

// Who may see, answer and withdraw a question.
import { CONSOLE_CALLER, matchesAnyGlob, type Caller, type Preview } from '@bowline/kit';
import type { Decision } from '../policy/policy.ts';
import type { AskedQuestion } from './question.ts';

export function isSamePerson(a: Caller, b: Caller): boolean {
  // A host's token may lack the address that the same account's sign-in has, and so give another name.
  if (a.oidc && a.oidc.issuer === b.oidc?.issuer && a.oidc.subject === b.oidc.subject) return true;
  // Identity providers differ in how they capitalise an address.
  return a.name?.normalize().toLowerCase() === b.name?.normalize().toLowerCase();
}

/** Whether a call falls under `team.second_approver`. One that could reach any cluster or machine does. */
export function needsSecondApprover(patterns: readonly string[], decision: Decision, { targets }: Preview): boolean {
  if (patterns.length === 0) return false;
  if (patterns.includes('*') || decision.decidedBy === 'guard') return true;
  if (targets === undefined) return decision.effect === 'always-ask';
  return targets.some((target) => matchesAnyGlob(patterns, target));
}

/** Whether a caller's host is asked. The holders of BOWLINE_HTTP_TOKEN answer as one person does who runs a server alone. */
export function answersOwnQuestions({ name, role }: Caller): boolean {
  return role === 'approver' || name === undefined;
}

/** Why this person may not give this answer. Undefined if they may. */
export function whyMayNotAnswer(question: AskedQuestion, person: Caller, approved: boolean): string | undefined {
  if (person.role !== 'approver') return `Only an approver can answer a question, and you are a ${person.role}.`;
  if (!approved || !question.needs_second_approver) return undefined;
  if (person.name === undefined) return 'This change needs a second approver, who must have a name.';
  if (isSamePerson(person, question.caller)) return 'You asked for this change, and it needs a second person’s yes.';
  return undefined;
}

/** Whether the question is this caller's own. */
export function isAskedBy(question: AskedQuestion, caller: Caller): boolean {
  return isSamePerson(question.caller, caller);
}

export function mayWithdraw(question: AskedQuestion, person: Caller): boolean {
  return person.role === 'approver' || (person.role === 'caller' && isAskedBy(question, person));
}

/** Under impersonation, a preview shows what its caller's RBAC allows, so only those who must see it do. */
export function maySee(question: AskedQuestion, person: Caller, isImpersonating: boolean): boolean {
  if (!isImpersonating || person.role === 'approver') return true;
  return isAskedBy(question, person) || isAskedBy(question, CONSOLE_CALLER);
}

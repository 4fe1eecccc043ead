// The answer for one subject: the API server's verdict where there is one, and the RBAC objects' explanation.
import { listSome, oneLine, shorten, type Redactor } from '@bowline/kit';
import type { Access } from '../../relations/access.ts';
import { bindingTitleOf, formatSubject, roleTitleOf, type Subject } from '../../relations/grants.ts';
import type { Review } from './reviews.ts';

export interface Answers {
  /** Undefined if the API server does not say who the caller is. */
  subject: Subject | undefined;
  isCaller: boolean;
  /** "list pods in namespace shop" */
  action: string;
  review: Review | undefined;
  access: Access | undefined;
  /** The API server's reason names bindings and roles, which `k8s.scope` may keep from the user. */
  mayQuoteServer: boolean;
}

function isAllowedBy({ review, access }: Answers): boolean | undefined {
  if (review) return review.allowed;
  return access && access.verdict !== 'unknown' ? access.verdict === 'allowed' : undefined;
}

function headingOf(answers: Answers): string {
  const { subject, isCaller, action } = answers;
  const name = subject && formatSubject(subject);
  const who = isCaller ? `you${name ? ` (${name})` : ''}` : name;
  const isAllowed = isAllowedBy(answers);
  if (isAllowed === undefined) return `Unknown: whether ${who} may ${action} could not be checked.`;
  return isAllowed ? `Yes: ${who} may ${action}.` : `No: ${who} may not ${action}.`;
}

function explainByRbac(answers: Answers): string[] {
  const { access } = answers;
  const isAllowed = isAllowedBy(answers);
  if (!access) return [];
  if (access.verdict === 'unknown')
    return access.gap && !isAllowed ? [`Of what could be read, the closest: ${access.gap.reason}.`] : [];
  if (access.verdict === 'denied')
    return isAllowed ? ['No RBAC binding grants it, so another authorizer does.'] : [`Missing: ${access.reason}.`];
  if (!isAllowed) return [`Another authorizer denies it, or RBAC has just changed: ${access.reason}.`];
  const others = access.bindings.slice(1).map((binding) => `${bindingTitleOf(binding)} (${roleTitleOf(binding)})`);
  return [`Granted: ${access.reason}.`, ...(others.length > 0 ? [`Also granted by ${listSome(others, 5)}.`] : [])];
}

/** Its words add something only where the RBAC objects do not explain its verdict. */
function quoteServer({ review, access, mayQuoteServer }: Answers, redactor: Redactor): string[] {
  if (!review || !mayQuoteServer) return [];
  const isExplained = access?.verdict === (review.allowed ? 'allowed' : 'denied');
  const words = [isExplained ? undefined : review.reason, review.evaluationError].filter(Boolean).join('; ');
  return words ? [`The API server says: ${shorten(oneLine(redactor.redact(words)), 500)}`] : [];
}

export function formatVerdict(answers: Answers, redactor: Redactor): string[] {
  const lines = [headingOf(answers), ...explainByRbac(answers), ...quoteServer(answers, redactor)];
  const { subject, isCaller } = answers;
  if (subject?.kind === 'User' && !isCaller && !isAllowedBy(answers))
    lines.push("Only a login tells a user's groups, so grants to them were not counted. Ask about group/NAME too.");
  return lines;
}

export function formatSource(answers: Answers): string {
  if (answers.review) return `The verdict is the API server's, by a ${answers.review.kind}`;
  if (isAllowedBy(answers) === undefined)
    return 'The API server may not be asked, and the RBAC objects do not settle it';
  return 'The verdict is read from the RBAC objects, since the API server may not be asked. Other authorizers are not seen';
}

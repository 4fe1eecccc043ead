// What is worth a notification, and its words. A link only names a page, and grants nothing. Pure.
import { createHash } from 'node:crypto';
import type { AskedQuestion } from '@bowline/agent';
import { UNKNOWN_PERSON } from '@bowline/kit';
import type { StoredAttempt, StoredIncident } from '../incidents/format.ts';
import {
  describeCause,
  describeUnexplained,
  headlineOf,
  isConsole,
  liveCauses,
  severityOf,
  statusOf,
  summaryOf,
  titleOfIncident,
} from '../incidents/state.ts';
import type { Notice } from './notifier.ts';
import { link, quoted } from './slack.ts';

const digest = (parts: unknown[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 16);

export const incidentUrl = (origin: string, id: string): string => `${origin}/incidents/${id}`;
export const questionUrl = (origin: string, id: string): string => `${origin}/questions/${id}`;

const countChanges = (attempts: readonly StoredAttempt[]): number =>
  attempts.filter(({ change }) => change !== undefined).length;

/** The same when a flapping alert has the same fix asked again, and new once a change was made in between. */
function topicOfAttempt({ attempts }: StoredIncident, attempt: StoredAttempt): unknown[] {
  const changesBefore = countChanges(attempts.slice(0, attempts.indexOf(attempt)));
  return [attempt.offer.finding.id, summaryOf(attempt), changesBefore];
}

/** A fix that follows one which did not help says so, and gives the cause as it now stands. */
function linesOfAttempt(incident: StoredIncident, attempt: StoredAttempt): string[] {
  const repair = incident.attempts.filter(
    ({ id, first }) => attempt.first !== undefined && (first ?? id) === attempt.first,
  );
  const failed = repair.findLast(({ state }) => state === 'not-fixed');
  const causes = liveCauses(incident);
  const same = causes.find(({ finding }) => finding.id === attempt.offer.finding.id);
  const cause = attempt.undoes === undefined ? (same ?? attempt.offer) : (same ?? causes[0]);
  return [
    failed && `Applied, and the problem remained: ${quoted(summaryOf(failed))}`,
    cause && `Cause: ${quoted(describeCause(cause))}`,
    `Waiting for a yes: ${quoted(summaryOf(attempt))}`,
  ].filter((line) => line !== undefined);
}

interface News {
  /** It tells this from what was said before. */
  topic: unknown[];
  lines: string[];
  /** The question that it says is waiting. */
  question?: string | undefined;
}

/** What there is to say of an incident, if anything. */
function newsOf(incident: StoredIncident): News | undefined {
  const { attempts, causes, diagnosed, renewed_at: renewedAt = '' } = incident;
  if (diagnosed === undefined || attempts.some(({ state }) => state === 'asking')) return undefined;
  const latest = attempts.findLast((attempt) => isConsole(attempt.caller));
  const unexplained = describeUnexplained(incident);
  const rest = unexplained === undefined ? [] : [quoted(unexplained)];
  if (latest?.state === 'waiting' && latest.unwanted === undefined) {
    const waiting = attempts.filter(({ state, caller }) => state === 'waiting' && isConsole(caller));
    const lines = waiting.flatMap((attempt) => linesOfAttempt(incident, attempt));
    return { topic: topicOfAttempt(incident, latest), lines: [...lines, ...rest], question: latest.question };
  }
  if (statusOf(incident) !== 'needs-person') return undefined;
  if (causes.length === 0) return { topic: ['no cause'], lines: [quoted(headlineOf(incident))] };
  const [cause] = liveCauses(incident);
  if (!cause) return rest.length > 0 ? { topic: ['no cause', countChanges(attempts)], lines: rest } : undefined;
  const wasAsked = attempts.some(
    ({ offer, question, asked_at: askedAt }) =>
      offer.finding.id === cause.finding.id && question !== undefined && askedAt >= renewedAt,
  );
  const lines = [`Cause: ${quoted(describeCause(cause))}`, 'No fix is waiting.', ...rest];
  return wasAsked ? undefined : { topic: [cause.finding.id], lines };
}

/** Only what alerts opened is posted. A person who starts an incident is looking at it. */
export function incidentNotice(incident: StoredIncident, origin: string): Notice | undefined {
  const news = incident.closed || incident.group === 'person' ? undefined : newsOf(incident);
  if (!news) return undefined;
  const heading = `*${severityOf(incident)}* ${quoted(titleOfIncident(incident))}`;
  const doubts = incident.is_context_assumed
    ? ['The alerts’ cluster is no context, so the default context was diagnosed.']
    : [];
  const text = [heading, ...news.lines, ...doubts, link(incidentUrl(origin, incident.id), 'Open the incident')].join(
    '\n',
  );
  const topic = incident.renewed_at === undefined ? news.topic : [...news.topic, incident.renewed_at];
  return { key: `incident ${incident.id} ${digest(topic)}`, incident: incident.id, question: news.question, text };
}

/** The diff stays behind the sign-in. */
export function questionNotice({ id, caller, tool }: AskedQuestion, origin: string): Notice {
  const asks = `${quoted(caller.name ?? UNKNOWN_PERSON)} asks to run ${quoted(tool)}, which waits for a yes.`;
  return { key: `question ${id}`, question: id, text: `${asks}\n${link(questionUrl(origin, id), 'See the question')}` };
}

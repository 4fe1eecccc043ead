// What is worth a notification, and its words. A link only names a page, and grants nothing. Pure.
import { createHash } from 'node:crypto';
import type { AskedQuestion } from '@bowline/agent';
import { UNKNOWN_PERSON } from '@bowline/kit';
import type { StoredAttempt, StoredIncident } from '../incidents/format.ts';
import {
  describeCause,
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

/** The same when a flapping alert has the same fix asked again, and new once a change was made in between. */
function topicOfAttempt({ attempts }: StoredIncident, attempt: StoredAttempt): unknown[] {
  const changesBefore = attempts.slice(0, attempts.indexOf(attempt)).filter(({ change }) => change !== undefined);
  return [attempt.offer.finding.id, summaryOf(attempt), changesBefore.length];
}

/** What there is to say of an incident, if anything, with the topic that tells it from what was said before. */
function newsOf(incident: StoredIncident): { topic: unknown[]; lines: string[] } | undefined {
  const { attempts, causes, diagnosed } = incident;
  if (diagnosed === undefined || attempts.some(({ state }) => state === 'asking')) return undefined;
  const latest = attempts.findLast((attempt) => isConsole(attempt.caller));
  const [cause] = liveCauses(incident);
  const causeLine = cause ? `Cause: ${quoted(describeCause(cause))}` : quoted(headlineOf(incident));
  if (latest?.state === 'waiting' && latest.unwanted === undefined) {
    const waiting = attempts.filter(({ state, caller }) => state === 'waiting' && isConsole(caller));
    const lines = waiting.flatMap((attempt) => [
      `Cause: ${quoted(describeCause(attempt.offer))}`,
      `Waiting for a yes: ${quoted(summaryOf(attempt))}`,
    ]);
    return { topic: topicOfAttempt(incident, latest), lines };
  }
  if (statusOf(incident) !== 'needs-person') return undefined;
  if (!cause) return causes.length === 0 ? { topic: ['no cause'], lines: [causeLine] } : undefined;
  const wasAsked = attempts.some(
    ({ offer, question }) => offer.finding.id === cause.finding.id && question !== undefined,
  );
  return wasAsked ? undefined : { topic: [cause.finding.id], lines: [causeLine, 'No fix is waiting.'] };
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
  return { key: `incident ${incident.id} ${digest(news.topic)}`, incident: incident.id, text };
}

/** The diff stays behind the sign-in. */
export function questionNotice({ id, caller, tool }: AskedQuestion, origin: string): Notice {
  const asks = `${quoted(caller.name ?? UNKNOWN_PERSON)} asks to run ${quoted(tool)}, which waits for a yes.`;
  return { key: `question ${id}`, question: id, text: `${asks}\n${link(questionUrl(origin, id), 'See the question')}` };
}

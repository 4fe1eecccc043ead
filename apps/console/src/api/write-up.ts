// An incident as Markdown, for a ticket or a review. All that others wrote stays text. Pure.
import {
  isSameObject,
  markdownBlock,
  markdownCode,
  markdownText,
  markdownTimeline,
  titleOf,
  type TimelineItem,
} from '@bowline/agent';
import { formatDuration, formatTime, listSome, plural, type TimelineEntry } from '@bowline/kit';
import { titleOfAlert } from '../incidents/state.ts';
import type { Attempt, AttemptState, Cause, Incident, IncidentStatus } from './types.ts';

const MOST_ALERTS = 20;

const STATUS_WORDS: Record<IncidentStatus, string> = {
  diagnosing: 'open, being diagnosed',
  waiting: 'open, with a question waiting',
  fixing: 'open, with a change under way',
  fixed: 'open, with its cause fixed',
  'needs-person': 'open, and needs a person',
  closed: 'closed',
};

const STATE_WORDS: Record<AttemptState, string> = {
  asking: 'being planned',
  waiting: 'waiting for a yes',
  running: 'being applied',
  checking: 'applied, and not checked yet',
  fixed: 'applied, and checked to have worked',
  'not-fixed': 'applied, and the problem remained',
  unconfirmed: 'applied, and not seen to work',
  done: 'applied',
  refused: 'refused',
  expired: 'not answered in time',
  withdrawn: 'withdrawn',
  failed: 'failed',
  interrupted: 'interrupted',
};

const inUtc = (time: string): string => formatTime(Date.parse(time));
const section = (title: string, parts: readonly string[]): string[] =>
  parts.length > 0 ? [`## ${title}`, ...parts] : [];

function facts(incident: Incident): string {
  const { status, severity, opened_at: openedAt, closed_at: closedAt, started_by: startedBy, conversations } = incident;
  const lines = [
    `Incident: ${incident.id}, ${severity}, ${STATUS_WORDS[status]}`,
    `Opened: ${inUtc(openedAt)}${startedBy === undefined ? '' : `, by ${markdownText(startedBy)}`}`,
  ];
  if (closedAt)
    lines.push(`Closed: ${inUtc(closedAt)}, after ${formatDuration(Date.parse(closedAt) - Date.parse(openedAt))}`);
  if (conversations.length > 0) lines.push(`In the record: ${conversations.map(markdownCode).join(', ')}`);
  return lines.map((line) => `- ${line}`).join('\n');
}

function describeCause({ finding, link, alerts, gone_at: goneAt }: Cause): string[] {
  const { object, cause, affected, evidence, edit, change } = finding;
  const parts = [`**${markdownText(titleOf(object))}**: ${markdownText(cause)}`];
  if (link === 'namespace' && alerts.length > 0)
    parts.push('The alerts name no object. This is what failed in their namespace.');
  if (affected.length > 0) parts.push(`It affected ${markdownText(listSome(affected.map(titleOf)))}.`);
  if (evidence.length > 0) parts.push(markdownBlock(evidence.join('\n')));
  const diff = edit?.diff ?? change?.diff ?? [];
  if (diff.length > 0) parts.push('What had changed:', markdownBlock(diff.join('\n'), 'diff'));
  if (goneAt) parts.push(`A diagnosis at ${inUtc(goneAt)} no longer found it.`);
  return parts;
}

function describeAttempt({
  summary,
  object,
  state,
  approver,
  change,
  detail,
  preview,
  is_undone: isUndone,
}: Attempt): string[] {
  const sentences = [`**${markdownText(summary)}** (${markdownText(titleOf(object))}): ${STATE_WORDS[state]}.`];
  if (approver) sentences.push(`${state === 'refused' ? 'Refused' : 'Approved'} by ${markdownText(approver)}.`);
  if (change) sentences.push(`Its change is ${markdownCode(change)}${isUndone ? ', which was undone' : ''}.`);
  const parts = [sentences.join(' ')];
  if (detail) parts.push(`${state === 'refused' ? 'Reason' : 'Detail'}: ${markdownText(detail)}`);
  if (preview) parts.push(markdownBlock(preview, 'diff'));
  return parts;
}

function alertList({ alerts, alerts_firing: firing, alerts_resolved: resolved }: Incident): string[] {
  const lines = alerts.slice(0, MOST_ALERTS).map((alert) => {
    const { status, summary } = alert;
    return `- ${markdownText(`${titleOfAlert(alert)}, ${status}${summary ? `: ${summary}` : ''}`)}`;
  });
  const more = firing + resolved - lines.length;
  if (more > 0) lines.push(`- and ${plural(more, 'more alert')}`);
  return lines.length > 0 ? [lines.join('\n')] : [];
}

/** Once there is a cause, only what touches it counts among creations and changes to the cluster as a whole. */
function changesToTell({ causes, background }: Incident): TimelineEntry[] {
  const entries = background.changes?.value?.entries ?? [];
  if (causes.length === 0) return entries;
  const involved = causes.flatMap(({ finding, path }) => [finding.object, ...finding.affected, ...path]);
  return entries.filter(({ type, object }) => {
    const isEditNearby = type !== 'creation' && object.namespace !== undefined;
    return isEditNearby || involved.some((one) => isSameObject(one, object));
  });
}

function timeline(incident: Incident): string {
  const { events } = incident;
  const ofCluster = changesToTell(incident).map(({ time, object, summary, by }): TimelineItem => {
    const writer = by === undefined ? '' : `, by ${by}`;
    return { time, line: markdownText(`${titleOf(object)} ${summary}${writer}`) };
  });
  return markdownTimeline([...ofCluster, ...events.map(({ at, text }) => ({ time: at, line: markdownText(text) }))]);
}

/** What the timeline lacks of the cluster's changes. */
function changesNotTold(incident: Incident): string[] {
  const changes = incident.background.changes?.value;
  if (!changes) return [];
  const { namespace, entries, omitted, not_read: notRead } = changes;
  const lines =
    notRead.length > 0
      ? [
          `Changes not read: ${listSome(
            notRead.map(({ what }) => what),
            10,
          )}.`,
        ]
      : [];
  if (namespace !== undefined && incident.scope.all_namespaces)
    lines.push(`The timeline has no changes of other namespaces than ${namespace}.`);
  if (omitted > 0) lines.push(`The timeline had no room for ${plural(omitted, 'older change')}.`);
  const unrelated = entries.length - changesToTell(incident).length;
  if (unrelated > 0) {
    const what = plural(unrelated, 'creation or cluster-wide change', 'creations and cluster-wide changes');
    lines.push(`The timeline leaves out ${what} with no link to the cause.`);
  }
  return lines;
}

function gaps(incident: Incident): string[] {
  const { diagnosis, background } = incident;
  const lines = (diagnosis?.not_checked ?? []).map(({ what, why }) => `Not checked: ${what} (${why})`);
  if (background.changes?.problem) lines.push(`The cluster’s changes were not read: ${background.changes.problem}`);
  for (const { from, to, why } of background.changes?.value?.gaps ?? [])
    lines.push(`Changes from ${from} to ${to ?? 'now'} may be missing: ${why}`);
  lines.push(...changesNotTold(incident));
  if (diagnosis?.coverage) lines.push(diagnosis.coverage);
  return lines.length > 0 ? [lines.map((line) => `- ${markdownText(line)}`).join('\n')] : [];
}

function modelsWords({ background }: Incident): string[] {
  const { value } = background.investigation ?? {};
  return value
    ? [`The model ${markdownCode(value.model)} wrote this. Nothing has checked it.`, markdownBlock(value.text)]
    : [];
}

export function writeUp(incident: Incident): string {
  const causes = incident.causes.flatMap(describeCause);
  if (incident.unexplained) causes.push(markdownText(incident.unexplained));
  const parts = [
    `# ${markdownText(incident.title)}`,
    facts(incident),
    ...section('Cause', causes.length > 0 ? causes : [markdownText(incident.headline)]),
    ...section('Alerts', alertList(incident)),
    ...section('What was done', incident.attempts.flatMap(describeAttempt)),
    ...section('Timeline (UTC)', [timeline(incident)]),
    ...section('A model’s view', modelsWords(incident)),
    ...section('What was and was not seen', gaps(incident)),
  ];
  return `${parts.join('\n\n')}\n`;
}

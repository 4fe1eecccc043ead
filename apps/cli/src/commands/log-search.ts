// `bowline log` with a filter or --changes.
import { describeApproval, describeDecision, describeEnding, listChanges, searchRecords } from '@bowline/agent';
import type { Found, RecordedChange, RecordedEvent, RecordFilter, Records } from '@bowline/agent';
import { formatTime, indent, oneLine, requireMoment, table, UsageError, textFlag, type FlagValues } from '@bowline/kit';
import { remark } from '../terminal/output.ts';
import type { Invocation } from './command.ts';
import { brief, briefResult } from './log-conversation.ts';

export const FILTER_NAMES = ['since', 'until', 'person', 'tool', 'grep'];

const DATE = /^\d{4}-\d\d-\d\d$/;
const DATE_AND_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d)?)$/;
/** How much of a message is shown before the text that was searched for. */
const LEAD_CHARACTERS = 60;

/** A date or a time with no zone is in UTC, as the log prints them. A date stands for its whole day. */
function momentOf(flags: FlagValues, name: 'since' | 'until'): number | undefined {
  const given = textFlag(flags, name)?.trim();
  const clock = name === 'since' ? '00:00:00' : '23:59:59';
  const text = given?.replace(DATE, `$&T${clock}Z`).replace(DATE_AND_TIME, '$1T$2Z');
  const moment = requireMoment(`--${name}`, text, Date.now());
  // Times are printed to the second, and one that is copied from there must find its entry.
  const isWholeSecond = moment !== undefined && moment % 1000 === 0;
  return name === 'until' && isWholeSecond ? moment + 999 : moment;
}

function filterOf(conversation: string | undefined, { flags, signal }: Invocation): RecordFilter {
  const empty = FILTER_NAMES.find((name) => textFlag(flags, name)?.trim() === '');
  if (empty) throw new UsageError(`--${empty} needs a value.`);
  const since = momentOf(flags, 'since');
  const until = momentOf(flags, 'until');
  if (since !== undefined && until !== undefined && since > until)
    throw new UsageError(`--since, ${formatTime(since)}, is after --until, ${formatTime(until)}.`);
  return {
    conversation,
    since,
    until,
    person: textFlag(flags, 'person'),
    tool: textFlag(flags, 'tool'),
    text: textFlag(flags, 'grep'),
    limit: flags.all ? Infinity : undefined,
    signal,
  };
}

/** The part of a text in which the searched words stand. Undefined if they do not. */
function excerptOf(text: string | undefined, searched: string | undefined): string | undefined {
  if (text === undefined || searched === undefined) return undefined;
  const index = text.toLowerCase().indexOf(searched.toLowerCase());
  if (index < 0) return undefined;
  const start = Math.max(index - LEAD_CHARACTERS, text.lastIndexOf('\n', index) + 1);
  return `${start > 0 ? '… ' : ''}${brief(text.slice(start).toWellFormed(), 200)}`;
}

function describeEvent(event: RecordedEvent, searched: string | undefined): string {
  const head = `${formatTime(Date.parse(event.time))}  ${event.conversations.at(-1)}  ${oneLine(event.caller)}`;
  if (event.type === 'message')
    return `${head}  ${event.role}  ${excerptOf(event.text, searched) ?? brief(event.text)}`;
  const { tool, decisions, preview, result } = event;
  const last = decisions.at(-1);
  const details = last ? [oneLine(describeDecision(last))] : [];
  const inPreview = excerptOf(preview, searched);
  if (inPreview) details.push(`preview: ${inPreview}`);
  const hasEnded = result !== undefined && last?.outcome !== 'waiting' && last?.outcome !== 'repeated';
  const said = hasEnded ? `: ${excerptOf(result.text, searched) ?? briefResult(result.text)}` : '';
  details.push(describeEnding(event) + said);
  return `${head}  ${brief(tool)} ${brief(JSON.stringify(event.arguments), 300)}\n${indent(details.join('\n'))}`;
}

function rowOf(change: RecordedChange) {
  const { time, caller, tool, state, undoes, undone, undone_by: undo } = change;
  const note = { done: '', failed: ' (failed)', 'no result': ' (no result: it may have run)' }[state];
  const what = undoes ? `undo of ${undoes}` : brief(JSON.stringify(change.arguments), 120);
  return {
    time: formatTime(Date.parse(time)),
    change: change.change,
    caller,
    approver: describeApproval(change),
    undone: undo ? `yes, by ${undo.caller}` : undone,
    what: `${tool} ${what}${note}`,
  };
}

/** Prints the hits oldest first, so that the latest ends up beside the prompt. */
function printFound<Hit>({ hits, hasMore }: Found<Hit>, asText: (hits: Hit[]) => string, invocation: Invocation): void {
  const oldestFirst = hits.toReversed();
  invocation.print(invocation.flags.json ? JSON.stringify(oldestFirst, null, 2) : asText(oldestFirst));
  if (hasMore) remark(`These are the latest ${hits.length}. --all gives the older ones too.`);
}

export async function showSearch(records: Records, id: string | undefined, invocation: Invocation): Promise<void> {
  const filter = filterOf(id, invocation);
  const asText = (events: RecordedEvent[]): string =>
    events.map((event) => describeEvent(event, filter.text)).join('\n') || 'Nothing in the record matches.';
  printFound(await searchRecords(records, filter), asText, invocation);
}

export async function showChanges(records: Records, id: string | undefined, invocation: Invocation): Promise<void> {
  function asText(changes: RecordedChange[]): string {
    if (changes.length === 0) return 'No change in the record matches.';
    return table(changes.map(rowOf), ['time', 'change', 'caller', 'approver', 'undone', 'what']);
  }
  printFound(await listChanges(records, filterOf(id, invocation)), asText, invocation);
}

// A write-up of one conversation, in Markdown. It says what the record says, and quotes the model as a model.
import { plural, shorten } from '@bowline/kit';
import { listChanges, type RecordedChange } from './changes.ts';
import type { RecordedCall, RecordedEvent, RecordedMessage } from './events.ts';
import { markdownBlock, markdownCode, markdownText, markdownTimeline, type TimelineItem } from './markdown.ts';
import type { Records, Verification } from './reader.ts';
import { searchRecords } from './search.ts';
import { describeApproval, describeDecision, describeEnding } from './wording.ts';

const MOST_EVENTS = 2000;
const ARGUMENT_BYTES = 300;
/** Of a read's result. What a change did is given whole. */
const EXCERPT_BYTES = 600;

function callAsCode({ tool, arguments: args }: RecordedCall): string {
  return markdownCode(`${tool} ${shorten(JSON.stringify(args), ARGUMENT_BYTES)}`);
}

function messageItem({ time, role, caller, text, model }: RecordedMessage): TimelineItem {
  const lines = {
    user: `${markdownText(caller)} wrote:`,
    assistant: model ? `The model ${markdownCode(model)} wrote:` : 'The model wrote:',
    note: `${markdownText(caller)} ran a command, which gave:`,
    reminder: 'Bowline told the model:',
  };
  return { time, line: lines[role], blocks: [markdownBlock(text)] };
}

function callItems(call: RecordedCall): TimelineItem[] {
  const { time, caller, effect, decisions, preview, result } = call;
  const who = markdownText(caller);
  const earlier = decisions.slice(0, -1).map((decision) => ({
    time: decision.time,
    line: `${callAsCode(call)} for ${who}: ${markdownText(describeDecision(decision))}.`,
  }));
  const last = decisions.at(-1);
  const decided = last && effect !== 'read' ? `${markdownText(describeDecision(last))}; ` : '';
  const blocks = preview ? [markdownBlock(preview, 'diff')] : [];
  if (result?.text) blocks.push(markdownBlock(effect === 'read' ? shorten(result.text, EXCERPT_BYTES) : result.text));
  return [
    ...earlier,
    { time, line: `${callAsCode(call)} for ${who}: ${decided}${markdownText(describeEnding(call))}.`, blocks },
  ];
}

function changeItem(change: RecordedChange): TimelineItem {
  const sentences = [
    `${callAsCode(change)} for ${markdownText(change.caller)}: ${markdownText(describeEnding(change))}.`,
    `Approver: ${markdownText(describeApproval(change))}.`,
  ];
  if (change.change) sentences.push(`Change ${markdownCode(change.change)}.`);
  if (change.undoes) sentences.push(`It undoes ${markdownCode(change.undoes)}.`);
  const undoer = change.undone_by ? `, by ${markdownText(change.undone_by.caller)}` : '';
  sentences.push(`Undone: ${change.undone}${undoer}.`);
  return { time: change.time, line: sentences.join(' ') };
}

function describeVerification({ entries, problems, notes }: Verification): string {
  const [problem] = problems;
  const verdict = problem ? `**ALTERED.** ${problem}` : `verified, ${plural(entries, 'entry', 'entries')}.`;
  return [verdict, ...notes].join(' ');
}

function eventItems(event: RecordedEvent): TimelineItem[] {
  return event.type === 'message' ? [messageItem(event)] : callItems(event);
}

/** The write-up of a conversation: who took part, what was changed, and a timeline of its last 2,000 events. */
export async function reportOn(records: Records, id: string): Promise<string> {
  const filter = { conversation: id, limit: MOST_EVENTS };
  const events = await searchRecords(records, filter);
  const changes = await listChanges(records, filter);
  const oldestFirst = events.hits.toReversed();
  const callers = [...new Set(oldestFirst.map(({ caller }) => markdownText(caller)))];
  const facts = [
    `- Caller: ${callers.join(', ') || 'none'}`,
    `- Record: ${describeVerification(await records.verify(id))}`,
  ];
  const leftOut = `Only the last ${MOST_EVENTS} are here. The record has the earlier ones.`;
  const sections = [
    `# Conversation ${markdownText(id)}`,
    facts.join('\n'),
    '## Changes (UTC)',
    changes.hasMore ? leftOut : '',
    markdownTimeline(changes.hits.toReversed().map(changeItem)) || 'The record has none.',
    '## Timeline (UTC)',
    events.hasMore ? leftOut : '',
    markdownTimeline(oldestFirst.flatMap(eventItems)) || 'The record has no events.',
  ];
  return sections.filter(Boolean).join('\n\n');
}

// Finds calls and messages in the records. Its memory is bounded by the number of hits that are asked for.
import { boundText, byteLength, matchesGlob, MAX_RESULT_BYTES, textsIn } from '@bowline/kit';
import { readEvents, type RecordedEvent } from './events.ts';
import type { Records } from './reader.ts';

const DEFAULT_HITS = 100;

/** An event must pass every test that is given. */
export interface RecordFilter {
  /** A conversation's ID, or its start or end. */
  conversation?: string | undefined;
  /** In milliseconds since 1970. Both ends count. */
  since?: number | undefined;
  until?: number | undefined;
  /** The caller or one who answered, in any case. "unknown" finds those that have no name. */
  person?: string | undefined;
  /** A glob. It leaves out all messages. */
  tool?: string | undefined;
  /** Plain text, in any case: in a message, or in a call's tool, arguments, preview, result or IDs. */
  text?: string | undefined;
  /** Hides the events of other callers than those that it accepts, as from a reader who may not see them. */
  maySee?: ((caller: string) => boolean) | undefined;
  /** Leaves previews out, both of the hits and of what is searched. */
  withoutPreviews?: boolean | undefined;
  /** The most hits to give. The newest are kept. Default 100. */
  limit?: number | undefined;
  signal?: AbortSignal | undefined;
}

export interface Found<Hit> {
  /** Newest first. Each text in them is cut to 8 KB. */
  hits: Hit[];
  /** Whether older hits were left out. To get them, search again with `until`. */
  hasMore: boolean;
}

function peopleIn(event: RecordedEvent): string[] {
  if (event.type === 'message') return [event.caller];
  return [event.caller, ...event.decisions.flatMap(({ approver }) => approver ?? [])];
}

function searchedTexts(event: RecordedEvent): (string | undefined)[] {
  if (event.type === 'message') return [event.text];
  const { tool, preview, result, decisions } = event;
  const ids = [result?.change, result?.undoes, ...decisions.map(({ question }) => question)];
  // The arguments count both as they are printed, and as they are without JSON's escapes.
  return [tool, JSON.stringify(event.arguments), ...textsIn(event.arguments), preview, result?.text, ...ids];
}

function passes(event: RecordedEvent, filter: RecordFilter): boolean {
  const { conversation, since = -Infinity, until = Infinity, tool, maySee } = filter;
  const person = filter.person?.toLowerCase();
  const text = filter.text?.toLowerCase();
  const time = Date.parse(event.time);
  if (time < since || time > until) return false;
  if (maySee && !maySee(event.caller)) return false;
  if (conversation !== undefined && !event.conversations.includes(conversation)) return false;
  if (person !== undefined && !peopleIn(event).some((name) => name.toLowerCase() === person)) return false;
  if (tool !== undefined && (event.type !== 'call' || !matchesGlob(tool, event.tool))) return false;
  return text === undefined || searchedTexts(event).some((searched) => searched?.toLowerCase().includes(text));
}

/** The event with its long texts cut. Arguments that are too long become the cut text of their JSON. */
function bounded<Event extends RecordedEvent>(event: Event): Event {
  const cut = (text: string): string => boundText(text, MAX_RESULT_BYTES, 'The record has them.');
  if (event.type === 'message') return { ...event, text: cut(event.text) };
  const json = JSON.stringify(event.arguments);
  const args = byteLength(json) > MAX_RESULT_BYTES ? cut(json) : event.arguments;
  return { ...event, arguments: args, preview: event.preview && cut(event.preview) };
}

/** When a conversation began. Nothing in it is older. */
async function startOf(records: Records, conversation: string | undefined): Promise<number> {
  if (conversation === undefined) return -Infinity;
  for await (const { time } of records.entries(conversation)) return Date.parse(time);
  return Infinity;
}

/**
 * The newest events that pass the filter and that `isWanted` accepts. `isWanted` is shown every event that is as new as
 * one of the hits, also those that the filter leaves out.
 */
export async function findEvents<Hit extends RecordedEvent>(
  records: Records,
  filter: RecordFilter,
  isWanted: (event: RecordedEvent) => event is Hit,
): Promise<Found<Hit>> {
  const { limit = DEFAULT_HITS, since = -Infinity, signal } = filter;
  const conversation = filter.conversation === undefined ? undefined : await records.find(filter.conversation);
  const resolved = { ...filter, conversation };
  let oldestWanted = Math.max(since, await startOf(records, conversation));
  let kept: { hit: Hit; time: number; order: number }[] = [];
  let order = 0;

  // One more than the limit is kept, to know whether there are more.
  function dropOldest(): void {
    kept = kept.sort((a, b) => b.time - a.time || b.order - a.order).slice(0, limit + 1);
    oldestWanted = Math.max(oldestWanted, kept[limit]?.time ?? -Infinity);
  }
  for await (const event of readEvents(records, () => oldestWanted, signal)) {
    if (filter.withoutPreviews && event.type === 'call') event.preview = undefined;
    if (!isWanted(event) || !passes(event, resolved)) continue;
    kept.push({ hit: bounded(event), time: Date.parse(event.time), order: order++ });
    if (kept.length > 2 * limit) dropOldest();
  }
  dropOldest();
  return { hits: kept.slice(0, limit).map(({ hit }) => hit), hasMore: kept.length > limit };
}

/** Finds calls and messages, across all conversations or in one. A call whose question waited is found once. */
export function searchRecords(records: Records, filter: RecordFilter = {}): Promise<Found<RecordedEvent>> {
  return findEvents(records, filter, (_event): _event is RecordedEvent => true);
}

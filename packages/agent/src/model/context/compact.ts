// Keeps a conversation within the room that it has, by the mildest means that will do.
import { boundText, byteLength } from '@bowline/kit';
import { sizeOf, transcriptOf, type History, type Message } from '../history.ts';

/** Shares of the room. */
const SHORTEN_AT = 0.6;
const SUMMARISE_AT = 0.75;
/** A change to old messages loses the provider's cache from there on, so it has to be worth that. */
const LEAST_GAIN = 0.1;
const LARGEST_SUMMARY = 0.25;
const RECENT_MESSAGES = 4;

/** What the model wrote as a summary. It may be empty, or cut off. */
export interface Notes {
  text: string;
  isWhole: boolean;
}

export interface Compaction {
  history: History;
  /** In bytes. */
  room: number;
  /** Has the model write notes on a transcript. */
  summarise: (transcript: string) => Promise<Notes>;
  /** Records a summary that stands for all but the last `kept` messages. */
  recordSummary: (text: string, kept: number) => void;
}

/** The last message stays as it is, unless it is a step whose own words and arguments fill half the room. */
function keptAfterSummary(last: Message | undefined, room: number): number {
  if (last?.role !== 'assistant') return 1;
  const results = last.calls.reduce((sum, call) => sum + byteLength(call.result.text), 0);
  return sizeOf(last) - results > room / 2 ? 0 : 1;
}

/** Stands in for a summary. What the user said gets half the room, since it may rule something out. */
function excerpts(messages: readonly Message[], partialNotes: string, bytes: number): string {
  const said = messages.filter(({ role }) => role === 'user' || role === 'summary');
  const done = messages.filter((message) => !said.includes(message));
  const parts = [said.map(transcriptOf), [partialNotes, ...done.map(transcriptOf)]];
  return parts.map((texts) => boundText(texts.join('\n'), Math.floor(bytes / 2), '')).join('\n');
}

async function summariseOld({ history, room, summarise, recordSummary }: Compaction): Promise<void> {
  const { messages, request } = history;
  const kept = keptAfterSummary(messages.at(-1), room);
  const old = messages.slice(0, messages.length - kept);
  const replaced = old.filter((message) => message !== request);
  const largest = Math.floor(room * LARGEST_SUMMARY);
  const gain = replaced.reduce((sum, message) => sum + sizeOf(message), 0) - largest;
  if (gain < room * LEAST_GAIN) return;

  const transcript = old.map(transcriptOf).join('\n\n');
  const notes = await summarise(transcript);
  const isUsable = notes.isWhole && notes.text !== '';
  const text = isUsable ? boundText(notes.text, largest, '') : excerpts(replaced, notes.text, largest);
  recordSummary(text, kept);
  history.replaceWithSummary(text, kept);
}

/** Cuts old results, then has old messages summarised, then cuts the latest results. Each only if there is need. */
export async function compact(compaction: Compaction): Promise<void> {
  const { history, room } = compaction;
  const isPast = (share: number): boolean => history.bytes > share * room;
  const isWorthShortening = (spared: number): boolean => history.gainOfShortening(spared) >= room * LEAST_GAIN;

  if (isPast(SHORTEN_AT) && isWorthShortening(RECENT_MESSAGES)) history.shortenResults(RECENT_MESSAGES);
  if (isPast(1) || (isPast(SUMMARISE_AT) && isWorthShortening(1))) history.shortenResults(1);
  if (isPast(SUMMARISE_AT)) await summariseOld(compaction);
  if (isPast(1)) history.cutLatestResults(history.bytes - room);
}

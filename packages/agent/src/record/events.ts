// The entries of a record, joined into what happened: a message, or a call with its decisions and its result.
import type { Effect, FailureKind } from '@bowline/kit';
import type { DecisionFields, RecordEntry } from './format.ts';
import { People, type Answered } from './people.ts';
import type { Records } from './reader.ts';

export interface RecordedDecision extends Pick<DecisionFields, 'outcome' | 'by' | 'rule'> {
  time: string;
  /** These two are set if a person decided. Either may be "unknown". */
  approver?: string | undefined;
  route?: Answered['route'] | undefined;
  question?: string | undefined;
}

export interface RecordedResult {
  text: string;
  failure?: FailureKind | undefined;
  change?: string | undefined;
  undoes?: string | undefined;
  /** What the approver gave as the reason for a no. */
  reason?: string | undefined;
  ms: number;
}

export interface RecordedCall {
  type: 'call';
  /** When it was last decided on, and so when it ran if it did. */
  time: string;
  /** The records that hold it, oldest first. There are several if its question waited across a restart. */
  conversations: string[];
  /** A name, or "unknown". */
  caller: string;
  tool: string;
  arguments: unknown;
  /** Absent if it failed before any decision, as with bad arguments. */
  effect?: Effect | undefined;
  /** Oldest first. The last one is how it ended, or `waiting` if the record has no more. */
  decisions: RecordedDecision[];
  /** What it would do, as last shown. */
  preview?: string | undefined;
  /** Absent if the record has none: the call is under way, or Bowline stopped. */
  result?: RecordedResult | undefined;
}

export interface RecordedMessage {
  type: 'message';
  time: string;
  conversations: string[];
  /** Whose conversation it is. */
  caller: string;
  role: 'user' | 'assistant' | 'note' | 'reminder';
  text: string;
  /** For the assistant: the model that wrote it, as `provider/name`. */
  model?: string | undefined;
}

export type RecordedEvent = RecordedCall | RecordedMessage;

/** A call, or one half of a call whose question waited. */
interface Part {
  call: RecordedCall;
  /** The question whose end this part begins with. */
  follows: string | undefined;
}

/** A file's time can lag a little behind the clock that dates its entries. */
const FILE_TIME_SLACK_MS = 2000;

/** The question that a call was left to wait on, if that is the last that is known of it. */
function awaitedQuestion({ decisions }: RecordedCall): string | undefined {
  const last = decisions.at(-1);
  return last?.outcome === 'waiting' ? last.question : undefined;
}

/** Whether a decision lets its call run. */
export function letsRun({ outcome }: RecordedDecision): boolean {
  return outcome === 'allowed' || outcome === 'approved' || outcome === 'left to the host';
}

function addToCall(call: RecordedCall, entry: RecordEntry, people: People): void {
  if (entry.type === 'decision') {
    const { time, outcome, by, rule, question } = entry;
    call.decisions.push({ time, outcome, by, ...people.answered(entry), rule, question });
    call.time = time;
    call.effect = entry.effect;
    call.preview = entry.preview ?? call.preview;
  }
  if (entry.type === 'result') {
    const { text, failure, change, undoes, userReason: reason, ms } = entry;
    call.result = { text, failure, change, undoes, reason, ms };
  }
}

/** The messages and the parts of calls in one record. Calls that overlap are told apart by their IDs. */
async function* partsOf(records: Records, id: string): AsyncGenerator<Part | RecordedMessage> {
  const people = new People();
  const conversations = [id];
  let openedWith: string | undefined;
  let open: { callId: string; part: Part }[] = [];

  for await (const entry of records.entries(id)) {
    people.follow(entry);
    const { time } = entry;
    if (entry.type === 'start' || entry.type === 'resume') openedWith = entry.model;
    if (entry.type === 'resume') {
      yield* open.map(({ part }) => part);
      open = [];
    } else if (entry.type === 'message' && entry.text.trim() !== '') {
      const { role, text } = entry;
      const model = entry.role === 'assistant' ? (entry.model ?? openedWith) : undefined;
      yield { type: 'message', time, conversations, caller: people.caller(), role, text, model };
    } else if (entry.type === 'call') {
      const called = { caller: people.caller(entry), tool: entry.tool, arguments: entry.arguments ?? {} };
      const call: RecordedCall = { type: 'call', time, conversations, ...called, decisions: [] };
      open.push({ callId: entry.id, part: { call, follows: entry.question } });
    } else if (entry.type === 'decision' || entry.type === 'result') {
      const index = open.findLastIndex(({ callId }) => callId === entry.id);
      const part = open[index]?.part;
      if (!part) continue;
      addToCall(part.call, entry, people);
      if (entry.type === 'decision') continue;
      open.splice(index, 1);
      yield part;
    }
  }
  yield* open.map(({ part }) => part);
}

function joinParts(first: Part, second: Part): Part {
  const conversations = [...new Set([...first.call.conversations, ...second.call.conversations])];
  const decisions = [...first.call.decisions, ...second.call.decisions];
  const { effect = first.call.effect, preview = first.call.preview } = second.call;
  return { call: { ...second.call, conversations, decisions, effect, preview }, follows: first.follows };
}

/** Holds the halves of calls until their other halves turn up, in any order. */
class Halves {
  readonly #byAwaited = new Map<string | undefined, Part>();
  readonly #byFollowed = new Map<string | undefined, Part>();

  /** Gives the call if it is now whole. */
  add(given: Part): RecordedCall | undefined {
    let part = given;
    const earlier = this.#take(this.#byAwaited.get(part.follows));
    if (earlier) part = joinParts(earlier, part);
    const later = this.#take(this.#byFollowed.get(awaitedQuestion(part.call)));
    if (later) part = joinParts(part, later);

    const awaited = awaitedQuestion(part.call);
    if (awaited === undefined && part.follows === undefined) return part.call;
    if (awaited !== undefined) this.#byAwaited.set(awaited, part);
    if (part.follows !== undefined) this.#byFollowed.set(part.follows, part);
    return undefined;
  }

  /** The calls that still wait, or whose beginning was not read. */
  rest(): RecordedCall[] {
    const parts = new Set([...this.#byAwaited.values(), ...this.#byFollowed.values()]);
    return [...parts].map(({ call }) => call);
  }

  #take(part: Part | undefined): Part | undefined {
    if (!part) return undefined;
    this.#byAwaited.delete(awaitedQuestion(part.call));
    this.#byFollowed.delete(part.follows);
    return part;
  }
}

/**
 * Yields each message and each call once, in no certain order. It reads the records that were last written to first,
 * and stops at the first that holds nothing after `oldestWanted()`. That time may rise as the reading goes on.
 */
export async function* readEvents(
  records: Records,
  oldestWanted: () => number,
  signal?: AbortSignal,
): AsyncGenerator<RecordedEvent> {
  const halves = new Halves();
  for (const { id, writtenAt } of await records.listWithTimes()) {
    if (writtenAt + FILE_TIME_SLACK_MS < oldestWanted()) break;
    for await (const part of partsOf(records, id)) {
      signal?.throwIfAborted();
      const event = 'call' in part ? halves.add(part) : part;
      if (event) yield event;
    }
  }
  yield* halves.rest();
}

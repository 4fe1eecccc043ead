import { boundText, byteLength, fairShares, markUntrusted } from '@bowline/kit';
import type { CallResult } from '../call/types.ts';
import type { ExtraFields, ModelCall, RecordEntry } from '../record/format.ts';

const SHORTENED_BYTES = 400;
const NOT_RUN: CallResult = { text: 'The conversation was interrupted before this call ran.', failure: 'failed' };
const MAY_HAVE_RUN: CallResult = {
  text: 'The conversation was interrupted during this call. It may have taken effect: check before repeating it.',
  failure: 'failed',
};

export interface StepCall extends ModelCall {
  result: CallResult;
}

/** A part of a reply, with what the provider attached to it. A call is given by its place in the step's calls. */
export type SignedPart = { metadata: unknown } & (
  | { type: 'reasoning' | 'text'; text: string }
  | { type: 'call'; index: number }
);

/** A reply that the provider signed. It can go back only whole and in order, and is not recorded. */
export interface SignedReply {
  parts: SignedPart[];
  /** A hash of the request that it answered. */
  request: string;
}

/** One reply of the model, with the results of its calls, so that the two can never be parted. */
export interface Step {
  role: 'assistant';
  text: string;
  calls: StepCall[];
  /** Who wrote it, as `provider/name`. A resumed conversation may have another model. */
  model: string | undefined;
  signed?: SignedReply | undefined;
  extra?: ExtraFields | undefined;
}

/** What the user asked for. `situation` gives the time and the mode in which it was sent. */
export interface Request {
  role: 'user';
  text: string;
  situation?: string | undefined;
}

/** A `note` is the output of the user's own command. A `reminder` is Bowline's own word to the model. */
export type Message = Request | { role: 'note' | 'summary' | 'reminder'; text: string } | Step;

/** Gives a call the result that stands if the conversation breaks off before it runs. */
export const awaitingResult = (call: ModelCall): StepCall => ({ ...call, result: NOT_RUN });

/** A call's result as the model reads it: marked as untrusted, with the user's reason for a no outside the mark. */
export function resultForModel({ tool, result }: StepCall): string {
  const marked = markUntrusted(result.text || '(no output)', tool);
  return result.userReason ? `${marked}\nThe user refused this call, and says: ${result.userReason}` : marked;
}

/** A message's text as the model reads it. A note and a summary are marked as untrusted. */
export function textForModel(message: Message): string {
  const { role, text } = message;
  if (message.role === 'user' && message.situation) return `${text}\n\n(${message.situation})`;
  if (role === 'note') return `I ran a command myself. Its output:\n${markUntrusted(text, 'command')}`;
  if (role === 'summary') return `Your notes on the conversation so far:\n${markUntrusted(text, 'summary')}`;
  return text;
}

/** A message as plain text, to measure it or to have it summarised. */
export function transcriptOf(message: Message): string {
  if (message.role !== 'assistant') return `USER: ${textForModel(message)}`;
  const calls = message.calls.map(
    (call) => `CALL ${call.tool} ${JSON.stringify(call.arguments)}\n${resultForModel(call)}`,
  );
  return [`ASSISTANT: ${message.text}`, ...calls].join('\n');
}

/** About how many bytes a message adds to a request, with the reasoning that goes back with it. */
export function sizeOf(message: Message): number {
  const size = byteLength(transcriptOf(message));
  if (message.role !== 'assistant') return size;
  const signed = message.signed?.parts.map((part) => (part.type === 'reasoning' ? part.text : '')) ?? [];
  const extra = Object.values(message.extra?.message ?? {}).filter((value) => typeof value === 'string');
  return size + byteLength([...signed, ...extra].join(''));
}

function cutResult(call: StepCall, bytes: number, advice: string): void {
  call.result = { ...call.result, text: boundText(call.result.text, bytes, advice) };
}

/** What the model is shown of a conversation. All of it is redacted. */
export class History {
  messages: Message[] = [];
  /** The model of the part of the record that is being replayed. */
  #replayedModel: string | undefined;
  /** That of the last request which a summary has replaced. */
  #summarisedSituation: string | undefined;

  /** The size of all messages. */
  get bytes(): number {
    return this.messages.reduce((sum, message) => sum + sizeOf(message), 0);
  }

  /** The user's latest request. */
  get request(): Request | undefined {
    return this.messages.findLast((message) => message.role === 'user');
  }

  /** What the model was told with the user's latest request. */
  get situation(): string | undefined {
    return this.request?.situation ?? this.#summarisedSituation;
  }

  /** Rebuilds the conversation from its record, an entry at a time. */
  replay(entry: RecordEntry): void {
    switch (entry.type) {
      case 'start':
      case 'resume':
        this.#replayedModel = entry.model;
        return;
      case 'summary':
        return entry.requested ? this.replaceAll(entry.text) : this.replaceWithSummary(entry.text, entry.kept);
      case 'message':
        return this.#replayMessage(entry);
      case 'decision':
        // Until its result is read, nobody knows how far the call got.
        if (['allowed', 'approved', 'left to the host'].includes(entry.outcome))
          this.#setResult(entry.id, MAY_HAVE_RUN);
        return;
      case 'result':
        return this.#setResult(entry.id, { text: entry.text, failure: entry.failure, userReason: entry.userReason });
      default:
        return;
    }
  }

  #replayMessage(entry: Extract<RecordEntry, { type: 'message' }>): void {
    const { text } = entry;
    if (entry.role === 'assistant') {
      const calls = entry.calls.map(awaitingResult);
      const { model = this.#replayedModel, extra } = entry;
      this.messages.push({ role: 'assistant', text, calls, model, extra });
    } else if (entry.role === 'user') {
      this.messages.push({ role: 'user', text, situation: entry.situation });
    } else {
      this.messages.push({ role: entry.role, text });
    }
  }

  /** A call that the model did not make is in no message, and is passed over. */
  #setResult(callId: string, result: CallResult): void {
    const last = this.messages.at(-1);
    if (last?.role !== 'assistant') return;
    const call = last.calls.find(({ id }) => id === callId);
    if (call) call.result = result;
  }

  /** The calls of all but the last `spared` messages. */
  #oldCalls(spared: number): StepCall[] {
    const old = this.messages.slice(0, Math.max(this.messages.length - spared, 0));
    return old.flatMap((message) => (message.role === 'assistant' ? message.calls : []));
  }

  /** How many bytes `shortenResults` would save. */
  gainOfShortening(spared: number): number {
    const gains = this.#oldCalls(spared).map(({ result }) => Math.max(byteLength(result.text) - SHORTENED_BYTES, 0));
    return gains.reduce((sum, gain) => sum + gain, 0);
  }

  /** Cuts each result to its start and end, except in the last `spared` messages. */
  shortenResults(spared: number): void {
    for (const call of this.#oldCalls(spared)) cutResult(call, SHORTENED_BYTES, 'This is an old result.');
  }

  /** Takes this many bytes out of the last step's results, from the largest first. */
  cutLatestResults(bytes: number): void {
    const last = this.messages.at(-1);
    if (last?.role !== 'assistant') return;
    const sizes = last.calls.map(({ result }) => byteLength(result.text));
    const total = sizes.reduce((sum, size) => sum + size, 0);
    const shares = fairShares(sizes, Math.max(total - bytes, 0));
    for (const [index, call] of last.calls.entries()) {
      const share = Math.max(shares[index] ?? 0, SHORTENED_BYTES);
      cutResult(call, share, 'They do not fit your context. Narrow the request to see them.');
    }
  }

  /** Replaces the whole conversation with a summary. */
  replaceAll(text: string): void {
    this.#summarisedSituation = this.situation;
    this.messages = [{ role: 'summary', text }];
  }

  /** Replaces all but the last `kept` messages with a summary. The user's latest request stays word for word. */
  replaceWithSummary(text: string, kept: number): void {
    const recent = this.messages.slice(Math.max(this.messages.length - kept, 0));
    const { request } = this;
    if (request && !recent.includes(request)) recent.unshift(request);
    this.messages = [{ role: 'summary', text }, ...recent];
  }
}

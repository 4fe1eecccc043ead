import { boundText, byteLength, markUntrusted } from '@bowline/kit';
import type { CallResult } from '../call/types.ts';
import type { ModelCall, RecordEntry } from '../record/format.ts';

const SHORTENED_BYTES = 400;
const NOT_RUN: CallResult = { text: 'The conversation was interrupted before this call ran.', failure: 'failed' };
const MAY_HAVE_RUN: CallResult = {
  text: 'The conversation was interrupted during this call. It may have taken effect: check before repeating it.',
  failure: 'failed',
};

export interface StepCall extends ModelCall {
  result: CallResult;
  /** The provider's own, to be sent back. Not recorded. */
  metadata?: unknown;
}

/** One reply of the model, with the results of its calls, so that the two can never be parted. */
export interface Step {
  role: 'assistant';
  text: string;
  calls: StepCall[];
  reasoning?: { text: string; metadata: unknown }[];
}

export type Message = { role: 'user' | 'note' | 'summary'; text: string } | Step;

export const awaitingResult = (call: ModelCall): StepCall => ({ ...call, result: NOT_RUN });

export function resultForModel({ tool, result }: StepCall): string {
  const marked = markUntrusted(result.text || '(no output)', tool);
  return result.userReason ? `${marked}\nThe user refused this call, and says: ${result.userReason}` : marked;
}

export function textForModel({ role, text }: Message): string {
  if (role === 'note') return `I ran a command myself. Its output:\n${markUntrusted(text, 'command')}`;
  if (role === 'summary') return `Your notes on the conversation so far:\n${markUntrusted(text, 'summary')}`;
  return text;
}

export function transcriptOf(message: Message): string {
  if (message.role !== 'assistant') return `USER: ${textForModel(message)}`;
  const calls = message.calls.map(
    (call) => `CALL ${call.tool} ${JSON.stringify(call.arguments)}\n${resultForModel(call)}`,
  );
  return [`ASSISTANT: ${message.text}`, ...calls].join('\n');
}

/** What the model is shown of a conversation. All of it is redacted. */
export class History {
  messages: Message[] = [];

  get bytes(): number {
    return this.messages.reduce((sum, message) => sum + byteLength(transcriptOf(message)), 0);
  }

  /** Rebuilds the conversation from its record, an entry at a time. */
  replay(entry: RecordEntry): void {
    if (entry.type === 'summary') this.replaceWithSummary(entry.text, entry.kept);
    else if (entry.type === 'message') {
      const { text } = entry;
      if (entry.role === 'assistant')
        this.messages.push({ role: entry.role, text, calls: entry.calls.map(awaitingResult) });
      else this.messages.push({ role: entry.role, text });
    } else if (entry.type === 'decision' || entry.type === 'result') {
      const last = this.messages.at(-1);
      const call = last?.role === 'assistant' ? last.calls.find(({ id }) => id === entry.id) : undefined;
      if (!call) return;
      if (entry.type === 'result')
        call.result = { text: entry.text, failure: entry.failure, userReason: entry.userReason };
      else if (entry.outcome !== 'refused') call.result = MAY_HAVE_RUN;
    }
  }

  /** Cuts the results of all but the last `spared` messages to their two ends. */
  shortenResults(spared: number): void {
    for (const message of this.messages.slice(0, Math.max(this.messages.length - spared, 0))) {
      if (message.role !== 'assistant') continue;
      for (const call of message.calls)
        call.result = { ...call.result, text: boundText(call.result.text, SHORTENED_BYTES, 'This is an old result.') };
    }
  }

  /** The user's latest request stays word for word, wherever it is. */
  replaceWithSummary(text: string, kept: number): void {
    const recent = this.messages.slice(Math.max(this.messages.length - kept, 0));
    const request = this.messages.findLast(({ role }) => role === 'user');
    this.messages = [{ role: 'summary', text }, ...(request && !recent.includes(request) ? [request] : []), ...recent];
  }
}

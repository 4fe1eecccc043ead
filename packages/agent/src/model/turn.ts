import { setTimeout as sleep } from 'node:timers/promises';
import { boundText, byteLength, messageOf } from '@bowline/kit';
import { Call, resolveCall, type Surroundings } from '../call/path.ts';
import type { CallEvent } from '../call/types.ts';
import type { Entry } from '../catalogue/catalogue.ts';
import type { ModelClient, ModelRequest, Reply } from './client.ts';
import { transcriptOf, type History, type Step, type StepCall } from './history.ts';
import { SUMMARY_PROMPT } from './prompts.ts';
import type { ResolvedModel } from './settings.ts';

/** On the low side, as for logs and YAML, so that the estimate errs towards room. */
const BYTES_PER_TOKEN = 3;
const SHORTEN_AT = 0.6;
const SUMMARISE_AT = 0.75;
const RECENT_MESSAGES = 4;
const MOST_IDENTICAL_FAILURES = 3;
const MOST_READS_AT_ONCE = 8;
const BROKEN_REPLY_WAITS_MS = [500, 2000];

export type StopReason =
  | 'finished'
  | 'cancelled'
  | 'step-limit'
  | 'repeated-failure'
  | 'output-limit'
  | 'filtered'
  | 'empty-reply';

export type AgentEvent =
  | { type: 'text'; text: string }
  | CallEvent
  /** Of one request to the model. */
  | { type: 'usage'; inputTokens: number; outputTokens: number }
  | { type: 'notice'; message: string }
  /** `text` is the model's last reply. */
  | { type: 'done'; reason: StopReason; text: string };

export interface TurnParts {
  around: Surroundings;
  history: History;
  client: ModelClient;
  model: ResolvedModel;
  system(): string;
  tools(): Entry[];
  signal: AbortSignal;
  emit: (event: AgentEvent) => void;
}

/** The model and its calls in turn, until it has answered the user. */
export class Turn {
  readonly #parts: TurnParts;
  readonly #failures = new Map<string, number>();
  #text = '';

  constructor(parts: TurnParts) {
    this.#parts = parts;
  }

  async run(): Promise<void> {
    const { signal, emit } = this.#parts;
    const reason = await this.#loop().catch((error: unknown): StopReason => {
      if (!signal.aborted) throw error;
      return 'cancelled';
    });
    emit({ type: 'done', reason, text: this.#text });
  }

  async #loop(): Promise<StopReason> {
    const { history, model, signal, emit } = this.#parts;
    for (let steps = 0; steps < model.maxSteps; steps++) {
      const [system, tools] = [this.#parts.system(), this.#parts.tools()];
      await this.#makeRoom(
        byteLength(system + JSON.stringify(tools.map(({ tool, schema }) => [tool.description, schema]))),
      );
      const onText = (text: string): void => emit({ type: 'text', text });
      const { step, cutOff } = await this.#ask({ system, tools, messages: history.messages, signal, onText });
      const given = step.calls.map((call) => call.arguments);
      this.#keep(step);
      if (step.calls.length === 0) return cutOff ?? (step.text.trim() ? 'finished' : 'empty-reply');
      await this.#perform(step.calls, given);
      if (signal.aborted) return 'cancelled';
      if (Math.max(0, ...this.#failures.values()) >= MOST_IDENTICAL_FAILURES) return 'repeated-failure';
    }
    return 'step-limit';
  }

  /** No call runs before a reply is whole, so a broken one can safely be asked for again. */
  async #ask(request: ModelRequest, waits = BROKEN_REPLY_WAITS_MS): Promise<Reply> {
    const { client, emit, signal, around } = this.#parts;
    try {
      const reply = await client.ask(request);
      emit({ type: 'usage', inputTokens: reply.inputTokens, outputTokens: reply.outputTokens });
      return reply;
    } catch (error) {
      const [wait, ...later] = waits;
      if (!(error instanceof Error) || error.name !== 'BrokenReplyError' || wait === undefined) throw error;
      emit({ type: 'notice', message: `${around.secrets.redact(messageOf(error))}. Asking again.` });
      await sleep(wait, undefined, { signal });
      return this.#ask(request, later);
    }
  }

  /** A secret that the model wrote itself is not sent back to it either. */
  #keep(step: Step): void {
    const { secrets, record } = this.#parts.around;
    this.#text = step.text = secrets.redact(step.text);
    // Arguments that were not valid JSON have no shape to redact by.
    for (const call of step.calls)
      call.arguments = typeof call.arguments === 'string' ? {} : secrets.redactArguments(call.arguments);
    // Reasoning is signed, so it can only be kept whole or dropped.
    step.reasoning = step.reasoning?.filter(({ text }) => !secrets.holdsKnownSecret(text));
    const calls = step.calls.map(({ id, tool, arguments: args }) => ({ id, tool, arguments: args }));
    record.append({ type: 'message', role: 'assistant', text: step.text, calls });
    this.#parts.history.messages.push(step);
  }

  #reads(tool: string, args: unknown): boolean {
    try {
      return resolveCall(this.#parts.around, tool, args)[0].tool.effect === 'read';
    } catch {
      return true;
    }
  }

  /** Reads that stand together run together. Anything else runs alone, in the model's order. */
  async #perform(calls: StepCall[], given: unknown[]): Promise<void> {
    const { around, signal, emit } = this.#parts;
    const running: Promise<void>[] = [];
    for (const [index, call] of calls.entries()) {
      const reads = this.#reads(call.tool, given[index]);
      if (!reads || running.length >= MOST_READS_AT_ONCE) await Promise.all(running.splice(0));
      const performed = new Call(around, call.id, { signal, onEvent: emit })
        .perform(call.tool, given[index])
        .then((result) => {
          call.result = result;
          const key = JSON.stringify([call.tool, call.arguments]);
          if (result.failure) this.#failures.set(key, (this.#failures.get(key) ?? 0) + 1);
          // After a change, trying the same thing again is no longer going in circles.
          else if (reads) this.#failures.delete(key);
          else this.#failures.clear();
        });
      if (reads) running.push(performed);
      else await performed;
    }
    await Promise.all(running);
  }

  async #makeRoom(fixedBytes: number): Promise<void> {
    const { history, model, around, signal, emit } = this.#parts;
    const room = model.contextTokens * BYTES_PER_TOKEN;
    const isPast = (share: number): boolean => fixedBytes + history.bytes > share * room;
    if (isPast(SHORTEN_AT)) history.shortenResults(RECENT_MESSAGES);
    if (isPast(SUMMARISE_AT)) history.shortenResults(1);
    const old = history.messages.slice(0, -1);
    if (!isPast(SUMMARISE_AT) || !old.some(({ role }) => role === 'assistant')) return;

    emit({ type: 'notice', message: 'Summarising the conversation so far, to make room.' });
    const transcript = boundText(old.map(transcriptOf).join('\n\n'), Math.floor(SUMMARISE_AT * room), '');
    const messages = [{ role: 'user', text: transcript } as const];
    const { step } = await this.#ask({ system: SUMMARY_PROMPT, messages, tools: [], signal, onText: () => {} });
    const text = around.secrets.redact(step.text);
    if (!text.trim()) throw new Error('The model wrote no summary, so the conversation is left as it was.');
    around.record.append({ type: 'summary', text, kept: 1 });
    history.replaceWithSummary(text, 1);
  }
}

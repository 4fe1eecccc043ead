import { boundText, byteLength, UsageError } from '@bowline/kit';
import type { CallServices } from '../call/judge.ts';
import type { CatalogueEntry } from '../catalogue/catalogue.ts';
import { compact, type Notes } from './context/compact.ts';
import { fewestTokens, type RequestSize } from './context/tokens.ts';
import { contextTooSmall, enlargeOllama, formatTokens, promptTooLarge, type Limits } from './context/too-large.ts';
import { TruncationWatch } from './context/truncation.ts';
import { LEAST_ROOM_BYTES, type ContextWindow } from './context/window.ts';
import { OverflowError } from './errors.ts';
import type { AgentEvent } from './events.ts';
import { sizeOf, transcriptOf, type History, type Message } from './history.ts';
import { SUMMARY_PROMPT, summaryPromptKeeping } from './prompts.ts';
import { withRetries } from './retry.ts';
import type { ResolvedModel } from './settings.ts';
import type { ModelClient, Reply } from './wire/client.ts';

const MOST_OVERFLOWS = 6;

/** What goes before the conversation in every request. */
export interface Preamble {
  system: string;
  tools: readonly CatalogueEntry[];
}

export interface AskerOptions {
  services: Pick<CallServices, 'secrets' | 'record'>;
  history: History;
  client: ModelClient;
  model: ResolvedModel;
  window: ContextWindow;
}

/** The turn on whose behalf the model is asked. */
export interface TurnLink {
  signal: AbortSignal;
  emit: (event: AgentEvent) => void;
}

/** The size of what goes before the conversation. */
export function fixedBytes({ system, tools }: Preamble): number {
  const described = tools.map(({ name, tool, schema }) => ({ name, description: tool.description, schema }));
  return byteLength(system + JSON.stringify(described));
}

/** Asks the model for a conversation's next step, and keeps the conversation within the model's context. */
export class Asker {
  readonly #options: AskerOptions;
  readonly #truncation: TruncationWatch;
  /** The size of the conversation in the latest request. */
  #sentBytes = 0;

  constructor(options: AskerOptions) {
    this.#options = options;
    this.#truncation = new TruncationWatch(options.window);
  }

  /** Throws if a prompt cannot fit even alone, so that it never enters the conversation. */
  checkPrompt(prompt: string, preamble: Preamble): void {
    const limits = this.#limits(fixedBytes(preamble));
    const bytes = byteLength(prompt);
    const { window } = limits;
    const room = Math.max(window.roomBeside(limits.fixed), LEAST_ROOM_BYTES);
    if (fewestTokens(bytes) <= window.counter.estimate({ fixed: 0, conversation: room })) return;
    throw new UsageError(`${promptTooLarge(limits, bytes)} Nothing was sent.`);
  }

  #limits(fixed: number): Limits {
    return { window: this.#options.window, fixed, isOllama: this.#truncation.ollamaTokens !== undefined };
  }

  /** The model's next reply. After an overflow it makes more room, and asks again. */
  async next(preamble: Preamble, turn: TurnLink): Promise<Reply> {
    const { history } = this.#options;
    const fixed = fixedBytes(preamble);
    const refusedSizes: number[] = [];
    for (;;) {
      try {
        await this.#makeRoom(fixed, turn);
        return await this.#ask(preamble, history.messages, turn, (text) => turn.emit({ type: 'text', text }));
      } catch (error) {
        if (!(error instanceof OverflowError)) throw error;
        const isStuck = refusedSizes.includes(this.#sentBytes) || refusedSizes.length === MOST_OVERFLOWS;
        refusedSizes.push(this.#sentBytes);
        this.#afterOverflow(error, this.#limits(fixed), isStuck, turn);
      }
    }
  }

  /** Says that room is being made, or throws if none can be. */
  #afterOverflow(error: OverflowError, limits: Limits, isStuck: boolean, turn: TurnLink): void {
    const { window, history } = this.#options;
    const room = window.roomBeside(limits.fixed);
    const promptBytes = history.request ? sizeOf(history.request) : 0;
    let cause: string | undefined;
    if (room < LEAST_ROOM_BYTES) cause = contextTooSmall(limits);
    else if (promptBytes > room) cause = promptTooLarge(limits, promptBytes);
    else if (isStuck) cause = 'The conversation cannot be made smaller.';
    if (cause) {
      // The user may now give the server a larger context.
      window.forget();
      throw new Error(`${error.message}\n${cause}`);
    }
    const size = window.isLearnt ? ` of ${formatTokens(window.tokens)} tokens` : '';
    const advice = limits.isOllama ? ` ${enlargeOllama(window)} to keep more.` : '';
    this.#notify(turn, `The conversation does not fit the model’s context${size}. Making room.${advice}`);
  }

  #notify({ emit }: TurnLink, message: string): void {
    emit({ type: 'notice', message: this.#options.services.secrets.redact(message) });
  }

  async #makeRoom(fixed: number, turn: TurnLink): Promise<void> {
    const { history, window, services } = this.#options;
    await compact({
      history,
      room: Math.max(window.roomBeside(fixed), LEAST_ROOM_BYTES),
      summarise: (transcript) => {
        this.#notify(turn, 'Summarising the conversation so far, to make room.');
        return this.#summarise(transcript, SUMMARY_PROMPT, turn);
      },
      recordSummary: (text, kept) => services.record.append({ type: 'summary', text, kept }),
    });
  }

  /** Replaces the whole conversation with a summary, if that is smaller. `keep` is the user's word on what matters. */
  async compactAll(keep: string, turn: TurnLink): Promise<boolean> {
    const { history, services } = this.#options;
    const transcript = history.messages.map(transcriptOf).join('\n\n');
    const { text, isWhole } = await this.#summariseWithinLimit(transcript, summaryPromptKeeping(keep), turn);
    if (!isWhole || text === '') throw new Error('The model wrote no whole summary, so the conversation is as it was.');
    if (sizeOf({ role: 'summary', text }) >= history.bytes) return false;
    services.record.append({ type: 'summary', text, kept: 0, requested: true });
    history.replaceAll(text);
    return true;
  }

  /** Each overflow teaches the window, so the next request is smaller. */
  async #summariseWithinLimit(transcript: string, system: string, turn: TurnLink): Promise<Notes> {
    for (let overflows = 0; ; overflows++) {
      try {
        return await this.#summarise(transcript, system, turn);
      } catch (error) {
        if (!(error instanceof OverflowError) || overflows === MOST_OVERFLOWS) throw error;
      }
    }
  }

  async #summarise(transcript: string, system: string, turn: TurnLink): Promise<Notes> {
    const { window, services } = this.#options;
    const preamble = { system, tools: [] };
    const text = boundText(transcript, Math.floor(window.roomBeside(fixedBytes(preamble)) * 0.8), '');
    const { answer, cutOff } = await this.#ask(preamble, [{ role: 'user', text }], turn, () => {});
    return { text: cutOff === 'filtered' ? '' : services.secrets.redact(answer).trim(), isWhole: !cutOff };
  }

  /** One request, from whose count or refusal the window learns. */
  async #ask(preamble: Preamble, messages: Message[], turn: TurnLink, onText: (text: string) => void): Promise<Reply> {
    const { client, window } = this.#options;
    const { signal, emit } = turn;
    const size = { fixed: fixedBytes(preamble), conversation: messages.reduce((sum, one) => sum + sizeOf(one), 0) };
    this.#sentBytes = size.conversation;

    // The reply to a request that Ollama may have cut is held back until its count tells.
    let held: string[] | undefined;
    const request = {
      ...preamble,
      messages,
      signal,
      onText: (text: string) => (held ? held.push(text) : onText(text)),
      onOllamaContext: (tokens: number) => {
        held = this.#truncation.isInDoubt(size, messages, tokens) ? [] : undefined;
      },
    };
    try {
      const notify = (message: string): void => this.#notify(turn, message);
      const reply = await withRetries(() => client.ask(request), signal, notify);
      if (held) this.#truncation.settleDoubt(size, reply.inputTokens);
      for (const text of held ?? []) onText(text);
      emit({ type: 'usage', inputTokens: reply.inputTokens, outputTokens: reply.outputTokens });
      this.#learnFromCount(size, reply.inputTokens, turn);
      return reply;
    } catch (error) {
      if (error instanceof OverflowError) window.learnOverflow(size, error.overflow);
      throw error;
    }
  }

  #learnFromCount(size: RequestSize, counted: number, turn: TurnLink): void {
    const { model, window } = this.#options;
    if (model.provider !== 'openai-compatible' || !this.#truncation.looksCut(size, counted)) {
      window.learnCount(size, counted);
      return;
    }
    const warning = this.#truncation.warning(counted);
    if (warning) this.#notify(turn, warning);
  }
}

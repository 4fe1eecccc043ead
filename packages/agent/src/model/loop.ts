import { untilAborted, UsageError, type ClusterPlace } from '@bowline/kit';
import type { CallServices } from '../call/judge.ts';
import { Asker, fixedBytes, type Preamble, type TurnLink } from './asker.ts';
import type { Compacted } from './context/compacted.ts';
import { ContextWindow, type ContextUse } from './context/window.ts';
import type { History } from './history.ts';
import { describeSituation } from './prompts.ts';
import type { ModelSettings } from './providers.ts';
import { limitsOf, resolveModel, type ModelLimits, type ResolvedModel } from './settings.ts';
import { Turn } from './turn.ts';
import type { ModelClient } from './wire/client.ts';

export interface LoopOptions {
  settings: ModelSettings | undefined;
  services: CallServices;
  history: History;
  /** Starts the sources. */
  start: () => Promise<void>;
  preamble: () => Preamble;
  place: () => ClusterPlace | undefined;
}

/** One model's side of one conversation. What it learns about the model's server lasts from turn to turn. */
export class ModelLoop {
  readonly #options: LoopOptions;
  #window: ContextWindow | undefined;
  #client: ModelClient | undefined;
  #asker: Asker | undefined;

  constructor(options: LoopOptions) {
    this.#options = options;
  }

  /** Undefined with no model, or before anything was said. */
  get contextUse(): ContextUse | undefined {
    const { settings, history, preamble } = this.#options;
    if (!settings || history.messages.length === 0) return undefined;
    return this.#windowOf(limitsOf(settings)).useBy({ fixed: fixedBytes(preamble()), conversation: history.bytes });
  }

  /** Adds a prompt to the conversation, and runs the model's turn. */
  async run(prompt: string, link: TurnLink): Promise<void> {
    const { settings, services, history, preamble, place } = this.#options;
    const model = resolveModel(settings, process.env);
    const asker = await this.#prepare(model, link.signal);
    const text = this.#mask(prompt);
    asker.checkPrompt(text, preamble());
    const facts = { now: new Date(), isPlanMode: services.policy.mode === 'plan', place: place() };
    const situation = services.secrets.redact(describeSituation(facts, history.situation));
    services.record.append({ type: 'message', role: 'user', text, situation });
    history.messages.push({ role: 'user', text, situation });
    await new Turn({ services, history, asker, maxSteps: model.maxSteps, preamble, ...link }).run();
  }

  /** Replaces the conversation with the model's summary of it. */
  async compact(keep: string, link: TurnLink): Promise<Compacted> {
    const { settings, history, preamble } = this.#options;
    const model = resolveModel(settings, process.env);
    if (history.messages.length === 0)
      throw new UsageError('Nothing has been said yet, so there is nothing to compact.');
    const asker = await this.#prepare(model, link.signal);
    const window = this.#windowOf(model);
    const fixed = fixedBytes(preamble());
    const tokensBefore = window.useBy({ fixed, conversation: history.bytes }).tokens;
    const isSmaller = await asker.compactAll(this.#mask(keep), link);
    const tokensAfter = isSmaller ? window.useBy({ fixed, conversation: history.bytes }).tokens : tokensBefore;
    return { isSmaller, tokensBefore, tokensAfter };
  }

  #windowOf(limits: ModelLimits): ContextWindow {
    this.#window ??= new ContextWindow(limits);
    return this.#window;
  }

  /** Starts the sources and the client. Credentials that are fetched must be known before the user's text is masked. */
  async #prepare(model: ResolvedModel, signal: AbortSignal): Promise<Asker> {
    const { services, history, start } = this.#options;
    const [{ openModel }] = await Promise.all([import('./wire/client.ts'), untilAborted(start(), signal)]);
    this.#client ??= await openModel(model, (secret) => services.secrets.addRotating(secret));
    this.#asker ??= new Asker({ services, history, model, client: this.#client, window: this.#windowOf(model) });
    await this.#client.fetchCredentials(signal);
    return this.#asker;
  }

  #mask(text: string): string {
    const { secrets } = this.#options.services;
    return secrets.redact(secrets.lift(text));
  }

  async close(): Promise<void> {
    await this.#client?.close();
  }
}

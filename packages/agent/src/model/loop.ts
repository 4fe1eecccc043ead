import { untilAborted } from '@bowline/kit';
import type { CallServices } from '../call/judge.ts';
import { Asker, type Preamble, type TurnLink } from './asker.ts';
import { ContextWindow } from './context/window.ts';
import type { History } from './history.ts';
import { situationAt } from './prompts.ts';
import type { ModelSettings } from './providers.ts';
import { resolveModel } from './settings.ts';
import { Turn } from './turn.ts';
import type { ModelClient } from './wire/client.ts';

export interface LoopOptions {
  settings: ModelSettings | undefined;
  services: CallServices;
  history: History;
  /** Starts the sources. */
  start: () => Promise<void>;
  preamble: () => Preamble;
}

/** The model's side of one conversation. What it learns about the model's server lasts from turn to turn. */
export class ModelLoop {
  readonly #options: LoopOptions;
  #client: ModelClient | undefined;
  #asker: Asker | undefined;

  constructor(options: LoopOptions) {
    this.#options = options;
  }

  /** Adds a prompt to the conversation, and runs the model's turn. */
  async run(prompt: string, link: TurnLink): Promise<void> {
    const { settings, services, history, start, preamble } = this.#options;
    const model = resolveModel(settings, process.env);
    const [{ openModel }] = await Promise.all([import('./wire/client.ts'), untilAborted(start(), link.signal)]);
    this.#client ??= await openModel(model, (secret) => services.secrets.addRotating(secret));
    this.#asker ??= new Asker({ services, history, model, client: this.#client, window: new ContextWindow(model) });

    // Credentials that are fetched must be known before the prompt is masked.
    await this.#client.fetchCredentials(link.signal);
    const text = services.secrets.redact(services.secrets.lift(prompt));
    this.#asker.checkPrompt(text, preamble());
    const situation = situationAt(new Date(), services.policy.mode === 'plan', history.request?.situation);
    services.record.append({ type: 'message', role: 'user', text, situation });
    history.messages.push({ role: 'user', text, situation });
    await new Turn({ services, history, asker: this.#asker, maxSteps: model.maxSteps, preamble, ...link }).run();
  }

  async close(): Promise<void> {
    await this.#client?.close();
  }
}

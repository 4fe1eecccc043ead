// Joins an agent's parts. The sources and the secrets last as long as the agent. The policy, the record and the history
// last for one conversation, and the model loop for one model in one conversation.
import { accountName, UNKNOWN_PERSON } from '@bowline/kit';
import type { CallServices } from './call/judge.ts';
import { Secrets } from './call/secrets.ts';
import { Catalogue, type CatalogueEntry } from './catalogue/catalogue.ts';
import { deferredTools } from './catalogue/deferred.ts';
import type { Conversation } from './conversation.ts';
import type { Preamble } from './model/asker.ts';
import type { History } from './model/history.ts';
import { ModelLoop } from './model/loop.ts';
import { systemPrompt } from './model/prompts.ts';
import { AWS_SECRET_VARIABLES, MODEL_KEY_VARIABLES, type ModelSettings } from './model/providers.ts';
import { detectModel, modelLabel } from './model/settings.ts';
import type { AgentOptions } from './options.ts';
import { Policy, type Mode } from './policy/policy.ts';
import { Questions } from './questions/questions.ts';
import { QuestionQueue } from './questions/queue.ts';
import { RecordWriter } from './record/writer.ts';
import type { SharedByTeam } from './shared-by-team.ts';
import { functions, functionTool } from './sources/functions.ts';
import type { SourcePlaces, SourceTool, ToolSource } from './sources/source.ts';
import { todo } from './sources/todo.ts';

/** The secrets that the options name: the model's key, those that are given, and those of the sources. */
export function configuredSecrets({ model, secrets = [], sources = [] }: AgentOptions): Secrets {
  const keyVariables = [...MODEL_KEY_VARIABLES, ...AWS_SECRET_VARIABLES, model?.api_key_env ?? ''];
  const modelKeys = keyVariables.map((name) => process.env[name]);
  return new Secrets([...modelKeys, ...secrets, ...sources.flatMap((source) => source.secrets ?? [])]);
}

/** The parts of one agent, as they are now. */
export class Wiring {
  services: CallServices;
  history: History;
  model: ModelSettings | undefined;
  loop: ModelLoop;
  readonly #options: AgentOptions;
  readonly #stateFolder: string;
  readonly #shared: SharedByTeam | undefined;
  readonly #secrets: Secrets;
  readonly #catalogue: Catalogue;
  readonly #warned = new Set<string>();
  #started: Promise<void> | undefined;

  constructor(options: AgentOptions, stateFolder: string, conversation: Conversation, shared?: SharedByTeam) {
    this.#options = options;
    this.#stateFolder = stateFolder;
    this.#shared = shared;
    this.#secrets = shared ? new Secrets([], shared.secrets) : configuredSecrets(options);
    this.#catalogue = new Catalogue(this.#firstSources(), {
      warn: (message) => this.#warn(message),
      changed: () => options.onToolsChanged?.(),
    });
    this.model = options.model ?? detectModel(process.env);
    this.services = this.#servicesFor(conversation, options.permissions?.mode);
    this.history = conversation.history;
    this.loop = this.#newLoop();
  }

  get modelLabel(): string | undefined {
    return this.model && modelLabel(this.model);
  }

  /** Those of the source that has contexts and namespaces, if one has. */
  get places(): SourcePlaces | undefined {
    return this.#catalogue.sources.find((source) => source.places)?.places;
  }

  /** Starts the sources once, and tries again those that failed. */
  start(): Promise<void> {
    const catalogue = this.#catalogue;
    this.#started ??= catalogue.start().then(() => {
      for (const message of this.services.policy.deadRules(catalogue.entries)) this.#warn(message);
    });
    catalogue.retryFailedSources();
    return this.#started;
  }

  async putSource(source: ToolSource): Promise<void> {
    await this.start();
    for (const secret of source.secrets ?? []) this.#secrets.add(secret);
    const chosen = this.places?.chosen;
    if (source.places) source.places.chosen = chosen;
    await this.#catalogue.put(source);
    // The way to the deferred tools names their sources.
    if (source.deferred && (this.#options.loopTools ?? true)) await this.#catalogue.put(this.#loopSource());
  }

  /** Closes the present conversation's record, and goes on in the same mode with another conversation. */
  async switchConversation(conversation: Conversation): Promise<void> {
    const { record, policy } = this.services;
    this.services = this.#servicesFor(conversation, policy.mode);
    this.history = conversation.history;
    record.close();
    await this.#replaceLoop();
  }

  async switchModel(model: ModelSettings): Promise<void> {
    this.model = model;
    await this.#replaceLoop();
  }

  /** What the sources tell a model, redacted. */
  instructions(): string {
    return this.#secrets.redact(this.#catalogue.instructions((entry) => !this.services.policy.hides(entry)));
  }

  #firstSources(): ToolSource[] {
    const { tools = [], sources = [], loopTools = true } = this.#options;
    const all = [...sources];
    if (tools.length > 0) all.push(functions({ name: 'functions', tools }));
    if (loopTools) all.push(this.#loopSource());
    return all;
  }

  #loopSource(): ToolSource {
    return { name: 'agent', start: async () => this.#loopTools() };
  }

  /** The tools that only a model loop needs: its task list, and the way to the deferred tools. */
  #loopTools(): SourceTool[] {
    const tools = [functionTool(todo)];
    const deferredSources = this.#catalogue.sources.filter((source) => source.deferred).map((source) => source.name);
    if (deferredSources.length > 0) {
      const deferredEntries = (): CatalogueEntry[] => this.#offeredTools().filter(({ source }) => source.deferred);
      tools.push(...deferredTools(deferredSources, deferredEntries));
    }
    return tools;
  }

  #offeredTools(): CatalogueEntry[] {
    return this.#catalogue.entries.filter((entry) => !this.services.policy.hides(entry));
  }

  #warn(message: string): void {
    if (this.#warned.has(message)) return;
    this.#warned.add(message);
    this.#options.onWarning?.(this.#secrets.redact(message));
  }

  #servicesFor({ id, salt, end, problem }: Conversation, mode: Mode | undefined): CallServices {
    const options = this.#options;
    const { caller = { name: accountName(), role: 'approver' }, answerer = { route: 'program' } } = options;
    const { permissions = {}, guard = {}, approve, elicit, origin = 'sdk' } = options;
    const readsOnly = permissions.readsOnly || caller.role === 'viewer';
    const policy = new Policy({ ...permissions, mode, readsOnly }, guard, salt);
    const record = new RecordWriter({
      stateFolder: this.#stateFolder,
      id,
      end,
      redactor: this.#secrets,
      opening: () => ({
        type: end ? 'resume' : 'start',
        origin,
        user: accountName(),
        caller: caller.name ?? UNKNOWN_PERSON,
        cwd: process.cwd(),
        mode: policy.mode,
        guard: guard.kubectlRules === false ? 'off' : 'on',
        model: this.modelLabel,
        place: this.places?.chosen,
        salt,
      }),
    });
    if (problem) this.#warn(`The record of ${id} does not verify. ${problem}`);
    return {
      catalogue: this.#catalogue,
      policy,
      secrets: this.#secrets,
      record,
      conversation: id,
      caller,
      secondApprover: options.secondApprover ?? [],
      questions: this.#shared?.questions ?? new Questions(),
      waiting: this.#shared?.waiting,
      queue: new QuestionQueue(),
      approve,
      answerer,
      elicit,
    };
  }

  #newLoop(): ModelLoop {
    return new ModelLoop({
      settings: this.model,
      services: this.services,
      history: this.history,
      start: () => this.start(),
      preamble: () => this.#preamble(),
      place: () => this.places?.chosen,
    });
  }

  async #replaceLoop(): Promise<void> {
    const old = this.loop;
    this.loop = this.#newLoop();
    await old.close();
  }

  /** The system prompt and the tools. Nothing in them changes with the time or the mode, so that providers can cache them. */
  #preamble(): Preamble {
    return {
      system: systemPrompt([this.instructions(), this.#secrets.redact(this.#options.instructions ?? '')]),
      tools: this.#offeredTools().filter(({ source }) => !source.deferred),
    };
  }
}

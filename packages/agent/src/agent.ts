import { randomUUID } from 'node:crypto';
import { EventEmitter, on, setMaxListeners } from 'node:events';
import {
  accountName,
  boundText,
  ConfigError,
  messageOf,
  stateDirectory,
  UNKNOWN_PERSON,
  untilAborted,
  UsageError,
} from '@bowline/kit';
import type { Check, FoundChange, Preview, ToolResult } from '@bowline/kit';
import { Call } from './call/call.ts';
import { describeWithheld } from './call/describe.ts';
import {
  isReady,
  judgeCall,
  previewCall,
  refusal,
  resolveCall,
  type CallServices,
  type Waiting,
} from './call/judge.ts';
import { Secrets } from './call/secrets.ts';
import type { CallOptions, CallResult } from './call/types.ts';
import { Catalogue, type CatalogueEntry } from './catalogue/catalogue.ts';
import { deferredTools } from './catalogue/deferred.ts';
import { loadConversation, newConversation, type Conversation } from './conversation.ts';
import type { Preamble } from './model/asker.ts';
import { checkModelAndAddress } from './model/check-address.ts';
import type { AgentEvent } from './model/events.ts';
import type { History } from './model/history.ts';
import { ModelLoop } from './model/loop.ts';
import { systemPrompt } from './model/prompts.ts';
import { AWS_SECRET_VARIABLES, MODEL_KEY_VARIABLES, type ModelSettings } from './model/providers.ts';
import { detectModel, modelLabel } from './model/settings.ts';
import type { AgentOptions, ToolInfo } from './options.ts';
import { checkMode, Policy, type Decision, type Mode } from './policy/policy.ts';
import type { AskedQuestion, HeldCall } from './questions/question.ts';
import { Questions } from './questions/questions.ts';
import { QuestionQueue } from './questions/queue.ts';
import { answersOwnQuestions } from './questions/rights.ts';
import { RecordWriter } from './record/writer.ts';
import { functions, functionTool } from './sources/functions.ts';
import type { JsonObject, SourceCall, ToolSource } from './sources/source.ts';
import { todo } from './sources/todo.ts';

/** How long `close` waits for the calls under way to record their results. */
const CLOSE_WAIT_MS = 6000;

/** For a request that only looks: it reports no progress, and asks nobody. */
function silentCall(signal: AbortSignal, meta: JsonObject = {}): SourceCall {
  return { signal, meta, progress: () => {}, elicit: async () => undefined };
}

/** The secrets that the options name: the model's key, those that are given, and those of the sources. */
export function configuredSecrets({ model, secrets = [], sources = [] }: AgentOptions): Secrets {
  const keyVariables = [...MODEL_KEY_VARIABLES, ...AWS_SECRET_VARIABLES, model?.api_key_env ?? ''];
  const modelKeys = keyVariables.map((name) => process.env[name]);
  return new Secrets([...modelKeys, ...secrets, ...sources.flatMap((source) => source.secrets ?? [])]);
}

/** What the agents of a team have in common. */
export interface SharedByTeam {
  secrets: Secrets;
  questions: Questions;
  waiting: Waiting | undefined;
}

/** One conversation: its tools, its policy and its record. */
export class Agent {
  /** The conversation's ID, for `resume` and `bowline log`. */
  readonly id: string;
  readonly #options: AgentOptions;
  readonly #services: CallServices;
  readonly #history: History;
  readonly #sources: ToolSource[];
  readonly #model: ModelSettings | undefined;
  readonly #loop: ModelLoop;
  readonly #warned = new Set<string>();
  readonly #underWay = new Set<Promise<unknown>>();
  #started: Promise<void> | undefined;
  #turn: AbortController | undefined;

  /** Use `createAgent`. */
  constructor(options: AgentOptions, stateFolder: string, conversation: Conversation, shared?: SharedByTeam) {
    const { id, salt, history, end, problem } = conversation;
    const { caller = { name: accountName(), role: 'approver' }, answerer = { route: 'program' } } = options;
    const { tools = [], sources = [], permissions = {}, guard = {}, approve, elicit, origin = 'sdk' } = options;
    this.id = id;
    this.#options = options;
    this.#history = history;
    this.#model = options.model ?? detectModel(process.env);
    this.#sources = [...sources];
    if (tools.length > 0) this.#sources.push(functions({ name: 'functions', tools }));
    if (options.loopTools ?? true) this.#sources.push(this.#loopTools());

    const secrets = shared ? new Secrets([], shared.secrets) : configuredSecrets(options);
    const policy = new Policy(
      { ...permissions, readsOnly: permissions.readsOnly || caller.role === 'viewer' },
      guard,
      salt,
    );
    const catalogue = new Catalogue(this.#sources, {
      warn: (message) => this.#warn(message),
      changed: () => options.onToolsChanged?.(),
    });
    const record = new RecordWriter({
      stateFolder,
      id,
      end,
      redactor: secrets,
      opening: () => ({
        type: end ? 'resume' : 'start',
        origin,
        user: accountName(),
        caller: caller.name ?? UNKNOWN_PERSON,
        cwd: process.cwd(),
        mode: policy.mode,
        guard: guard.kubectlRules === false ? 'off' : 'on',
        model: this.model,
        salt,
      }),
    });
    this.#services = {
      catalogue,
      policy,
      secrets,
      record,
      conversation: id,
      caller,
      secondApprover: options.secondApprover ?? [],
      questions: shared?.questions ?? new Questions(),
      waiting: shared?.waiting,
      queue: new QuestionQueue(),
      approve,
      answerer,
      elicit,
    };
    this.#loop = new ModelLoop({
      settings: this.#model,
      services: this.#services,
      history,
      start: () => this.start(),
      preamble: () => this.#preamble(),
    });
    if (problem) this.#warn(`The record of ${id} does not verify. ${problem}`);
  }

  /** The tools that only a model loop needs: its task list, and the way to the deferred tools. */
  #loopTools(): ToolSource {
    const tools = [functionTool(todo)];
    const deferredSources = this.#sources.filter((source) => source.deferred).map((source) => source.name);
    if (deferredSources.length > 0) {
      const deferredEntries = (): CatalogueEntry[] => this.#offeredTools().filter(({ source }) => source.deferred);
      tools.push(...deferredTools(deferredSources, deferredEntries));
    }
    return { name: 'agent', start: async () => tools };
  }

  #offeredTools(): CatalogueEntry[] {
    const { catalogue, policy } = this.#services;
    return catalogue.entries.filter((entry) => !policy.hides(entry));
  }

  #warn(message: string): void {
    if (this.#warned.has(message)) return;
    this.#warned.add(message);
    this.#options.onWarning?.(this.redact(message));
  }

  /** The model as `provider/name`, if there is one. */
  get model(): string | undefined {
    return this.#model && modelLabel(this.#model);
  }

  /** The policy's mode. */
  get mode(): Mode {
    return this.#services.policy.mode;
  }

  /** Changes the policy's mode, and records that. */
  setMode(mode: Mode): void {
    this.#services.record.append({ type: 'mode', mode: checkMode(mode) });
    this.#services.policy.mode = mode;
  }

  /** Starts the sources. Every method that needs them does so itself. Fails if two tools have one name. */
  start(): Promise<void> {
    const { catalogue, policy } = this.#services;
    this.#started ??= catalogue.start().then(() => {
      for (const message of policy.deadRules(catalogue.entries)) this.#warn(message);
    });
    catalogue.retryFailedSources();
    return this.#started;
  }

  /** Lists the tools of all sources, also those that a rule denies. */
  async tools(): Promise<ToolInfo[]> {
    await this.start();
    return this.#services.catalogue.entries.map((entry) => ({
      name: entry.name,
      description: entry.tool.description,
      inputSchema: entry.schema,
      effect: entry.tool.effect,
      source: entry.source.name,
      deferred: entry.source.deferred ?? false,
      denied: this.#services.policy.hides(entry),
      openWorld: entry.tool.openWorld ?? false,
      outbound: entry.tool.outbound ?? [],
      remote: entry.tool.remote,
      stoppable: entry.tool.stoppable,
      undo: entry.tool.undo,
      isEnvelope: entry.tool.unwrap !== undefined,
    }));
  }

  /** What the sources tell a model, for a host with a prompt of its own. */
  async instructions(): Promise<string> {
    await this.start();
    const { catalogue, policy } = this.#services;
    return this.redact(catalogue.instructions((entry) => !policy.hides(entry)));
  }

  /** What the policy would decide. Without `args`, by the tool's name alone. */
  async decide(tool: string, args?: unknown): Promise<Decision> {
    await this.start();
    const call = resolveCall(this.#services, tool, args);
    if (args === undefined) return this.#services.policy.decide(call.entry, call.args);
    return judgeCall(this.#services, call).decision;
  }

  /** What a person would be shown for this call, or a failed result if it could not run. */
  async preview(
    tool: string,
    args: unknown,
    signal: AbortSignal = new AbortController().signal,
  ): Promise<Preview | ToolResult> {
    await this.start();
    const judged = judgeCall(this.#services, resolveCall(this.#services, tool, args));
    if (judged.decision.action === 'deny') return refusal(judged);
    try {
      const preview = await previewCall(this.#services, judged, silentCall(signal, judged.meta));
      if (!isReady(preview) || !preview.isForApprovers || answersOwnQuestions(this.#services.caller)) return preview;
      // Its ID goes too, since that tells whether an edit can be made.
      const args = this.#services.secrets.redactArguments(judged.args) as JsonObject;
      return { text: describeWithheld(judged.entry.name, args), targets: preview.targets };
    } catch (error) {
      return { text: this.redact(messageOf(error)), failure: 'failed' };
    }
  }

  /** Asks an undo tool's server which change this call is about. It runs nothing. `findUndo` builds on it. */
  async findChange(
    tool: string,
    args: unknown,
    signal: AbortSignal = new AbortController().signal,
  ): Promise<FoundChange | undefined> {
    await this.start();
    const call = resolveCall(this.#services, tool, args);
    try {
      const found = await call.entry.tool.findChange?.(call.args, silentCall(signal));
      return found && { id: this.redact(found.id), time: found.time };
    } catch (error) {
      throw new Error(boundText(this.redact(messageOf(error))));
    }
  }

  /** Makes one call with no model, by the same path as a model's calls. A failure or a refusal is a result. */
  async call(tool: string, args: unknown = {}, options: CallOptions = {}): Promise<CallResult> {
    await this.start();
    const result = new Call(this.#services, randomUUID().slice(0, 8), options).perform(tool, args);
    this.#underWay.add(result);
    return result.finally(() => this.#underWay.delete(result));
  }

  /** Only for a `Team`: the second half of a call whose question another process left waiting. */
  async finish(
    ended: AskedQuestion,
    held: HeldCall | undefined,
    { signal, callerMayAsk }: { signal: AbortSignal; callerMayAsk: boolean },
  ): Promise<CallResult> {
    // Only a yes needs the sources. If they cannot start, the call fails for want of its tool.
    if (ended.answer?.approved) await this.start().catch(() => {});
    return new Call(this.#services, ended.call, { signal }).finish(ended, held, callerMayAsk);
  }

  /** Swaps pasted credentials for placeholders. `run` does so itself; this is for what an interface echoes and keeps. */
  lift(text: string): string {
    return this.#services.secrets.lift(text);
  }

  /** Masks the secrets in a text: those that this conversation knows, and those that their shape gives away. */
  redact(text: string): string {
    return this.#services.secrets.redact(text);
  }

  /** Tells the model, at its next turn and as untrusted data, of something that the user did without it. */
  note(text: string): void {
    const note = { role: 'note', text: boundText(this.redact(text)) } as const;
    this.#services.record.append({ type: 'message', ...note });
    this.#history.messages.push(note);
  }

  /**
   * Runs one turn of the model. The last event is `done`. Leaving the loop early stops the turn. It throws if there is
   * no model, or the model cannot be reached.
   */
  async *run(prompt: string, { signal }: { signal?: AbortSignal } = {}): AsyncGenerator<AgentEvent, void> {
    if (this.#turn) throw new UsageError('A turn is already running.');
    const stop = new AbortController();
    this.#turn = stop;
    const stopped = signal ? AbortSignal.any([signal, stop.signal]) : stop.signal;
    setMaxListeners(0, stopped);
    const channel = new EventEmitter();
    const events = on(channel, 'event') as AsyncIterable<[AgentEvent | Error]>;
    const emit = (event: AgentEvent | Error): void => {
      channel.emit('event', event);
    };
    const turn = this.#loop.run(prompt, { signal: stopped, emit }).catch((error: unknown) => {
      if (stopped.aborted) emit({ type: 'done', reason: 'cancelled', text: '' });
      else if (error instanceof ConfigError || error instanceof UsageError) emit(error);
      else emit(new Error(this.redact(messageOf(error))));
    });
    this.#underWay.add(turn);
    try {
      for await (const [event] of events) {
        if (event instanceof Error) throw event;
        yield event;
        if (event.type === 'done') return;
      }
    } finally {
      stop.abort();
      await turn;
      this.#underWay.delete(turn);
      this.#turn = undefined;
    }
  }

  /** The system prompt and the tools. Nothing in them changes with the time or the mode, so that providers can cache them. */
  #preamble(): Preamble {
    const { catalogue, policy } = this.#services;
    const fromSources = catalogue.instructions((entry) => !policy.hides(entry));
    return {
      system: systemPrompt([fromSources, this.#options.instructions ?? ''].map((text) => this.redact(text))),
      tools: this.#offeredTools().filter(({ source }) => !source.deferred),
    };
  }

  /** The checks of the model and of each source, by name. It reaches their addresses, and costs no tokens. */
  async doctor({ model = true } = {}): Promise<[name: string, checks: Check[]][]> {
    await this.start();
    const parts = await this.#services.catalogue.doctor();
    if (model) parts.unshift(['model', await checkModelAndAddress(this.#model, process.env)]);
    return parts.map(([name, checks]) => [name, checks.map((check) => ({ ...check, text: this.redact(check.text) }))]);
  }

  /** Stops the turn, and every program that was started. */
  async close(): Promise<void> {
    this.#turn?.abort();
    await this.#services.catalogue.close();
    await untilAborted(Promise.allSettled(this.#underWay), AbortSignal.timeout(CLOSE_WAIT_MS)).catch(() => {});
    await this.#loop.close();
    this.#services.record.close();
  }
}

/** Makes an agent. It starts no source yet, and writes nothing until there is something to record. */
export async function createAgent(options: AgentOptions = {}): Promise<Agent> {
  const stateFolder = options.stateDirectory ?? stateDirectory(process.env);
  const conversation =
    options.resume === undefined ? newConversation() : await loadConversation(stateFolder, options.resume);
  return new Agent(options, stateFolder, conversation);
}

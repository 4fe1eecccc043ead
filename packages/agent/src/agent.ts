import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { boundText, ConfigError, messageOf, stateDirectory, untilAborted, UsageError } from '@bowline/kit';
import type { Check, CheckedPlace, FoundChange, ClusterPlace, PlaceLevel, PlaceList, Preview } from '@bowline/kit';
import type { ToolResult, WantedPlace } from '@bowline/kit';
import { Call } from './call/call.ts';
import { describeWithheld } from './call/describe.ts';
import { isReady, judgeCall, previewCall, refusal, resolveCall, type CallServices } from './call/judge.ts';
import type { CallOptions, CallResult } from './call/types.ts';
import { loadConversation, newConversation, type Conversation } from './conversation.ts';
import { checkModelAndAddress } from './model/check-address.ts';
import type { ContextUse } from './model/context/window.ts';
import { eventChannel, type AgentEvent } from './model/events.ts';
import type { Compacted } from './model/context/compacted.ts';
import type { ModelSettings } from './model/providers.ts';
import { resolveModel } from './model/settings.ts';
import type { AgentOptions, ToolInfo } from './options.ts';
import { checkMode, type Decision, type Mode } from './policy/policy.ts';
import type { AskedQuestion, HeldCall } from './questions/question.ts';
import { answersOwnQuestions } from './questions/rights.ts';
import type { JsonObject, SourceCall, SourcePlaces, ToolSource } from './sources/source.ts';
import type { SharedByTeam } from './shared-by-team.ts';
import { Wiring } from './wiring.ts';

/** How long `close` waits for the calls under way to record their results. */
const CLOSE_WAIT_MS = 6000;

/** For a request that only looks: it reports no progress, and asks nobody. */
function silentCall(signal: AbortSignal, meta: JsonObject = {}): SourceCall {
  return { signal, meta, progress: () => {}, elicit: async () => undefined };
}

/** Tools, a policy, a model, and one conversation at a time with its record. */
export class Agent {
  readonly #wiring: Wiring;
  readonly #stateFolder: string;
  readonly #underWay = new Set<Promise<unknown>>();
  #turn: AbortController | undefined;

  /** Use `createAgent`. */
  constructor(options: AgentOptions, stateFolder: string, conversation: Conversation, shared?: SharedByTeam) {
    this.#wiring = new Wiring(options, stateFolder, conversation, shared);
    this.#stateFolder = stateFolder;
  }

  get #services(): CallServices {
    return this.#wiring.services;
  }

  /** The conversation's ID, for `resume` and `bowline log`. */
  get id(): string {
    return this.#services.conversation;
  }

  /**
   * Goes over to the conversation with this ID, or to a new one. The sources keep running, and the mode, the model and
   * the place stay. The answers "always" are forgotten.
   */
  async switchConversation(id?: string): Promise<void> {
    const conversation = id === undefined ? newConversation() : await loadConversation(this.#stateFolder, id);
    this.#requireIdle();
    await this.#wiring.switchConversation(conversation);
  }

  #requireIdle(): void {
    if (this.#turn || this.#underWay.size > 0) throw new UsageError('A turn or a call is still running.');
  }

  /** The model as `provider/name`, if there is one. */
  get model(): string | undefined {
    return this.#wiring.modelLabel;
  }

  /** Carries the conversation on with another model, and gives its URL. It throws if the settings lack something. */
  async setModel(settings: ModelSettings): Promise<string> {
    this.#requireIdle();
    const { url, apiKey } = resolveModel(settings, process.env);
    this.#services.secrets.add(apiKey);
    await this.#wiring.switchModel(settings);
    return url;
  }

  /** How full the model's context is. Undefined with no model, or before anything was said. */
  get contextUse(): ContextUse | undefined {
    return this.#wiring.loop.contextUse;
  }

  /** Where calls go that name no context or namespace, if that was chosen with `setPlace`. */
  get place(): ClusterPlace | undefined {
    return this.#wiring.places?.chosen;
  }

  /** The contexts, or the present context's namespaces, that `setPlace` would take. */
  listPlaces(level: PlaceLevel, signal: AbortSignal = new AbortController().signal): Promise<PlaceList> {
    return this.#withPlaces((places) => places.list(level, silentCall(signal)));
  }

  /** Chooses where calls go that name no context or namespace. It is recorded, and the model is told. */
  setPlace(wanted: WantedPlace, signal: AbortSignal = new AbortController().signal): Promise<CheckedPlace> {
    return this.#withPlaces(async (places) => {
      const checked = await places.check(wanted, silentCall(signal));
      this.#requireIdle();
      this.#services.record.append({ type: 'place', ...checked.place });
      places.chosen = checked.place;
      return checked;
    });
  }

  async #withPlaces<Result>(work: (places: SourcePlaces) => Promise<Result>): Promise<Result> {
    await this.start();
    const { places } = this.#wiring;
    if (!places) throw new ConfigError('No server that has contexts is running.');
    return work(places).catch((error: unknown) => {
      throw new Error(boundText(this.redact(messageOf(error))));
    });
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
    return this.#wiring.start();
  }

  /** Starts one more source, or replaces the one of its name. The others keep running. */
  async putSource(source: ToolSource): Promise<void> {
    this.#requireIdle();
    await this.#wiring.putSource(source);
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
    return this.#wiring.instructions();
  }

  /** What the policy would decide. Without `args`, by the tool's name alone. */
  async decide(tool: string, args?: unknown): Promise<Decision> {
    await this.start();
    if (args !== undefined) return judgeCall(this.#services, resolveCall(this.#services, tool, args)).decision;
    const { catalogue, policy } = this.#services;
    const entry = catalogue.get(tool, (candidate) => !policy.hides(candidate));
    return policy.decide(entry, {});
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
    this.#wiring.history.messages.push(note);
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
    const { emit, events } = eventChannel();
    const turn = this.#wiring.loop.run(prompt, { signal: stopped, emit }).catch((error: unknown) => {
      if (stopped.aborted) emit({ type: 'done', reason: 'cancelled', text: '' });
      else emit(this.#safeError(error));
    });
    this.#underWay.add(turn);
    try {
      yield* events;
    } finally {
      stop.abort();
      await turn;
      this.#underWay.delete(turn);
      this.#turn = undefined;
    }
  }

  /** Has the model replace the conversation with a summary. `keep` says what that must hold. The record stays whole. */
  async compact(keep = '', { signal }: { signal?: AbortSignal } = {}): Promise<Compacted> {
    this.#requireIdle();
    const stop = new AbortController();
    this.#turn = stop;
    const stopped = signal ? AbortSignal.any([signal, stop.signal]) : stop.signal;
    try {
      return await this.#wiring.loop.compact(keep, { signal: stopped, emit: () => {} });
    } catch (error) {
      throw this.#safeError(error);
    } finally {
      this.#turn = undefined;
    }
  }

  /** A provider's error may quote the request. Bowline's own errors do not, and keep their kind. */
  #safeError(error: unknown): Error {
    if (error instanceof ConfigError || error instanceof UsageError) return error;
    return new Error(this.redact(messageOf(error)));
  }

  /** The checks of the model and of each source, by name. It reaches their addresses, and costs no tokens. */
  async doctor({ model = true } = {}): Promise<[name: string, checks: Check[]][]> {
    await this.start();
    const parts = await this.#services.catalogue.doctor();
    if (model) parts.unshift(['model', await checkModelAndAddress(this.#wiring.model, process.env)]);
    return parts.map(([name, checks]) => [name, checks.map((check) => ({ ...check, text: this.redact(check.text) }))]);
  }

  /** Stops the turn, and every program that was started. */
  async close(): Promise<void> {
    this.#turn?.abort();
    await this.#services.catalogue.close();
    await untilAborted(Promise.allSettled(this.#underWay), AbortSignal.timeout(CLOSE_WAIT_MS)).catch(() => {});
    await this.#wiring.loop.close();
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

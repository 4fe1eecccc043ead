import { failureKind, messageOf, RefusedError, UsageError } from '../errors.ts';
import { isJsonObject } from '../json.ts';
import { previewForReaders } from '../tools/preview.ts';
import { boundText, MAX_RESULT_BYTES } from '../text/bounded.ts';
import { didYouMean } from '../text/nearest.ts';
import { parseArguments, refuseDeepNesting, refuseRedactionMark } from '../tools/arguments.ts';
import type { FoundChange } from '../tools/changes.ts';
import { withDeadline } from '../tools/deadline.ts';
import type { CallContext, Tool } from '../tools/define-tool.ts';
import { withoutLinesNaming } from '../tools/instructions.ts';
import { inputSchemaOf, listTool } from '../tools/listing.ts';
import { normalizeArguments } from '../tools/normalize.ts';
import { place, type CheckedPlace, type PlaceLevel, type PlaceList, type WantedPlace } from '../tools/places.ts';
import {
  MAX_WHOLE_RESULT_BYTES,
  META,
  roomForData,
  withoutCredential,
  type Check,
  type ListedTool,
  type Preview,
  type ToolResult,
} from '../tools/protocol.ts';
import { safeChangeId, safeResultData } from '../tools/result-data.ts';
import { CallerContexts } from './caller-contexts.ts';
import type { Backend, Places, Runtime } from './definition.ts';
import { CANNOT_ASK, HAS_NO_PLACES, type HostRequest, type ToolHost } from './tool-host.ts';

const DEFAULT_DEADLINE_SECONDS = 60;

type Args = Record<string, unknown>;

/**
 * Serves a backend's tools to one client. Each call is validated, asked about if need be, run, redacted and cut to
 * size.
 */
export class BackendHost<Context> implements ToolHost {
  readonly #backend: Backend<Context>;
  readonly #runtime: Runtime;
  readonly #tools: readonly Tool<Context>[];
  readonly #contexts: CallerContexts<Context>;

  constructor(backend: Backend<Context>, runtime: Runtime, readsOnly: boolean) {
    this.#backend = backend;
    this.#runtime = runtime;
    this.#tools = backend.tools.filter((tool) => !readsOnly || tool.effect === 'read');
    this.#contexts = new CallerContexts(backend, runtime);
  }

  /** The backend's instructions, redacted, and less the lines about tools that this client may not use. */
  async instructions(): Promise<string> {
    const { instructions = '', tools } = this.#backend;
    const text = typeof instructions === 'string' ? instructions : await instructions();
    const withheld = tools.filter((tool) => !this.#tools.includes(tool)).map(({ name }) => name);
    return this.#runtime.redactor.redact(withoutLinesNaming(withheld, text));
  }

  /** The tools that this client may use. */
  list(): ListedTool[] {
    return this.#tools.map(listTool);
  }

  /** Runs a call. It never throws: a failure is a result too. */
  async call(name: string, rawArgs: unknown, request: HostRequest): Promise<ToolResult> {
    try {
      const { tool, args } = this.#validate(name, rawArgs);
      const approval = await this.#confirm(tool, args, request);
      const seconds = tool.deadlineSeconds?.(args) ?? DEFAULT_DEADLINE_SECONDS;
      const result = await this.#runWithContext(tool, request, seconds, (context) => {
        if (!approval) return tool.run(args, context);
        const previewId = approval.previewId ?? context.previewId;
        return tool.run(args, { ...context, approved: true, previewId });
      });
      const whole = typeof result === 'string' ? { text: result } : result;
      return this.#finish(whole, roomFor(tool, request), roomForData(request.meta[META.dataBytes]));
    } catch (error) {
      return this.#fail(error);
    }
  }

  /** Says what a call would do, without running it. */
  async preview(name: string, rawArgs: unknown, request: HostRequest): Promise<Preview | ToolResult> {
    try {
      const { tool, args } = this.#validate(name, rawArgs);
      const { question, ...preview } = await this.#preview(tool, args, request);
      return question === preview.text ? preview : { ...preview, question };
    } catch (error) {
      return this.#fail(error);
    }
  }

  /** Finds the change that a call of an undo tool would take back. */
  async findChange(name: string, rawArgs: unknown, request: HostRequest): Promise<FoundChange | undefined> {
    try {
      const { tool, args } = this.#validate(name, rawArgs);
      const found = await this.#runWithContext(tool, request, DEFAULT_DEADLINE_SECONDS, (context) =>
        tool.findChange?.(args, context),
      );
      return found && safeChangeId(found.id, this.#runtime.redactor) ? found : undefined;
    } catch (error) {
      throw new Error(this.#fail(error).text);
    }
  }

  /** The contexts or namespaces to choose from. */
  listPlaces(level: PlaceLevel, request: HostRequest): Promise<PlaceList> {
    return this.#withPlaces(request, (places, context, signal) => places.list(context, level, signal));
  }

  /** Says where calls would go with this choice, or throws. */
  async checkPlace(wanted: WantedPlace, request: HostRequest): Promise<CheckedPlace> {
    const checked = await this.#withPlaces(request, (places, context, signal) => places.check(context, wanted, signal));
    return { ...checked, notes: checked.notes.map((note) => this.#runtime.redactor.redact(note)) };
  }

  async #withPlaces<Result>(
    request: HostRequest,
    work: (places: Places<Context>, context: Context, signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const { places } = this.#backend;
    if (!places) throw new UsageError(HAS_NO_PLACES);
    try {
      return await withDeadline(DEFAULT_DEADLINE_SECONDS, request.signal, (signal) =>
        work(places, this.#atPlace(this.#contexts.of(request), request.meta), signal),
      );
    } catch (error) {
      throw new Error(this.#fail(error).text);
    }
  }

  /** The context at the place that a request comes with, if it comes with one. */
  #atPlace(context: Context, meta: HostRequest['meta']): Context {
    const { places } = this.#backend;
    const chosen = meta[META.place];
    if (!places || chosen === undefined) return context;
    const { data } = place.safeParse(chosen);
    if (!data) throw new UsageError(`${META.place} needs a context and a namespace.`);
    return places.at(context, data);
  }

  /** Runs the server's checks, and redacts what they say. */
  async doctor(cancellation: AbortSignal, meta: HostRequest['meta'] = {}): Promise<Check[]> {
    const checks = await withDeadline(DEFAULT_DEADLINE_SECONDS, cancellation, (signal) =>
      this.#backend.doctor(this.#atPlace(this.#contexts.own, meta), signal),
    ).catch((error: unknown): Check[] => [{ status: 'fail', text: messageOf(error) }]);
    return checks.map((check) => ({ ...check, text: this.#runtime.redactor.redact(check.text) }));
  }

  /** Ends what was set up for one of the app's callers. */
  forgetCaller(key: string): Promise<void> {
    return this.#contexts.forget(key);
  }

  /** Ends what was set up for this client. */
  close(): Promise<void> {
    return this.#contexts.close();
  }

  #validate(name: string, rawArgs: unknown): { tool: Tool<Context>; args: Args } {
    const tool = this.#tools.find((candidate) => candidate.name === name);
    if (!tool) {
      const names = this.#tools.map((candidate) => candidate.name);
      throw new UsageError(`There is no tool "${name}" here, or it is switched off.${didYouMean(name, names)}`);
    }
    refuseDeepNesting(name, rawArgs);
    const args = isJsonObject(rawArgs) ? normalizeArguments(inputSchemaOf(tool.input), rawArgs) : rawArgs;
    refuseRedactionMark(tool.effect, args);
    return { tool, args: parseArguments(name, tool.input, args) };
  }

  /** Asks where this server must, and returns the ID of what was approved. Undefined if it did not ask. */
  async #confirm(
    tool: Tool<Context>,
    args: Args,
    request: HostRequest,
  ): Promise<{ previewId: string | undefined } | undefined> {
    if (this.#runtime.confirm === 'host' || tool.effect === 'read') return undefined;
    const callNeedsIt = await this.#runWithContext(tool, request, DEFAULT_DEADLINE_SECONDS, (context) =>
      tool.needsApproval?.(args, context),
    );
    if (!callNeedsIt && tool.effect !== 'always-ask') return undefined;
    if (!request.ask) throw new RefusedError(`Refused: ${tool.name} was not run. ${CANNOT_ASK}`);
    const preview = await this.#preview(tool, args, request);
    const approved = await request.ask(preview.question, preview).catch((error: unknown) => {
      throw new RefusedError(`Refused: ${tool.name} was not run, for want of an answer. ${messageOf(error)}`);
    });
    if (!approved) throw new RefusedError(`Refused: the user did not approve. ${tool.name} was not run.`);
    return { previewId: preview.id };
  }

  async #preview(tool: Tool<Context>, args: Args, request: HostRequest): Promise<Preview & { question: string }> {
    const { redactor } = this.#runtime;
    const preview = await this.#runWithContext(tool, request, DEFAULT_DEADLINE_SECONDS, (context) =>
      tool.preview?.(args, context),
    );
    const visibleArgs = withoutCredential(args, tool.credential);
    const describe = (data: unknown): string => `${tool.name} ${JSON.stringify(data, null, 2)}`;
    const shown = preview ?? { text: describe(redactor.redactData(args)), question: describe(visibleArgs) };
    return previewForReaders(shown, visibleArgs, redactor);
  }

  #runWithContext<Result>(
    tool: Tool<Context>,
    request: HostRequest,
    seconds: number,
    work: (context: Context & CallContext) => Result | Promise<Result>,
  ): Promise<Result> {
    const { redactor } = this.#runtime;
    const previewId = request.meta[META.previewId];
    return withDeadline(seconds, request.signal, (signal) =>
      work({
        signal,
        redactor,
        maxBytes: roomFor(tool, request),
        dataBytes: roomForData(request.meta[META.dataBytes]),
        previewId: typeof previewId === 'string' ? previewId : undefined,
        isReplanned: request.meta[META.replanned] === true,
        approved: this.#runtime.confirm === 'host' && request.meta[META.unasked] !== true,
        knownTargetOnly: request.meta[META.knownTargetOnly] === true,
        progress: (message) => request.progress(redactor.redact(message)),
        ...this.#atPlace(this.#contexts.of(request), request.meta),
      }),
    );
  }

  #fail(error: unknown): ToolResult {
    return this.#finish({ text: messageOf(error), failure: failureKind(error) }, MAX_RESULT_BYTES);
  }

  #finish({ text, isMasked, failure, change, undoes, data }: ToolResult, maxBytes: number, dataBytes = 0): ToolResult {
    const { redactor } = this.#runtime;
    const masked = isMasked ? redactor.redactAgain(text) : redactor.redact(text);
    return {
      text: boundText(masked, maxBytes),
      failure,
      change: safeChangeId(change, redactor),
      undoes: safeChangeId(undoes, redactor),
      data: safeResultData(data, redactor, dataBytes),
    };
  }
}

function roomFor(tool: Pick<Tool, 'maxBytes'>, { meta }: HostRequest): number {
  const asked = meta[META.maxBytes];
  const usual = tool.maxBytes ?? MAX_RESULT_BYTES;
  return typeof asked === 'number' && asked > usual ? Math.min(asked, MAX_WHOLE_RESULT_BYTES) : usual;
}

import { ConfigError, didYouMean, messageOf, plural, UsageError, withoutLinesNaming, type Check } from '@bowline/kit';
import type { JsonObject, SourceTool, ToolSource } from '../sources/source.ts';
import { portableName, portableSchema } from './portable.ts';

const RETRY_AFTER_MS = 30_000;

/** A tool, with the name and schema under which the agent offers it. */
export interface CatalogueEntry {
  /** The name that the model, the rules and the record use. */
  name: string;
  /** The tool's schema, adapted so that every provider accepts it. */
  schema: JsonObject;
  tool: SourceTool;
  source: ToolSource;
}

/** A source, with its tools or the reason why it did not start. */
interface SourceState {
  source: ToolSource;
  entries: CatalogueEntry[];
  fault?: { message: string; at: number } | undefined;
}

export interface CatalogueListener {
  warn(message: string): void;
  changed(): void;
}

/** The tools of all sources, by name. If a source fails, the others' tools still work. */
export class Catalogue {
  readonly #sources: SourceState[];
  readonly #listener: CatalogueListener;
  #byName = new Map<string, CatalogueEntry>();
  #phase: 'starting' | 'started' | 'closed' = 'starting';

  constructor(sources: readonly ToolSource[], listener: CatalogueListener) {
    this.#sources = sources.map((source) => ({ source, entries: [] }));
    this.#listener = listener;
  }

  /** Starts all sources at once. It throws only if two tools have one name. */
  async start(): Promise<void> {
    await Promise.all(this.#sources.map((state) => this.#startSource(state)));
    const [clash] = this.#index();
    if (clash) throw new ConfigError(`${clash} Rename one, or switch one source off.`);
    if (this.#phase === 'starting') this.#phase = 'started';
  }

  /** Starts a source after `start`. If one of its name is there, that is closed, and this one takes its place. */
  async put(source: ToolSource): Promise<void> {
    const state = { source, entries: [] };
    const at = this.#sources.findLastIndex((other) => other.source.name === source.name);
    const replaced = this.#sources[at];
    if (replaced) this.#sources[at] = state;
    else this.#sources.push(state);
    this.#index();
    await replaced?.source.close?.();
    await this.#startSource(state);
  }

  get sources(): ToolSource[] {
    return this.#sources.map(({ source }) => source);
  }

  /** Tries again, in the background, the sources that did not start. */
  retryFailedSources(): void {
    for (const state of this.#sources) {
      if (!state.fault || Date.now() - state.fault.at < RETRY_AFTER_MS) continue;
      // No second retry begins while this one runs.
      state.fault.at = Infinity;
      void this.#startSource(state);
    }
  }

  async #startSource(state: SourceState): Promise<void> {
    const changed = (tools: SourceTool[]): void => this.#replace(state, tools);
    try {
      changed(await state.source.start({ changed, warn: (message) => this.#listener.warn(message) }));
      state.fault = undefined;
    } catch (error) {
      state.fault = { message: `${state.source.name} did not start: ${messageOf(error)}`, at: Date.now() };
      if (this.#phase !== 'closed') this.#listener.warn(state.fault.message);
    }
  }

  #replace(state: SourceState, tools: SourceTool[]): void {
    const { source } = state;
    const ownNames = new Map<string, string>();
    state.entries = tools.flatMap((tool) => {
      try {
        const name = portableName(tool.name);
        const other = ownNames.get(name) ?? tool.name;
        if (other !== tool.name) throw new Error(`"${other}" already goes by the name ${name}`);
        ownNames.set(name, tool.name);
        return { name, schema: portableSchema(tool.inputSchema), tool, source };
      } catch (error) {
        this.#listener.warn(`${source.name}: the tool "${tool.name}" is left out, because ${messageOf(error)}.`);
        return [];
      }
    });
    if (this.#phase !== 'started') return;
    for (const clash of this.#index()) this.#listener.warn(`${clash} The second is left out.`);
    this.#listener.changed();
  }

  /**
   * Rebuilds the table of names, and gives a message for each clash. A name stays with the source that already has it,
   * so that a server cannot take over another's tool by changing its list later.
   */
  #index(): string[] {
    const all = this.#sources.flatMap((state) => state.entries);
    const hasItsName = (entry: CatalogueEntry): boolean => this.#byName.get(entry.name)?.source === entry.source;
    const established = all.filter(hasItsName);
    const newcomers = all.filter((entry) => !hasItsName(entry));
    const byName = new Map<string, CatalogueEntry>();
    const clashes: string[] = [];
    for (const entry of [...established, ...newcomers]) {
      const first = byName.get(entry.name);
      if (first) {
        clashes.push(`Two tools are named ${entry.name}: from ${first.source.name}, and from ${entry.source.name}.`);
      } else {
        byName.set(entry.name, entry);
      }
    }
    this.#byName = byName;
    return clashes;
  }

  /** Every tool that is there now. */
  get entries(): CatalogueEntry[] {
    return [...this.#byName.values()];
  }

  /** The tool of that name. Otherwise it throws, and suggests a near name among those that pass `isOffered`. */
  get(name: string, isOffered: (entry: CatalogueEntry) => boolean): CatalogueEntry {
    const entry = this.#byName.get(name);
    if (entry) return entry;
    const offered = this.entries.filter(isOffered).map((other) => other.name);
    const down = this.#sources.flatMap(({ fault }) => (fault ? ` ${fault.message}` : [])).join('');
    throw new UsageError(`There is no tool "${name}", or it is switched off.${didYouMean(name, offered)}${down}`);
  }

  /**
   * The instructions of the sources that are not deferred, in their order. A line that names a tool which fails
   * `isOffered` is left out, and so is a source with no tool on offer. The caller redacts them.
   */
  instructions(isOffered: (entry: CatalogueEntry) => boolean): string {
    const texts = this.#sources.map(({ source, entries }) => {
      const withheld = entries.filter((entry) => !isOffered(entry)).map(({ name }) => name);
      const isAllWithheld = entries.length > 0 && withheld.length === entries.length;
      if (source.deferred || isAllWithheld) return '';
      return withoutLinesNaming(withheld, source.instructions?.() ?? '');
    });
    return texts.filter(Boolean).join('\n');
  }

  /** Checks every source, and gives each one's name with its checks. */
  doctor(): Promise<[string, Check[]][]> {
    const examine = async ({ source, entries, fault }: SourceState): Promise<Check[]> => {
      if (fault) return [{ status: 'fail', text: fault.message }];
      const facts = ['on', source.transport?.(), plural(entries.length, 'tool'), source.deferred && 'deferred'];
      const own = await source
        .doctor?.()
        .catch((error: unknown): Check[] => [{ status: 'fail', text: messageOf(error) }]);
      return [{ status: 'ok', text: facts.filter(Boolean).join(', ') }, ...(own ?? [])];
    };
    return Promise.all(this.#sources.map(async (state) => [state.source.name, await examine(state)]));
  }

  /** Closes every source. */
  async close(): Promise<void> {
    this.#phase = 'closed';
    await Promise.allSettled(this.#sources.map(async ({ source }) => source.close?.()));
  }
}

import { ConfigError, didYouMean, messageOf, plural, UsageError, type Check } from '@bowline/kit';
import type { JsonObject, SourceTool, ToolSource } from '../sources/source.ts';
import { portableName, portableSchema } from './portable.ts';

const RETRY_AFTER_MS = 30_000;

export interface Entry {
  /** As the model, the rules and the record know it. */
  name: string;
  /** As a provider is sent it. */
  schema: JsonObject;
  tool: SourceTool;
  source: ToolSource;
}

interface Slot {
  source: ToolSource;
  entries: Entry[];
  fault?: { message: string; at: number } | undefined;
}

export interface CatalogueListener {
  warn(message: string): void;
  changed(): void;
}

/** The tools of all sources, by name. A source that fails costs only its own. */
export class Catalogue {
  readonly #slots: Slot[];
  readonly #listener: CatalogueListener;
  #byName = new Map<string, Entry>();
  #state: 'starting' | 'started' | 'closed' = 'starting';

  constructor(sources: readonly ToolSource[], listener: CatalogueListener) {
    this.#slots = sources.map((source) => ({ source, entries: [] }));
    this.#listener = listener;
  }

  async start(): Promise<void> {
    await Promise.all(this.#slots.map((slot) => this.#startSource(slot)));
    const [clash] = this.#index();
    if (clash) throw new ConfigError(`${clash} Rename one, or switch one source off.`);
    if (this.#state === 'starting') this.#state = 'started';
  }

  /** Tries again, in the background, the sources that did not start. */
  revive(): void {
    for (const slot of this.#slots) {
      if (!slot.fault || Date.now() - slot.fault.at < RETRY_AFTER_MS) continue;
      slot.fault.at = Infinity;
      void this.#startSource(slot);
    }
  }

  async #startSource(slot: Slot): Promise<void> {
    const changed = (tools: SourceTool[]): void => this.#replace(slot, tools);
    try {
      changed(await slot.source.start({ changed, warn: (message) => this.#listener.warn(message) }));
      slot.fault = undefined;
    } catch (error) {
      slot.fault = { message: `${slot.source.name} did not start: ${messageOf(error)}`, at: Date.now() };
      if (this.#state !== 'closed') this.#listener.warn(slot.fault.message);
    }
  }

  #replace(slot: Slot, tools: SourceTool[]): void {
    const { source } = slot;
    const adapted = new Map<string, string>();
    slot.entries = tools.flatMap((tool) => {
      try {
        const name = portableName(tool.name);
        const other = adapted.get(name) ?? tool.name;
        if (other !== tool.name) throw new Error(`"${other}" already goes by the name ${name}`);
        adapted.set(name, tool.name);
        return { name, schema: portableSchema(tool.inputSchema), tool, source };
      } catch (error) {
        this.#listener.warn(`${source.name}: the tool "${tool.name}" is left out, because ${messageOf(error)}.`);
        return [];
      }
    });
    if (this.#state !== 'started') return;
    for (const clash of this.#index()) this.#listener.warn(`${clash} The second is left out.`);
    this.#listener.changed();
  }

  /** A name stays with the source that has it, so that a list that changes later cannot take a tool over. */
  #index(): string[] {
    const all = this.#slots.flatMap((slot) => slot.entries);
    const holds = (entry: Entry): number => Number(this.#byName.get(entry.name)?.source === entry.source);
    const byName = new Map<string, Entry>();
    const clashes: string[] = [];
    for (const entry of all.toSorted((a, b) => holds(b) - holds(a))) {
      const first = byName.get(entry.name);
      if (first)
        clashes.push(`Two tools are named ${entry.name}: from ${first.source.name}, and from ${entry.source.name}.`);
      else byName.set(entry.name, entry);
    }
    this.#byName = byName;
    return clashes;
  }

  get entries(): Entry[] {
    return [...this.#byName.values()];
  }

  find(name: string): Entry | undefined {
    return this.#byName.get(name);
  }

  /** `isOffered` keeps a hidden tool out of the suggestion. */
  get(name: string, isOffered: (entry: Entry) => boolean): Entry {
    const entry = this.find(name);
    if (entry) return entry;
    const offered = this.entries.filter(isOffered).map((other) => other.name);
    const down = this.#slots.flatMap(({ fault }) => (fault ? ` ${fault.message}` : [])).join('');
    throw new UsageError(`There is no tool "${name}", or it is switched off.${didYouMean(name, offered)}${down}`);
  }

  /** Each source's name, then its lines. */
  doctor(): Promise<[string, Check[]][]> {
    const examine = async ({ source, entries, fault }: Slot): Promise<Check[]> => {
      if (fault) return [{ status: 'fail', text: fault.message }];
      const facts = ['on', source.transport?.(), plural(entries.length, 'tool'), source.deferred && 'deferred'];
      const own = await source
        .doctor?.()
        .catch((error: unknown): Check[] => [{ status: 'fail', text: messageOf(error) }]);
      return [{ status: 'ok', text: facts.filter(Boolean).join(', ') }, ...(own ?? [])];
    };
    return Promise.all(this.#slots.map(async (slot) => [slot.source.name, await examine(slot)]));
  }

  async close(): Promise<void> {
    this.#state = 'closed';
    await Promise.allSettled(this.#slots.map(async ({ source }) => source.close?.()));
  }
}

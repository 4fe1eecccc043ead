import type { CallerMeta } from '@bowline/kit';
import type { SourceListener, SourceTool, ToolSource } from '../sources/source.ts';

/** The same tool, with each of its requests marked as this caller's. */
function forCaller(tool: SourceTool, caller: CallerMeta): SourceTool {
  const { preview, findChange } = tool;
  return {
    ...tool,
    preview: preview && ((args, call) => preview(args, { ...call, caller })),
    findChange: findChange && ((args, call) => findChange(args, { ...call, caller })),
    run: (args, call) => tool.run(args, { ...call, caller }),
  };
}

/** A source that is started once, and serves any number of agents. */
export class SharedSource {
  readonly source: ToolSource;
  readonly #listeners = new Set<SourceListener>();
  #started: Promise<void> | undefined;
  #tools: SourceTool[] = [];

  constructor(source: ToolSource) {
    this.source = source;
  }

  /** The source as one agent has it. Closing that leaves the source running. */
  viewFor(caller: CallerMeta): ToolSource {
    const { source } = this;
    const marked = (tools: SourceTool[]): SourceTool[] => tools.map((tool) => forCaller(tool, caller));
    let own: SourceListener | undefined;
    const stopListening = (): void => {
      if (own) this.#listeners.delete(own);
    };
    return {
      name: source.name,
      deferred: source.deferred,
      start: async (listener) => {
        stopListening();
        own = { changed: (tools) => listener.changed(marked(tools)), warn: (message) => listener.warn(message) };
        this.#listeners.add(own);
        await this.#start();
        return marked(this.#tools);
      },
      transport: () => source.transport?.(),
      instructions: () => source.instructions?.(),
      doctor: async () => (await source.doctor?.()) ?? [],
      close: async () => stopListening(),
    };
  }

  #start(): Promise<void> {
    this.#started ??= this.#startSource().catch((error: unknown) => {
      this.#started = undefined;
      throw error;
    });
    return this.#started;
  }

  async #startSource(): Promise<void> {
    this.#tools = await this.source.start({
      changed: (tools) => {
        this.#tools = tools;
        for (const listener of this.#listeners) listener.changed(tools);
      },
      warn: (message) => {
        for (const listener of this.#listeners) listener.warn(message);
      },
    });
  }
}

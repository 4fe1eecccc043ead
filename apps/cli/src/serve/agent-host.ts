import type { Agent, CallOptions, Question, ToolInfo } from '@bowline/agent';
import { annotationsFor, listingMeta, META, roomForData, UsageError, type Check, type ListedTool } from '@bowline/kit';
import { CANNOT_ASK, type Confirm, type HostRequest, type ToolHost } from '@bowline/kit/serve';

export interface HostOptions {
  confirm: Confirm;
  readsOnly: boolean;
  close(): void | Promise<void>;
}

function listed(tool: ToolInfo): ListedTool {
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: tool.inputSchema as ListedTool['inputSchema'],
    annotations: annotationsFor(tool.effect, tool.openWorld),
    _meta: listingMeta(tool),
  };
}

/** The host shows nothing but this message, so the guard's reason is added unless the preview has it already. */
function messageFor({ preview, decidedBy, reason }: Question): string {
  return decidedBy === 'guard' && !preview.includes(reason) ? `${preview}\n! ${reason}` : preview;
}

function callOptions({ signal, meta, ask, progress }: HostRequest, confirm: Confirm): CallOptions {
  const maxBytes = meta[META.maxBytes];
  const givenId = meta[META.previewId];
  const previewId = typeof givenId === 'string' ? givenId : undefined;
  return {
    signal,
    maxBytes: typeof maxBytes === 'number' ? maxBytes : undefined,
    dataBytes: roomForData(meta[META.dataBytes]),
    approve: ask && ((question) => ask(messageFor(question))),
    leftToHost: confirm === 'host' ? { previewId } : undefined,
    cannotAsk: CANNOT_ASK,
    onEvent(event) {
      if (event.type === 'progress') progress(event.message);
    },
  };
}

/** An agent's tools, as one client of `bowline serve` has them. */
export function agentHost(opening: Promise<Agent>, options: HostOptions): ToolHost {
  const { confirm, readsOnly } = options;

  async function offeredTools(): Promise<ToolInfo[]> {
    const agent = await opening;
    const tools = await agent.tools();
    return tools.filter(({ denied, effect }) => !denied && (!readsOnly || effect === 'read'));
  }

  async function isOffered(tool: string): Promise<boolean> {
    const tools = await offeredTools();
    return tools.some(({ name }) => name === tool);
  }

  /** The agent, once it is clear that this client may use the tool. */
  async function agentFor(tool: string): Promise<Agent> {
    if (readsOnly && !(await isOffered(tool)))
      throw new UsageError(`There is no tool "${tool}" among the reads, which are all that this server offers.`);
    return opening;
  }

  return {
    async instructions() {
      const agent = await opening;
      return agent.instructions({ readsOnly });
    },
    async list() {
      const tools = await offeredTools();
      return tools.map(listed);
    },
    async preview(tool, args, { signal }) {
      const agent = await agentFor(tool);
      return agent.preview(tool, args, signal);
    },
    async findChange(tool, args, { signal }) {
      const agent = await agentFor(tool);
      return (await isOffered(tool)) ? agent.findChange(tool, args, signal) : undefined;
    },
    async call(tool, args, request) {
      const agent = await agentFor(tool);
      return agent.call(tool, args, callOptions(request, confirm));
    },
    async doctor() {
      const agent = await opening;
      const parts = (await agent.doctor()).filter(([name]) => name !== 'model');
      return parts.flatMap(([name, checks]) =>
        checks.map((check): Check => ({ ...check, text: `${name}: ${check.text}` })),
      );
    },
    close: () => options.close(),
  };
}

/**
 * Stands in when the config is broken, and says what is wrong. If the server exited instead, a host would only show
 * "failed".
 */
export function brokenHost(fault: string): ToolHost {
  const explain = async () => ({
    text: `bowline serve cannot work until its config is fixed and it is restarted.\n${fault}`,
    failure: 'config' as const,
  });
  const status: ListedTool = {
    name: 'bowline_status',
    description: 'Says why this server has no other tools.',
    inputSchema: { type: 'object', properties: {}, additionalProperties: false },
    annotations: annotationsFor('read', false),
    _meta: { [META.effect]: 'read' },
  };
  return {
    list: () => [status],
    call: explain,
    preview: explain,
    doctor: async () => [{ status: 'fail', text: fault }],
    close: () => {},
  };
}

import type { Agent, Answerer, CallOptions, Question, ToolInfo } from '@bowline/agent';
import { annotationsFor, listingMeta, META, roomForData, UsageError, type Check, type ListedTool } from '@bowline/kit';
import { CANNOT_ASK, type Confirm, type HostRequest, type ToolHost } from '@bowline/kit/serve';

export interface HostOptions {
  confirm: Confirm;
  readsOnly: boolean;
  /** Who is at the client. Undefined if they may not answer questions, so that the client is never asked. */
  answerer?: Answerer | undefined;
  close(): void | Promise<void>;
}

/**
 * For a client that may not answer, a call only asks: an approver says yes elsewhere. So it is listed as a plain write,
 * which a rule can allow where that client is itself Bowline, as in `bowline -p`.
 */
function onlyAsking(tool: ToolInfo): ToolInfo {
  return tool.effect === 'always-ask' ? { ...tool, effect: 'write', undo: undefined } : tool;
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

function callOptions({ signal, meta, ask, progress }: HostRequest, { confirm, answerer }: HostOptions): CallOptions {
  const maxBytes = meta[META.maxBytes];
  const givenId = meta[META.previewId];
  const previewId = typeof givenId === 'string' ? givenId : undefined;
  return {
    signal,
    maxBytes: typeof maxBytes === 'number' ? maxBytes : undefined,
    dataBytes: roomForData(meta[META.dataBytes]),
    approve: answerer && ask && ((question) => ask(messageFor(question), { action: question.action })),
    answerer,
    leftToHost: answerer && confirm === 'host' ? { previewId } : undefined,
    cannotAsk: CANNOT_ASK,
    onEvent(event) {
      if (event.type === 'progress') progress(event.message);
    },
  };
}

/** Does some work with the client's agent, which stays open until the work is done. */
type WithAgent = <Result>(work: (agent: Agent) => Promise<Result>) => Promise<Result>;

/** An agent's tools, as one client of `bowline serve` has them. */
export function agentHost(withAgent: WithAgent, options: HostOptions): ToolHost {
  const { readsOnly } = options;

  async function offeredTools(agent: Agent): Promise<ToolInfo[]> {
    const tools = await agent.tools();
    return tools.filter(({ denied }) => !denied);
  }

  async function isOffered(agent: Agent, tool: string): Promise<boolean> {
    const tools = await offeredTools(agent);
    return tools.some(({ name }) => name === tool);
  }

  /** Does the work once it is clear that this client may use the tool. */
  function withTool<Result>(tool: string, work: (agent: Agent) => Promise<Result>): Promise<Result> {
    return withAgent(async (agent) => {
      if (readsOnly && !(await isOffered(agent, tool)))
        throw new UsageError(`There is no tool "${tool}" among the reads, which are all that this server offers.`);
      return work(agent);
    });
  }

  return {
    instructions: () => withAgent((agent) => agent.instructions()),
    async list() {
      const tools = await withAgent(offeredTools);
      return tools.map((tool) => listed(options.answerer ? tool : onlyAsking(tool)));
    },
    preview: (tool, args, { signal }) => withTool(tool, (agent) => agent.preview(tool, args, signal)),
    findChange: (tool, args, { signal }) =>
      withTool(tool, async (agent) =>
        (await isOffered(agent, tool)) ? agent.findChange(tool, args, signal) : undefined,
      ),
    call: (tool, args, request) => withTool(tool, (agent) => agent.call(tool, args, callOptions(request, options))),
    async doctor() {
      // A client has a model of its own, and must not make this server send its key anywhere.
      const parts = await withAgent((agent) => agent.doctor({ model: false }));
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

import type { Agent, Question, ToolInfo } from '@bowline/agent';
import { annotationsFor, META, UsageError, type Check, type ListedTool } from '@bowline/kit';
import { CANNOT_ASK, type Confirm, type ToolHost } from '@bowline/kit/serve';

export interface HostOptions {
  confirm: Confirm;
  readsOnly: boolean;
  close(): void | Promise<void>;
}

const listed = ({ name, description, inputSchema, effect, openWorld, outbound }: ToolInfo): ListedTool => ({
  name,
  description,
  inputSchema: inputSchema as ListedTool['inputSchema'],
  annotations: annotationsFor(effect, openWorld),
  _meta: { [META.effect]: effect, ...(outbound.length > 0 && { [META.outbound]: outbound }) },
});

const messageFor = ({ preview, rule, reason }: Question): string =>
  rule.startsWith('guard') && !preview.includes(reason) ? `${preview}\n! ${reason}` : preview;

/** An agent's tools, as one client of `bowline serve` has them. */
export function agentHost(opening: Promise<Agent>, options: HostOptions): ToolHost {
  const { confirm, readsOnly } = options;
  const offered = async (): Promise<ToolInfo[]> =>
    (await (await opening).tools()).filter(({ denied, effect }) => !denied && (!readsOnly || effect === 'read'));
  const agentFor = async (tool: string): Promise<Agent> => {
    if (readsOnly && !(await offered()).some(({ name }) => name === tool))
      throw new UsageError(`There is no tool "${tool}" among the reads, which are all that this server offers.`);
    return opening;
  };

  return {
    list: async () => (await offered()).map(listed),
    preview: async (tool, args, { signal }) => (await agentFor(tool)).preview(tool, args, signal),
    async call(tool, args, { signal, meta, ask, progress }) {
      const { [META.previewId]: previewId, [META.maxBytes]: maxBytes } = meta;
      return (await agentFor(tool)).call(tool, args, {
        signal,
        maxBytes: typeof maxBytes === 'number' ? maxBytes : undefined,
        approve: ask && ((question) => ask(messageFor(question))),
        leftToHost:
          confirm === 'host' ? { previewId: typeof previewId === 'string' ? previewId : undefined } : undefined,
        cannotAsk: CANNOT_ASK,
        onEvent(event) {
          if (event.type === 'progress') progress(event.message);
        },
      });
    },
    async doctor() {
      const parts = (await (await opening).doctor()).filter(([name]) => name !== 'model');
      return parts.flatMap(([name, checks]) =>
        checks.map((check): Check => ({ ...check, text: `${name}: ${check.text}` })),
      );
    },
    close: () => options.close(),
  };
}

/** A host shows a server that has exited as "failed", and no more. */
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

import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { CallToolResultSchema, ElicitRequestSchema, type CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { DOCTOR_METHOD, META, PREVIEW_METHOD, type Check, type ListedTool, type Preview } from '../tools/protocol.ts';

export interface ClientOptions {
  /** Answers elicitation. Without it the client says that it cannot ask. */
  approve?: (message: string) => boolean | Promise<boolean>;
}

export interface CallOptions {
  meta?: Record<string, unknown>;
  signal?: AbortSignal;
  onProgress?: (message: string | undefined) => void;
}

export interface Answer {
  text: string;
  isError: boolean;
  failure: unknown;
}

export interface TestClient {
  mcp: Client;
  tools(): Promise<ListedTool[]>;
  call(name: string, args?: object, options?: CallOptions): Promise<Answer>;
  /** The text of a call that must succeed. */
  text(name: string, args?: object, options?: CallOptions): Promise<string>;
  /** The text of a call that must fail. */
  error(name: string, args?: object, options?: CallOptions): Promise<string>;
  /** Throws if the call could not run. */
  preview(name: string, args?: object, options?: CallOptions): Promise<Preview>;
  doctor(): Promise<Check[]>;
  close(): Promise<void>;
}

const previewReply = z.object({
  text: z.string(),
  question: z.string().optional(),
  action: z.string().optional(),
  id: z.string().optional(),
  targets: z.array(z.string()).optional(),
});

function answerOf({ content, isError = false, _meta }: CallToolResult): Answer {
  const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('');
  return { text, isError, failure: _meta?.[META.failure] };
}

/** Connects the SDK's own client over a transport, and adds short ways to say what tests say most. */
export async function connectTo(transport: Transport, { approve }: ClientOptions = {}): Promise<TestClient> {
  const mcp = new Client({ name: 'bowline-test', version: '0' }, { capabilities: approve ? { elicitation: {} } : {} });
  if (approve) {
    mcp.setRequestHandler(ElicitRequestSchema, async ({ params }) => ({
      action: 'accept',
      content: { approve: await approve(params.message) },
    }));
  }
  await mcp.connect(transport);

  const send = (method: string, name: string, args: object = {}, { meta, signal, onProgress }: CallOptions = {}) =>
    mcp.request({ method, params: { name, arguments: args, _meta: meta } }, CallToolResultSchema, {
      signal,
      timeout: 600_000,
      onprogress: onProgress && (({ message }) => onProgress(message)),
    });
  const call: TestClient['call'] = async (...request) => answerOf(await send('tools/call', ...request));
  const expecting =
    (isError: boolean): TestClient['text'] =>
    async (...request) => {
      const answer = await call(...request);
      if (answer.isError !== isError)
        throw new Error(`${request[0]} ${isError ? 'did not fail' : 'failed'}: ${answer.text}`);
      return answer.text;
    };

  return {
    mcp,
    call,
    text: expecting(false),
    error: expecting(true),
    tools: async () => (await mcp.listTools()).tools as ListedTool[],
    async preview(...request) {
      const result = await send(PREVIEW_METHOD, ...request);
      if (result.isError) throw new Error(answerOf(result).text);
      return previewReply.parse(result);
    },
    doctor: async () =>
      (await mcp.request({ method: DOCTOR_METHOD }, z.object({ checks: z.custom<Check[]>() }))).checks,
    close: () => mcp.close(),
  };
}

import { META, untilAborted } from '@bowline/kit';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { ElicitRequestSchema, ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import manifest from '../../package.json' with { type: 'json' };
import type { ProgramOptions } from '../sources/program.ts';
import type { Form, FormValues } from '../sources/source.ts';
import type { Link } from './link.ts';
import { versionMismatch } from './mismatch.ts';
import { ProgramTransport } from './stdio.ts';

/** The longest wait that a timer takes. The caller's signal limits the handshake instead. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;

export type Address = ProgramOptions | { url: string; headers?: Record<string, string> | undefined };

export interface LinkListener {
  toolsChanged(): void;
  /** `callId` is set if the server says which call the form belongs to. */
  elicit(form: Omit<Form, 'source'>, callId: unknown): Promise<FormValues | undefined>;
}

/** Results are passed on as text, so no output schema is ever compiled. */
const noValidator = {
  getValidator(): never {
    throw new Error('Structured results are not validated.');
  },
};

function createClient(listener: LinkListener): Client {
  const client = new Client(
    { name: 'bowline', version: manifest.version },
    { capabilities: { elicitation: { form: { applyDefaults: true } } }, jsonSchemaValidator: noValidator },
  );
  client.setNotificationHandler(ToolListChangedNotificationSchema, () => listener.toolsChanged());
  client.setRequestHandler(ElicitRequestSchema, async ({ params }, { signal }) => {
    if (params.mode === 'url') return { action: 'decline' };
    const { properties: fields, required = [] } = params.requestedSchema;
    const shownId = params._meta?.[META.previewId];
    const previewId = typeof shownId === 'string' ? shownId : undefined;
    const form = { message: params.message, fields, required, previewId, signal };
    const content = await listener.elicit(form, params._meta?.[META.callId]);
    return content ? { action: 'accept', content } : { action: 'decline' };
  });
  return client;
}

/** Starts or reaches a server, and shakes hands. `signal` gives up, and closes whatever was opened. */
export async function connect(address: Address, listener: LinkListener, signal: AbortSignal): Promise<Link> {
  signal.throwIfAborted();
  if ('url' in address) {
    const { linkByHttp } = await import('./http.ts');
    const linking = linkByHttp(address, () => createClient(listener), process.env, signal);
    return untilAborted(linking, signal);
  }
  const client = createClient(listener);
  const transport = new ProgramTransport(address);
  try {
    await untilAborted(client.connect(transport, { timeout: NO_TIMEOUT_MS }), signal);
  } catch (error) {
    const { ending } = transport;
    await transport.close();
    throw versionMismatch(error) ?? (ending === undefined ? error : new Error(ending));
  }
  return {
    client,
    transport: 'stdio',
    ending: () => transport.ending,
    forgotSession: () => false,
    close: () => transport.close(),
  };
}

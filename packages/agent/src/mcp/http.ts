import { setTimeout as sleep } from 'node:timers/promises';
import { formatBytes, type Environment } from '@bowline/kit';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport, SseError } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import { fetcherFor } from '../fetch.ts';
import { MAX_REPLY_BYTES } from '../sources/program.ts';
import type { Link } from './link.ts';

const PING_MS = 5000;
const FAREWELL_MS = 1000;

/** Fails a reply, or one event of a stream, that grows past the limit. */
function bounded(response: Response, onTooLarge: () => void): Response {
  if (!response.ok || !response.body) return response;
  const isStream = response.headers.get('content-type')?.includes('text/event-stream');
  let size = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
      size = isStream && (bytes.includes('\n\n') || bytes.includes('\n\r\n')) ? 0 : size + chunk.length;
      if (size <= MAX_REPLY_BYTES) return controller.enqueue(chunk);
      controller.error(new Error('The reply is too large.'));
      onTooLarge();
    },
  });
  return new Response(response.body.pipeThrough(counter), response);
}

/** The transports report a broken stream, but leave the calls on it waiting. */
function closeWhenGone(client: Client): void {
  let checking = false;
  client.onerror = (error) => {
    // A legacy stream that reconnects by itself has a new session, which nobody has initialised.
    if (error instanceof SseError) return void client.close();
    if (checking) return;
    checking = true;
    client.ping({ timeout: PING_MS }).then(
      () => (checking = false),
      (fault: unknown) => {
        checking = false;
        const answered = fault instanceof McpError && fault.code === Number(ErrorCode.MethodNotFound);
        if (!answered) void client.close();
      },
    );
  };
}

/** A 4xx to `initialize` is how the specification has a client find a legacy server. */
const mayBeLegacy = (error: unknown): boolean =>
  error instanceof StreamableHTTPError && [400, 404, 405, 406, 415].includes(error.code ?? 0);

/** Streamable HTTP, else legacy HTTP+SSE. Neither follows a redirect or an `endpoint` event to another origin. */
export async function linkByHttp(
  { url: address, headers }: { url: string; headers?: Record<string, string> | undefined },
  newClient: () => Client,
  env: Environment,
  signal: AbortSignal,
): Promise<Link> {
  const url = new URL(address);
  const fetcher = await fetcherFor(url, env);
  let client = newClient();
  let ending: string | undefined;
  const tooLarge = (): void => {
    ending = `it sent a reply of more than ${formatBytes(MAX_REPLY_BYTES)}`;
    void client.close();
  };
  const options = {
    requestInit: { headers },
    fetch: async (target: string | URL, init?: RequestInit) => bounded(await fetcher.fetch(target, init), tooLarge),
  };
  const streamable = new StreamableHTTPClientTransport(url, options);
  const close = async (): Promise<void> => {
    await Promise.race([streamable.terminateSession().catch(() => {}), sleep(FAREWELL_MS, undefined, { ref: false })]);
    await client.close();
    await fetcher.close();
  };
  signal.addEventListener('abort', () => void close());

  let transport = 'Streamable HTTP';
  try {
    await client.connect(streamable).catch(async (error: unknown) => {
      if (!mayBeLegacy(error)) throw error;
      [client, transport] = [newClient(), 'HTTP+SSE'];
      await client.connect(new SSEClientTransport(url, options));
    });
  } catch (error) {
    await close();
    const status = error instanceof StreamableHTTPError || error instanceof SseError ? error.code : undefined;
    if (status !== 401 && status !== 403) throw error;
    throw new Error(`${url.origin} answered ${status}. Check the credential that headers_env names.`);
  }
  closeWhenGone(client);
  return {
    client,
    transport,
    close,
    ending: () => ending,
    forgotSession: (error) => error instanceof StreamableHTTPError && error.code === 404,
  };
}

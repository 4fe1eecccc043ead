import { setTimeout as sleep } from 'node:timers/promises';
import { formatBytes, messageOf, type Environment } from '@bowline/kit';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport, SseError } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import { fetcherFor } from '../fetch.ts';
import { MAX_REPLY_BYTES } from '../sources/program.ts';
import { isJsonObject } from '../sources/source.ts';
import type { Link } from './link.ts';
import { versionMismatch } from './mismatch.ts';

const PING_MS = 5000;
const END_SESSION_MS = 1000;

/** Fails a reply, or one event of a stream, that grows past the limit. */
function bounded(response: Response, onTooLarge: () => void): Response {
  if (!response.ok || !response.body) return response;
  const isStream = response.headers.get('content-type')?.includes('text/event-stream');
  let size = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
      const endsEvent = isStream && (bytes.includes('\n\n') || bytes.includes('\n\r\n'));
      size = endsEvent ? 0 : size + chunk.length;
      if (size <= MAX_REPLY_BYTES) return controller.enqueue(chunk);
      controller.error(new Error('The reply is too large.'));
      onTooLarge();
    },
  });
  return new Response(response.body.pipeThrough(counter), response);
}

/** Whether the server is still there. One that does not know `ping` has answered all the same. */
async function answersPing(client: Client): Promise<boolean> {
  try {
    await client.ping({ timeout: PING_MS });
    return true;
  } catch (error) {
    return error instanceof McpError && error.code === Number(ErrorCode.MethodNotFound);
  }
}

/** The SDK's transports report a broken stream, but leave its calls waiting. Closing the client fails them. */
function closeWhenGone(client: Client): void {
  let isChecking = false;
  async function check(error: Error): Promise<void> {
    // A legacy stream reconnects by itself, but to a new session, which nobody has initialised.
    if (error instanceof SseError) return client.close();
    if (isChecking) return;
    isChecking = true;
    const isThere = await answersPing(client);
    isChecking = false;
    if (!isThere) await client.close();
  }
  client.onerror = (error) => {
    check(error).catch(() => {});
  };
}

/** By the specification, a 4xx in answer to `initialize` means that the client should try the legacy transport. */
const mayBeLegacy = (error: unknown): boolean =>
  error instanceof StreamableHTTPError && [400, 404, 405, 406, 415].includes(error.code ?? 0);

/** The JSON-RPC error in a refusal's body, which the SDK gives only as the end of its message. */
function rpcErrorIn(refusal: unknown): unknown {
  try {
    const message = messageOf(refusal);
    const body: unknown = JSON.parse(message.slice(message.indexOf('{')));
    return isJsonObject(body) ? body.error : undefined;
  } catch {
    return undefined;
  }
}

const statusOf = (error: unknown): number | undefined =>
  error instanceof StreamableHTTPError || error instanceof SseError ? error.code : undefined;

/** Why the handshake failed. `refusal` is how Streamable HTTP failed, if the legacy transport was tried after it. */
function handshakeError({ origin }: URL, error: unknown, refusal: unknown): unknown {
  const status = statusOf(error);
  const mismatch = versionMismatch(refusal ? rpcErrorIn(refusal) : error);
  if (mismatch) return mismatch;
  if (status === 401 || status === 403)
    return new Error(`${origin} answered ${status}. Check the credential that headers_env names.`);
  if (!refusal) return error;
  const first = `Streamable HTTP got status ${statusOf(refusal)}`;
  return new Error(`${first}, and legacy HTTP+SSE failed too. Check the url. ${messageOf(error)}`);
}

/**
 * Connects by Streamable HTTP, else by legacy HTTP+SSE. Neither follows a redirect or an `endpoint` event to another
 * origin.
 */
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
    const sessionEnded = streamable.terminateSession().catch(() => {});
    await Promise.race([sessionEnded, sleep(END_SESSION_MS, undefined, { ref: false })]);
    await client.close();
    await fetcher.close();
  };
  signal.addEventListener('abort', () => {
    close().catch(() => {});
  });

  let transport = 'Streamable HTTP';
  let refusal: unknown;
  try {
    await client.connect(streamable).catch(async (error: unknown) => {
      if (!mayBeLegacy(error)) throw error;
      refusal = error;
      client = newClient();
      transport = 'HTTP+SSE';
      await client.connect(new SSEClientTransport(url, options));
    });
  } catch (error) {
    await close();
    throw handshakeError(url, error, refusal);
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

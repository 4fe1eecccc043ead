import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { MAX_MESSAGE_BYTES } from '../tools/protocol.ts';
import { connectClient } from './mcp.ts';
import type { Service } from './tool-host.ts';

/** Serves until the host goes away or `stop` fires. */
export async function serveStdio(service: Service, stop: AbortSignal): Promise<void> {
  const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MAX_MESSAGE_BYTES });
  transport.onerror = (error) => {
    // A parser's message quotes the line, which may hold a secret.
    const reason = /maximum size/.test(error.message) ? error.message : 'not a JSON-RPC message';
    process.stderr.write(`${service.name}: bad input on stdin: ${reason}\n`);
  };
  const connection = await connectClient(service, transport, { readsOnly: false });
  const close = (): void => void connection.close();
  // The transport does not notice a closed pipe, which is how we learn that the host has died.
  process.stdin.once('end', close);
  process.stdout.on('error', close);
  stop.addEventListener('abort', close);
  await connection.closed;
}

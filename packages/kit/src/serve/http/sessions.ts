import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { isInitializeRequest } from '@modelcontextprotocol/sdk/types.js';
import { connectClient, type Connection, type ConnectionOptions } from '../mcp.ts';
import type { Service } from '../tool-host.ts';
import { HttpError } from './responses.ts';

export const SSE_MESSAGES_PATH = '/messages';

type HttpTransport = StreamableHTTPServerTransport | SSEServerTransport;

interface Session {
  transport: HttpTransport;
  connection: Connection;
  /** A client with a request or stream open is not idle. */
  openRequests: number;
  expiry?: NodeJS.Timeout;
}

export interface SessionLimits {
  maxSessions: number;
  idleSessionMs: number;
  heartbeatMs: number;
}

/** The client may have hung up already, while its connection was being set up. */
function whenClosed(response: ServerResponse, act: () => void): void {
  if (response.closed) act();
  else response.once('close', act);
}

/** The clients of an HTTP server, each with tools of its own. */
export class Sessions {
  readonly #sessions = new Map<string, Session>();
  readonly #service: Service;
  readonly #options: ConnectionOptions & SessionLimits;
  /** The clients whose handshake still waits for the instructions. They count against the limit. */
  #opening = 0;

  constructor(service: Service, options: ConnectionOptions & SessionLimits) {
    this.#service = service;
    this.#options = options;
  }

  /** Serves one request at /mcp with a connection of its own, which ends with it. */
  async stateless(request: IncomingMessage, response: ServerResponse, body: unknown): Promise<void> {
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
    const options = { ...this.#options, isPastHandshake: !isInitializeRequest(body) };
    const connection = await connectClient(this.#service, transport, options);
    whenClosed(response, () => void connection.close());
    await transport.handleRequest(request, response, body);
  }

  /** Serves a request at /mcp in its session. An `initialize` starts a new one. */
  async streamable(request: IncomingMessage, response: ServerResponse, body: unknown): Promise<void> {
    const id = request.headers['mcp-session-id'];
    if (typeof id === 'string') {
      return this.#use(id, StreamableHTTPServerTransport, response).handleRequest(request, response, body);
    }
    if (!isInitializeRequest(body)) throw new HttpError(400, 'Send "initialize" first, then its Mcp-Session-Id.');
    const newId = randomUUID();
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => newId });
    await this.#open(newId, transport);
    await this.#use(newId, StreamableHTTPServerTransport, response).handleRequest(request, response, body);
    // The transport turned the request down, so nobody knows this session's ID.
    if (transport.sessionId === undefined) await transport.close();
  }

  /** Starts a legacy SSE session, whose messages to the client go out on this response. */
  async openSse(response: ServerResponse): Promise<void> {
    const transport = new SSEServerTransport(SSE_MESSAGES_PATH, response);
    await this.#open(transport.sessionId, transport);
    this.#use(transport.sessionId, SSEServerTransport, response);
    // Proxies and Node's own fetch drop a silent stream, and a legacy session ends with its stream.
    const heartbeat = setInterval(() => {
      if (!response.writableEnded) response.write(': keepalive\n\n');
    }, this.#options.heartbeatMs).unref();
    whenClosed(response, () => clearInterval(heartbeat));
  }

  /** Passes a client's message to its legacy SSE session. */
  postSse(id: string, request: IncomingMessage, response: ServerResponse, body: unknown): Promise<void> {
    return this.#use(id, SSEServerTransport, response).handlePostMessage(request, response, body);
  }

  /** Ends every session. */
  async closeAll(): Promise<void> {
    await Promise.all([...this.#sessions.values()].map(({ connection }) => connection.close()));
  }

  async #open(id: string, transport: HttpTransport): Promise<void> {
    if (this.#sessions.size + this.#opening >= this.#options.maxSessions) {
      throw new HttpError(503, `This server already has its limit of ${this.#options.maxSessions} clients.`);
    }
    this.#opening++;
    const connection = await connectClient(this.#service, transport, this.#options).finally(() => this.#opening--);
    const session: Session = { transport, openRequests: 0, connection };
    this.#sessions.set(id, session);
    void session.connection.closed.then(() => {
      clearTimeout(session.expiry);
      this.#sessions.delete(id);
    });
  }

  /** The session's transport. The session does not expire until this response has closed. */
  #use<Kind extends HttpTransport>(
    id: string,
    kind: abstract new (...args: never[]) => Kind,
    response: ServerResponse,
  ): Kind {
    const session = this.#sessions.get(id);
    if (!(session?.transport instanceof kind))
      throw new HttpError(404, 'No such session: it has ended. Initialize again.');
    clearTimeout(session.expiry);
    session.openRequests++;
    whenClosed(response, () => {
      session.openRequests--;
      if (session.openRequests > 0 || !this.#sessions.has(id)) return;
      session.expiry = setTimeout(() => {
        void session.connection.close();
      }, this.#options.idleSessionMs);
      session.expiry.unref();
    });
    return session.transport;
  }
}

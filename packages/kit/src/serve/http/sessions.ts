import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { isInitializeRequest } from '@modelcontextprotocol/sdk/types.js';
import { callerKey, type Caller } from '../../callers.ts';
import { connectClient, type Connection, type ConnectionOptions } from '../mcp.ts';
import type { Exchange, Service } from '../tool-host.ts';
import { HttpError } from './responses.ts';

export const SSE_MESSAGES_PATH = '/messages';

type HttpTransport = StreamableHTTPServerTransport | SSEServerTransport;

interface Session {
  transport: HttpTransport;
  connection: Connection;
  /** Only the caller who opened a session may use it. */
  owner: string | undefined;
  /** A client with a request or stream open is not idle. */
  openRequests: number;
  expiry?: NodeJS.Timeout;
}

export interface SessionLimits {
  maxSessions: number;
  /** For a caller with a name, so that one cannot take all the sessions. */
  maxSessionsOfCaller: number;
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
  readonly #opening = new Set<Pick<Session, 'owner'>>();

  constructor(service: Service, options: ConnectionOptions & SessionLimits) {
    this.#service = service;
    this.#options = options;
  }

  /** Serves one request at /mcp with a connection of its own, which ends with it. */
  async stateless({ request, response }: Exchange, caller: Caller | undefined, body: unknown): Promise<void> {
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
    const options = { ...this.#options, caller, isPastHandshake: !isInitializeRequest(body) };
    const connection = await connectClient(this.#service, transport, options);
    whenClosed(response, () => void connection.close());
    await transport.handleRequest(request, response, body);
  }

  /** Serves a request at /mcp in its session. An `initialize` starts a new one. */
  async streamable({ request, response }: Exchange, caller: Caller | undefined, body: unknown): Promise<void> {
    const id = request.headers['mcp-session-id'];
    if (typeof id === 'string') {
      return this.#use(id, StreamableHTTPServerTransport, response, caller).handleRequest(request, response, body);
    }
    if (!isInitializeRequest(body)) throw new HttpError(400, 'Send "initialize" first, then its Mcp-Session-Id.');
    const newId = randomUUID();
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => newId });
    await this.#open(newId, transport, caller);
    await this.#use(newId, StreamableHTTPServerTransport, response, caller).handleRequest(request, response, body);
    // The transport turned the request down, so nobody knows this session's ID.
    if (transport.sessionId === undefined) await transport.close();
  }

  /** Starts a legacy SSE session, whose messages to the client go out on this response. */
  async openSse({ response }: Exchange, caller: Caller | undefined): Promise<void> {
    const transport = new SSEServerTransport(SSE_MESSAGES_PATH, response);
    await this.#open(transport.sessionId, transport, caller);
    this.#use(transport.sessionId, SSEServerTransport, response, caller);
    // Proxies and Node's own fetch drop a silent stream, and a legacy session ends with its stream.
    const heartbeat = setInterval(() => {
      if (!response.writableEnded) response.write(': keepalive\n\n');
    }, this.#options.heartbeatMs).unref();
    whenClosed(response, () => clearInterval(heartbeat));
  }

  /** Passes a client's message to its legacy SSE session. */
  postSse(id: string, { request, response }: Exchange, caller: Caller | undefined, body: unknown): Promise<void> {
    return this.#use(id, SSEServerTransport, response, caller).handlePostMessage(request, response, body);
  }

  /** Ends every session. */
  async closeAll(): Promise<void> {
    await Promise.all([...this.#sessions.values()].map(({ connection }) => connection.close()));
  }

  #requireRoom(caller: Caller | undefined): void {
    const { maxSessions, maxSessionsOfCaller } = this.#options;
    const all = [...this.#sessions.values(), ...this.#opening];
    if (all.length >= maxSessions)
      throw new HttpError(503, `This server already has its limit of ${maxSessions} clients.`);
    if (caller?.name === undefined) return;
    const key = callerKey(caller);
    if (all.filter(({ owner }) => owner === key).length >= maxSessionsOfCaller)
      throw new HttpError(429, `${caller.name} already has the limit of ${maxSessionsOfCaller} clients.`);
  }

  async #open(id: string, transport: HttpTransport, caller: Caller | undefined): Promise<void> {
    this.#requireRoom(caller);
    const opening = { owner: caller && callerKey(caller) };
    this.#opening.add(opening);
    const connecting = connectClient(this.#service, transport, { ...this.#options, caller });
    const connection = await connecting.finally(() => this.#opening.delete(opening));
    const session: Session = { transport, owner: opening.owner, openRequests: 0, connection };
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
    caller: Caller | undefined,
  ): Kind {
    const session = this.#sessions.get(id);
    const owner = caller && callerKey(caller);
    if (!(session?.transport instanceof kind) || session.owner !== owner)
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

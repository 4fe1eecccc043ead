import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { ConfigError, failureKind, messageOf } from '../../errors.ts';
import { isLoopback } from '../../loopback.ts';
import type { Caller } from '../../callers.ts';
import { MAX_MESSAGE_BYTES, type ToolResult } from '../../tools/protocol.ts';
import type { Exchange, JsonRoute, Service } from '../tool-host.ts';
import { authorize, checkHostAndOrigin, type AccessOptions } from './authorize.ts';
import { whyAccountsAreUnknown } from './peer.ts';
import { sendError, sendJson } from './responses.ts';
import { route } from './routes.ts';
import { Sessions } from './sessions.ts';

const LIMITS = {
  maxBodyBytes: MAX_MESSAGE_BYTES,
  maxConnections: 2048,
  maxSessions: 1024,
  maxSessionsOfCaller: 128,
  idleSessionMs: 30 * 60_000,
  heartbeatMs: 15_000,
  /** Longer than the minute after which load balancers commonly drop theirs, so that it is they who close. */
  idleConnectionMs: 65_000,
  /** A stopping server still answers, with `Connection: close`, until no request has come for this long. */
  lastCallMs: 500,
  /** It stops after this long all the same, in case a balancer keeps sending requests. */
  longestLastCallMs: 10_000,
  /** Within the 30 seconds that Kubernetes allows by default. */
  drainMs: 25_000,
};
const DRAIN_POLL_MS = 20;

type Outcome = Pick<ToolResult, 'failure'>;
type OnCall = (tool: string, args: object, result: Promise<Outcome>, caller?: Caller) => void;

export interface HttpOptions extends AccessOptions {
  port: number;
  stateless: boolean;
  log: (entry: Record<string, unknown>) => void;
  limits?: Partial<typeof LIMITS>;
}

export interface HttpServer {
  url: string;
  readsOnly: boolean;
  /** Lets the calls under way finish, then ends every session. */
  drain: () => Promise<void>;
}

function requireLoopback(host: string): void {
  if (isLoopback(host)) return;
  throw new ConfigError(
    `Without BOWLINE_HTTP_TOKEN only loopback is served, not ${host}. Set it to a long random value.`,
  );
}

/** Without a token, only the same account may be served. Throws where the server could not make sure of that. */
async function requireKnownAccounts(): Promise<void> {
  const doubt = await whyAccountsAreUnknown();
  if (doubt !== undefined) {
    throw new ConfigError(
      `--http needs BOWLINE_HTTP_TOKEN here: ${doubt}, so every account could use your credentials. ` +
        'Set it to a long random value, and have the host send it as "Authorization: Bearer …".',
    );
  }
}

/** The same routes, each reporting its calls as a tool's are reported. */
function reportingCalls(routes: Service['routes'], onCall: OnCall): Record<string, JsonRoute> {
  const reporting: Record<string, JsonRoute> = {};
  for (const [path, run] of Object.entries(routes ?? {})) {
    reporting[path] = (body, signal) => {
      const result = run(body, signal);
      const outcome = result.then(
        () => ({}),
        (error: unknown) => ({ failure: failureKind(error) }),
      );
      onCall(path, typeof body === 'object' ? { ...body } : {}, outcome);
      return result;
    };
  }
  return reporting;
}

/** Serves a service over HTTP, and returns once it listens. */
export async function listenHttp(service: Service, options: HttpOptions): Promise<HttpServer> {
  const { host, token, stateless, log } = options;
  const { gate } = service;
  const hasCredentials = gate?.hasCredentials ?? token !== undefined;
  // A gate has a sign-in of its own for its endpoints, so it can start where accounts cannot be told apart.
  if (!hasCredentials) requireLoopback(host);
  if (!hasCredentials && !gate) await requireKnownAccounts();
  const limits = { ...LIMITS, ...options.limits };
  const readsOnly = stateless || !hasCredentials;
  const underWay = new Set<Promise<unknown>>();
  const track = (work: Promise<unknown>): void => {
    underWay.add(work);
    void work.then(() => underWay.delete(work));
  };
  const onCall: OnCall = (tool, args, result, caller) => {
    const started = performance.now();
    const logResult = ({ failure }: Outcome): void =>
      log({
        event: 'call',
        caller: caller?.name,
        tool,
        arguments: Object.keys(args),
        outcome: failure ?? 'ok',
        ms: Math.round(performance.now() - started),
      });
    track(result.then(logResult));
  };
  const sessions = new Sessions(service, { ...limits, readsOnly, onCall });
  const routes = reportingCalls(service.routes, onCall);
  const routing = { sessions, stateless, maxBodyBytes: limits.maxBodyBytes, routes };
  let draining = false;
  let arrivals = 0;

  function health(): string {
    if (draining) return 'draining';
    return service.fault ? 'misconfigured' : 'ok';
  }

  /** Throws unless an MCP request may be served. Gives its caller, if the service tells callers apart. */
  async function admit(exchange: Exchange): Promise<Caller | undefined> {
    if (gate?.hasCredentials) return gate.identify(exchange);
    await authorize(exchange.request, token);
    return undefined;
  }

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (draining) response.setHeader('connection', 'close');
    const url = new URL(request.url ?? '/', 'http://localhost');
    const exchange = { url, request, response };
    gate?.setHeaders?.(exchange);
    // Probes come without the token, addressed to the pod's IP, so this says nothing but the status.
    if (url.pathname === '/healthz') {
      const status = health();
      return sendJson(response, status === 'ok' ? 200 : 503, { status });
    }
    checkHostAndOrigin(request, options, gate?.publicUrl);
    if (request.method === 'POST') track(new Promise((resolve) => response.once('close', resolve)));
    for (const endpoint of gate?.endpoints ?? []) {
      if (await endpoint(exchange)) return;
    }
    const caller = await admit(exchange);
    // The client may have gone while its account was looked up, and then no `close` is to come.
    if (request.socket.destroyed) return;
    arrivals++;
    await route(exchange, caller, routing);
  }

  const server = createServer(
    {
      keepAlive: true,
      keepAliveInitialDelay: 60_000,
      keepAliveTimeout: limits.idleConnectionMs,
      requestTimeout: 60_000,
    },
    (request, response) => {
      answer(request, response).catch((error: unknown) => sendError(response, error));
    },
  );
  server.maxConnections = limits.maxConnections;
  await once(server.listen(options.port, host), 'listening').catch((error: unknown) => {
    throw new Error(`Cannot listen on ${host}:${options.port}: ${messageOf(error)}`);
  });

  /** Waits until no request has come for `lastCallMs`, or until the deadline. */
  async function waitForLastRequest(deadline: number): Promise<void> {
    while (Date.now() < deadline) {
      const arrivalsBefore = arrivals;
      await sleep(limits.lastCallMs);
      // A timer fires before waiting connections are read, so give those a turn before counting.
      await setImmediate();
      if (arrivals === arrivalsBefore) return;
    }
  }

  async function drain(): Promise<void> {
    draining = true;
    gate?.onDraining?.();
    const start = Date.now();
    // Closing resets the connections that wait to be accepted, and a busy server is slow to get to them.
    await waitForLastRequest(start + limits.longestLastCallMs);
    server.close();
    const deadline = start + limits.drainMs;
    do {
      await sleep(DRAIN_POLL_MS);
    } while (underWay.size > 0 && Date.now() < deadline);
    // One round more after the last call, in which its answer is written out.
    await sleep(DRAIN_POLL_MS);
    await sessions.closeAll();
    server.closeAllConnections();
  }

  const { port } = server.address() as AddressInfo;
  const hostInUrl = host.includes(':') ? `[${host}]` : host;
  const url = `http://${hostInUrl}:${port}`;
  gate?.onListening?.(url);
  return { url, readsOnly, drain };
}

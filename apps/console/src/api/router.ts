// What all routes of the API share: who asks, whether their role allows it, how often, and the reading of input.
import { callerKey, ConfigError, type Caller } from '@bowline/kit';
import { HttpError, readJson, requireMethod, type Endpoint, type Exchange } from '@bowline/kit/serve';
import type { z } from 'zod';
import type { Limits } from '../limits/limits.ts';
import { Rate } from '../limits/rate.ts';
import type { Viewer } from './views.ts';

export interface ApiRequest extends Exchange, Viewer {
  /** What the path has in place of `ID`. */
  id: string;
  /** Reads the JSON body. An empty one counts as `{}`. */
  body<Value>(schema: z.ZodType<Value>): Promise<Value>;
  /** Reads the query. A parameter that is empty counts as absent. */
  query<Value>(schema: z.ZodType<Value>): Value;
  /** Counts a request that makes work against the person's rate. Every POST is counted already. */
  countWork(): void;
}

export interface Route {
  method: 'GET' | 'POST';
  /** With `ID` for one segment. */
  path: string;
  handle(request: ApiRequest): Promise<void> | void;
}

export interface RouterOptions {
  /** It throws a 401 if it is not known who asks. */
  identify: (exchange: Exchange) => Promise<{ caller: Caller }>;
  isImpersonating: boolean;
  limits: Limits;
}

function checked<Value>(schema: z.ZodType<Value>, given: unknown): Value {
  const { data, error } = schema.safeParse(given);
  if (!error) return data;
  throw new HttpError(
    400,
    error.issues
      .slice(0, 3)
      .map(({ path, message }) => [...path, message].join(': '))
      .join('. '),
  );
}

function hasBody({ request: { headers } }: Exchange): boolean {
  return headers['transfer-encoding'] !== undefined || Number(headers['content-length'] ?? 0) > 0;
}

export function router(routes: readonly Route[], { identify, isImpersonating, limits }: RouterOptions): Endpoint {
  const patterns = routes.map((route) => ({
    route,
    pattern: new RegExp(`^${route.path.replace('ID', '([\\w-]+)')}$`),
  }));
  const rates = new Map<string, Rate>();

  function countWork(person: Caller, { response }: Exchange): void {
    const rate = rates.get(callerKey(person)) ?? new Rate(limits.requestsAMinute, 60_000);
    rates.set(callerKey(person), rate);
    const waitMs = rate.take();
    if (waitMs === 0) return;
    response.setHeader('retry-after', Math.ceil(waitMs / 1000));
    throw new HttpError(429, `The limit is ${limits.requestsAMinute} such requests a minute. Try again shortly.`);
  }

  return async (exchange) => {
    const { url, request } = exchange;
    const fitting = patterns.filter(({ pattern }) => pattern.test(url.pathname));
    if (fitting.length === 0) return false;
    const { caller: person } = await identify(exchange);
    requireMethod(exchange, ...fitting.map(({ route }) => route.method));
    const found = fitting.find(({ route }) => route.method === request.method);
    if (request.method === 'POST') {
      if (person.role === 'viewer') throw new HttpError(403, 'A viewer can only read.');
      countWork(person, exchange);
    }
    const apiRequest: ApiRequest = {
      ...exchange,
      person,
      isImpersonating,
      id: found?.pattern.exec(url.pathname)?.[1] ?? '',
      body: async (schema) => checked(schema, hasBody(exchange) ? await readJson(request, limits.requestBytes) : {}),
      query: (schema) => checked(schema, Object.fromEntries([...url.searchParams].filter(([, value]) => value !== ''))),
      countWork: () => countWork(person, exchange),
    };
    try {
      await found?.route.handle(apiRequest);
    } catch (error) {
      // What the config has not switched on is no failure of the server.
      throw error instanceof ConfigError ? new HttpError(409, error.message) : error;
    }
    return true;
  };
}

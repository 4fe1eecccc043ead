import { visible } from '@bowline/kit';
import type { ApiError } from '../../api/types.ts';
import { Store } from './store.ts';

/** Counts the answers that said "sign in first". */
export const refusedSessions = new Store(0);

export class RequestError extends Error {
  /** Absent if no answer came. */
  readonly status: number | undefined;

  constructor(message: string, status?: number) {
    super(message);
    this.status = status;
  }
}

/** Spells out control and bidi characters in every text, so that no view can be made to hide or reorder its words. */
function parseVisibly(json: string): unknown {
  return JSON.parse(json, (_key, value: unknown) => (typeof value === 'string' ? visible(value) : value));
}

function errorMessage(status: number, body: string): string {
  try {
    return (parseVisibly(body) as ApiError).error.message;
  } catch {
    // A proxy's own error page.
    return `The server answered with status ${status}.`;
  }
}

/** Calls the console's API. It throws a `RequestError` whose message is fit to be shown. */
export async function request<Reply>(method: 'GET' | 'POST' | 'DELETE', path: string, body?: object): Promise<Reply> {
  const content = body && { body: JSON.stringify(body), headers: { 'content-type': 'application/json' } };
  let reply: Response;
  let text: string;
  try {
    reply = await fetch(path, { method, ...content });
    text = await reply.text();
  } catch {
    const doubt = method === 'GET' ? '' : ' It is not known whether this reached it.';
    throw new RequestError(`The server did not answer.${doubt}`);
  }
  if (reply.status === 401) refusedSessions.set(refusedSessions.value + 1);
  if (!reply.ok) throw new RequestError(errorMessage(reply.status, text), reply.status);
  return parseVisibly(text) as Reply;
}

/** A tag for a path whose values are each one segment, whatever they hold: path`/incidents/${id}`. */
export function path(parts: TemplateStringsArray, ...values: string[]): string {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

/** Adds the values that are not empty as a query. */
export function withQuery(base: string, values: Record<string, string | undefined>): string {
  const given = Object.entries(values).filter((pair): pair is [string, string] => Boolean(pair[1]));
  return given.length > 0 ? `${base}?${new URLSearchParams(given).toString()}` : base;
}

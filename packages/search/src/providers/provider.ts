import { formatPath } from '@bowline/kit';
import { jsonOf, type HttpReply } from '@bowline/kit/http';
import { z } from 'zod';

export const FRESHNESS = ['day', 'week', 'month', 'year'] as const;

export interface SearchQuery {
  query: string;
  count: number;
  freshness?: (typeof FRESHNESS)[number] | undefined;
}

export interface Result {
  title: string;
  url: string;
  snippet: string;
}

export interface Answer {
  results: Result[];
  /** A sentence on what may be missing from them. */
  note?: string | undefined;
}

export type Refusal = 'bad key' | 'spent quota' | 'free plan' | 'challenge' | 'json off' | 'limiter';

export interface ProviderRequest {
  params?: Record<string, string | undefined>;
  headers?: Record<string, string>;
  body?: string;
}

export interface Provider {
  /** Absent for one that users host themselves. */
  origin?: string;
  path: string;
  /** The variable that usually holds its API key. Absent if it needs no key. */
  keyVariable?: string;
  /** The count to ask again with, after the refusal `free plan`. */
  freeCount?: number;
  /** `key` is empty if there is none. */
  request(searchQuery: SearchQuery, key: string): ProviderRequest;
  /** Recognises the replies by which this provider refuses a search. */
  refusal(status: number, body: string): Refusal | undefined;
  /** Throws on a reply that it does not understand, so that a broken reply never reads as "nothing found". */
  read(reply: HttpReply): Answer | Promise<Answer>;
}

export const optionalText = z
  .string()
  .nullish()
  .transform((text) => text ?? '');

export function readJson<Schema extends z.ZodType>(reply: HttpReply, schema: Schema): z.output<Schema> {
  const json = jsonOf(reply);
  if (json === undefined) throw new Error('Its reply is not JSON. Check the url, and any proxy or login in the way.');
  const { data, error } = schema.safeParse(json);
  if (!error) return data;
  const place = formatPath(error.issues[0]?.path ?? []);
  const detail = place ? `: "${place}" is missing or wrong` : '';
  throw new Error(`Its reply is not a list of results${detail}.`);
}

export function postJson(body: object, headers: Record<string, string>): ProviderRequest {
  return { headers: { ...headers, 'content-type': 'application/json' }, body: JSON.stringify(body) };
}

/** Quotes the words that an engine would take as commands, such as `!g`, which sends the search elsewhere. */
export function quoteCommands(query: string, command: RegExp): string {
  return query.replace(/\S+/g, (word) => (command.test(word) ? `"${word}"` : word));
}

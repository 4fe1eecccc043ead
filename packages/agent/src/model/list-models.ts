// Asks a model's server which models it has. That costs no tokens.
import { isJsonObject, jsonIn, objectsIn, oneLine, REDACTED, shorten, type Environment } from '@bowline/kit';
import { isSuccess, readBody } from '@bowline/kit/http';
import { fetcherFor } from '../fetch.ts';
import type { Provider } from './providers.ts';

const MAX_REPLY_BYTES = 16 * 1024 * 1024;
const LONGEST_REASON_BYTES = 300;
/** These two send their list in pages. This is the largest that they allow. */
const WHOLE_LIST: Partial<Record<Provider, string>> = { anthropic: '?limit=1000', google: '?pageSize=1000' };

export interface ModelServer {
  provider: Provider;
  url: string;
  apiKey?: string | undefined;
}

export interface ServerReply {
  status: number;
  /** Undefined if the body is something else. */
  json: unknown;
}

export interface ModelList {
  status: number;
  /** Undefined if the reply is no list of models. */
  names: string[] | undefined;
  /** The server's words for a failure. Empty if it gave none. */
  reason: string;
}

/** The headers in which each provider's package sends the key. */
function keyHeaders({ provider, apiKey }: ModelServer): Record<string, string> {
  if (!apiKey) return {};
  if (provider === 'anthropic') return { 'x-api-key': apiKey, 'anthropic-version': '2023-06-01' };
  if (provider === 'google') return { 'x-goog-api-key': apiKey };
  if (provider === 'azure') return { 'api-key': apiKey };
  return { authorization: `Bearer ${apiKey}` };
}

/** A GET below the server's URL, by the route of a real call. It throws if no answer comes. */
export async function askServer(
  server: ModelServer,
  path: string,
  env: Environment,
  timeoutMs: number,
): Promise<ServerReply> {
  const url = new URL(server.url.replace(/\/$/, '') + path);
  const fetcher = await fetcherFor(url, env);
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    const reply = await fetcher.fetch(url, { headers: keyHeaders(server), signal });
    const body = await readBody(reply.body ?? [], MAX_REPLY_BYTES);
    return { status: reply.status, json: jsonIn(body) };
  } catch (error) {
    throw signal.aborted ? new Error(`${url.origin} gave no answer within ${timeoutMs / 1000} s.`) : error;
  } finally {
    await fetcher.close();
  }
}

/** The name in a server's entry for one model. Gemini's begin with "models/". */
export function modelNameIn(entry: unknown): string | undefined {
  const name = isJsonObject(entry) ? (entry.id ?? entry.name) : undefined;
  return typeof name === 'string' && name !== '' ? name : undefined;
}

function namesIn(json: unknown): string[] | undefined {
  // An Ollama with no models sends null.
  if (isJsonObject(json) && json.object === 'list' && json.data === null) return [];
  const entries = isJsonObject(json) ? (json.data ?? json.models) : json;
  if (!Array.isArray(entries)) return undefined;
  return objectsIn(entries).flatMap((entry) => modelNameIn(entry) ?? []);
}

function reasonIn(json: unknown, apiKey: string | undefined): string {
  const error = isJsonObject(json) ? (json.error ?? json) : undefined;
  const words = isJsonObject(error) ? error.message : error;
  if (typeof words !== 'string') return '';
  // A server may quote the key. Once it is cut short, nothing would recognise it.
  const masked = apiKey ? words.replaceAll(apiKey, REDACTED) : words;
  return shorten(oneLine(masked), LONGEST_REASON_BYTES);
}

/** Asks a server for its list of models. It throws if no answer comes. */
export async function listModels(server: ModelServer, env: Environment, timeoutMs: number): Promise<ModelList> {
  const reply = await askServer(server, `/models${WHOLE_LIST[server.provider] ?? ''}`, env, timeoutMs);
  return {
    status: reply.status,
    names: isSuccess(reply) ? namesIn(reply.json) : undefined,
    reason: reasonIn(reply.json, server.apiKey),
  };
}

// Finds the servers that listen on this machine. No request carries a credential.
import { isIPv6 } from 'node:net';
import { listModels } from '@bowline/agent';
import { isJsonObject, type Environment, type JsonObject } from '@bowline/kit';
import { ApiClient, endpointUrl, isSuccess, jsonOf } from '@bowline/kit/http';

/** Where to look, and for how long. */
export interface Places {
  /** Each product's OpenAI-compatible API. */
  modelServers: Record<string, string>;
  prometheus: string;
  alertmanager: string;
  timeoutMs: number;
}

const OLLAMA_PORT = 11_434;

/** The ports that each product listens on by default. */
export const USUAL_PLACES: Places = {
  modelServers: {
    Ollama: `http://127.0.0.1:${OLLAMA_PORT}/v1`,
    'LM Studio': 'http://127.0.0.1:1234/v1',
    'llama.cpp': 'http://127.0.0.1:8080/v1',
    vLLM: 'http://127.0.0.1:8000/v1',
  },
  prometheus: 'http://127.0.0.1:9090',
  alertmanager: 'http://127.0.0.1:9093',
  timeoutMs: 5000,
};

/** The API that OLLAMA_HOST names, read as Ollama reads it. Undefined if it holds no address. */
export function ollamaUrl(variable: string): string | undefined {
  const value = variable.replace(/^[\s"']+|[\s"']+$/g, '');
  let withScheme = value;
  if (!value.includes('://')) {
    const address = isIPv6(value) ? `[${value}]` : value;
    const [, host = '', port = OLLAMA_PORT, path = ''] = /^([^/]*?)(?::(\d+))?(\/.*)?$/s.exec(address) ?? [];
    withScheme = `http://${host || '127.0.0.1'}:${port}${path}`;
  }
  if (!endpointUrl.safeParse(withScheme).success) return undefined;
  const url = new URL(withScheme);
  // The same variable tells the server where to listen, and these stand for every address.
  if (url.hostname === '0.0.0.0' || url.hostname === '[::]') url.hostname = '127.0.0.1';
  return `${url.origin}${url.pathname.replace(/(?:\/v1)?\/*$/, '')}/v1`;
}

/** The models of a server, with those for embeddings last. Undefined if nothing there lists any. */
export async function modelsAt(url: string, env: Environment, timeoutMs: number): Promise<string[] | undefined> {
  const list = await listModels({ provider: 'openai-compatible', url }, env, timeoutMs).catch(() => undefined);
  const isForEmbeddings = (name: string): number => Number(/embed/i.test(name));
  return list?.names?.toSorted((a, b) => isForEmbeddings(a) - isForEmbeddings(b));
}

/** The JSON object at a URL. It is empty if there is none. */
async function objectAt(url: string, timeoutMs: number, signal: AbortSignal): Promise<JsonObject> {
  const client = new ApiClient({ env: {}, timeoutSeconds: timeoutMs / 1000, isFinal: () => true });
  const reply = await client.send({ url: new URL(url), headers: {} }, signal).catch(() => undefined);
  await client.close();
  const json = reply && isSuccess(reply) ? jsonOf(reply) : undefined;
  return isJsonObject(json) ? json : {};
}

/** Whether a Prometheus and an Alertmanager answer. Other programs use these ports too. */
export async function findLocalMonitoring(
  { prometheus, alertmanager, timeoutMs }: Places,
  signal: AbortSignal,
): Promise<{ hasPrometheus: boolean; hasAlertmanager: boolean }> {
  const [query, status] = await Promise.all([
    objectAt(`${prometheus}/api/v1/query?query=1`, timeoutMs, signal),
    objectAt(`${alertmanager}/api/v2/status`, timeoutMs, signal),
  ]);
  signal.throwIfAborted();
  return { hasPrometheus: query.status === 'success', hasAlertmanager: isJsonObject(status.versionInfo) };
}

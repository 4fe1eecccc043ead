import type { JsonObject } from '@bowline/kit';
import { z } from 'zod';
import type { ResolvedModel } from '../settings.ts';

const running = z.object({ models: z.array(z.object({ name: z.string(), context_length: z.int().optional() })) });

/** Whether a chunk of a reply comes from Ollama. */
export const isFromOllama = (chunk: JsonObject): boolean => chunk.system_fingerprint === 'fp_ollama';

/** The context with which Ollama has loaded the model. Undefined if it does not say, as behind a proxy. */
export async function ollamaContextTokens(
  { url, name, apiKey }: ResolvedModel,
  send: typeof fetch,
  signal: AbortSignal,
): Promise<number | undefined> {
  const headers = apiKey ? { authorization: `Bearer ${apiKey}` } : undefined;
  const limited = AbortSignal.any([signal, AbortSignal.timeout(5000)]);
  try {
    const reply = await send(`${url.replace(/\/v1\/?$/, '')}/api/ps`, { headers, signal: limited });
    const { models } = running.parse(await reply.json());
    const names = [name, `${name}:latest`].map((one) => one.toLowerCase());
    return models.find((model) => names.includes(model.name.toLowerCase()))?.context_length || undefined;
  } catch {
    return undefined;
  }
}

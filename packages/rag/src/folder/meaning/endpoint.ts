import { briefly } from '@bowline/kit';
import {
  ApiClient,
  endpointOf,
  headerVariable,
  isSuccess,
  jsonOf,
  quotableBody,
  retryAdvice,
  type HttpReply,
} from '@bowline/kit/http';
import type { Runtime } from '@bowline/kit/serve';
import { z } from 'zod';
import type { EmbeddingsConfig } from '../../config.ts';
import { reasonIn } from '../../remote/failure.ts';
import { toUnitLength, type Vector } from './vector.ts';

/** A request may outlast the search that waits for it, since a local server loads its model at the first one. */
const LEAST_REQUEST_SECONDS = 120;
/** How servers answer to a text or a batch that is too large. The 500 is llama.cpp's. */
const REJECTION_STATUSES = [400, 413, 422, 500];

const replySchema = z.object({
  data: z.array(z.object({ index: z.number().nullish(), embedding: z.array(z.number()).min(1) })),
});

/** A failure that may be due to the texts that were sent, so that others may still succeed. */
export class RejectedError extends Error {}

function embeddingsUrl(baseUrl: string): URL {
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/(?:\/embeddings)?\/?$/, '/embeddings');
  return url;
}

function adviceOn(reply: HttpReply): string {
  if ([401, 403].includes(reply.status)) return ' Check the key that embeddings.api_key_env names.';
  if ([404, 405].includes(reply.status)) return ' Check the model, and the base_url, which usually ends in /v1.';
  return retryAdvice(reply);
}

/** The `/embeddings` route of an OpenAI-compatible API. It sends texts as they are given: redact them first. */
export class EmbeddingEndpoint {
  /** Safe to show. */
  readonly location: string;
  readonly #url: URL;
  readonly #config: EmbeddingsConfig;
  readonly #runtime: Runtime;
  readonly #client: ApiClient;

  constructor(config: EmbeddingsConfig, runtime: Runtime) {
    this.#url = embeddingsUrl(config.base_url);
    this.location = endpointOf(this.#url);
    this.#config = config;
    this.#runtime = runtime;
    const timeoutSeconds = Math.max(config.timeout_seconds, LEAST_REQUEST_SECONDS);
    this.#client = new ApiClient({ env: runtime.env, timeoutSeconds, caFile: config.ca_file });
  }

  /** One vector for each text, in their order. */
  async embed(texts: readonly string[], signal: AbortSignal): Promise<Vector[]> {
    // A cut may have left half of a surrogate pair, which servers refuse. Encoding it puts U+FFFD in its place.
    const input = texts.map((text) => Buffer.from(text).toString());
    const body = JSON.stringify({ model: this.#config.model, input });
    const reply = await this.#client.send({ url: this.#url, headers: this.#headers(), body }, signal);
    if (!isSuccess(reply)) {
      const message = `${this.location} answered HTTP ${reply.status}${this.#reason(reply)}.${adviceOn(reply)}`;
      throw REJECTION_STATUSES.includes(reply.status) ? new RejectedError(message) : new Error(message);
    }
    return this.#vectorsIn(reply, texts.length);
  }

  async embedOne(text: string, signal: AbortSignal): Promise<Vector> {
    const [vector] = await this.embed([text], signal);
    return vector as Vector;
  }

  close(): Promise<void> {
    return this.#client.close();
  }

  #headers(): Record<string, string> {
    const headers = { accept: 'application/json', 'content-type': 'application/json', 'user-agent': 'bowline-rag' };
    const variable = this.#config.api_key_env;
    if (variable === undefined) return headers;
    const key = headerVariable(this.#runtime.env, variable, 'embeddings.api_key_env');
    return { ...headers, authorization: `Bearer ${key}` };
  }

  #reason(reply: HttpReply): string {
    const reason = reasonIn(jsonOf(reply) ?? quotableBody(reply));
    return reason ? `: "${briefly(reason, this.#runtime.redactor, 160)}"` : '';
  }

  #vectorsIn(reply: HttpReply, count: number): Vector[] {
    const items = replySchema.safeParse(jsonOf(reply)).data?.data;
    if (!items) throw new Error(`${this.location} did not answer with embeddings${this.#reason(reply)}.`);
    const byIndex = new Map(items.map(({ index, embedding }, position) => [index ?? position, embedding]));
    return Array.from({ length: count }, (_, index) => {
      const numbers = byIndex.get(index);
      if (numbers && items.length === count) return toUnitLength(numbers);
      throw new RejectedError(`${this.location} did not give one embedding for each text.`);
    });
  }
}

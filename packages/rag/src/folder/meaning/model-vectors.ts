import { messageOf } from '@bowline/kit';
import { forEachWithPauses } from '../../pauses.ts';
import { cutPoint } from '../sections.ts';
import { RejectedError, type EmbeddingEndpoint } from './endpoint.ts';
import { keyOf, REFERENCE_TEXT, type VectorCache } from './vector-cache.ts';
import { midpoint, type Vector } from './vector.ts';

/** Small, since a local server makes a query wait for the batch that it is working on. */
const BATCH_SIZE = 16;
/** A refused text that is longer than this may be over the model's limit, and is tried in halves. */
const SHORT_TEXT_LENGTH = 200;
const RETRY_REFUSED_MS = 10 * 60_000;

export interface Model {
  /** From `VectorCache.modelId`. */
  id: string;
  dimensions: number;
  /** Goes before each text. */
  prefix: string;
}

/** One model's vectors of a folder's texts. They come from the cache, or else from the endpoint in the background. */
export class ModelVectors {
  readonly model: Model;
  readonly #endpoint: EmbeddingEndpoint;
  readonly #cache: VectorCache;
  readonly #stop = new AbortController();
  readonly #vectors = new Map<string, Vector>();
  readonly #refusals = new Map<string, { reason: string; at: number }>();
  #wanted: ReadonlySet<string> = new Set();
  #batchSize = BATCH_SIZE;
  #work: { since: number; done: Promise<void> } | undefined;
  /** Why the last work ended early. */
  failure: string | undefined;

  constructor(model: Model, endpoint: EmbeddingEndpoint, cache: VectorCache) {
    this.model = model;
    this.#endpoint = endpoint;
    this.#cache = cache;
  }

  get(text: string): Vector | undefined {
    return this.#vectors.get(text);
  }

  refusalOf(text: string): string | undefined {
    return this.#refusals.get(text)?.reason;
  }

  /** Keeps these texts and no others, and starts to get the missing vectors, unless that is under way. Never fails. */
  fill(texts: ReadonlySet<string>): { since: number; done: Promise<void> } {
    if (texts !== this.#wanted) {
      for (const text of this.#vectors.keys()) if (!texts.has(text)) this.#vectors.delete(text);
      this.#wanted = texts;
    }
    for (const [text, { at }] of this.#refusals) if (Date.now() - at > RETRY_REFUSED_MS) this.#refusals.delete(text);
    this.#work ??= { since: performance.now(), done: this.#fillAndReport() };
    return this.#work;
  }

  /** Reads what the cache has of these texts, and sends nothing. */
  async loadCached(texts: Iterable<string>): Promise<void> {
    await forEachWithPauses(texts, (text) => this.#load(text));
  }

  async stop(): Promise<void> {
    this.#stop.abort();
    await this.#work?.done;
  }

  async #fillAndReport(): Promise<void> {
    this.failure = undefined;
    try {
      let texts: ReadonlySet<string> | undefined;
      // The folder may change meanwhile.
      while (texts !== this.#wanted) {
        texts = this.#wanted;
        await this.loadCached(texts);
        await this.#embedMissing(texts);
      }
      void this.#cache.prune();
    } catch (error) {
      this.failure = messageOf(error);
    }
    this.#work = undefined;
  }

  async #embedMissing(texts: ReadonlySet<string>): Promise<void> {
    let batch: string[] = [];
    for (const text of texts) {
      // Another process may have embedded it by now.
      this.#load(text);
      if (this.#vectors.has(text) || this.#refusals.has(text) || !this.#wanted.has(text)) continue;
      batch.push(text);
      if (batch.length < this.#batchSize) continue;
      await this.#embedBatch(batch);
      batch = [];
    }
    if (batch.length > 0) await this.#embedBatch(batch);
  }

  /** Halves a rejected batch until the texts at fault stand alone. Gives whether none was at fault. */
  async #embedBatch(texts: string[]): Promise<boolean> {
    const answer = await this.#request(texts);
    if (!(answer instanceof RejectedError)) {
      await Promise.all(answer.map((vector, index) => this.#store(texts[index] as string, vector)));
      return true;
    }
    const [first = ''] = texts;
    if (texts.length === 1) {
      const vector = await this.#embedInHalves(first);
      if (vector) await this.#store(first, vector);
      else this.#refusals.set(first, { reason: answer.message, at: Date.now() });
      return false;
    }
    const half = Math.ceil(texts.length / 2);
    const isFirstHalfSound = await this.#embedBatch(texts.slice(0, half));
    const isSecondHalfSound = await this.#embedBatch(texts.slice(half));
    if (!isFirstHalfSound || !isSecondHalfSound) return false;
    // No text was at fault, so it was their number.
    this.#batchSize = Math.min(this.#batchSize, half);
    return true;
  }

  /** Undefined if a part is refused however short it is. */
  async #embedInHalves(text: string): Promise<Vector | undefined> {
    if (text.length <= SHORT_TEXT_LENGTH) return undefined;
    const middle = cutPoint(text, 0, Math.ceil(text.length / 2));
    const first = await this.#embedPart(text.slice(0, middle));
    const second = first && (await this.#embedPart(text.slice(middle)));
    return first && second && midpoint(first, second);
  }

  async #embedPart(text: string): Promise<Vector | undefined> {
    const answer = await this.#request([text]);
    return answer instanceof RejectedError ? this.#embedInHalves(text) : answer[0];
  }

  /** Gives the error if these texts are at fault, and throws it if the endpoint is. */
  async #request(texts: string[]): Promise<Vector[] | RejectedError> {
    const { prefix, dimensions } = this.model;
    const { signal } = this.#stop;
    try {
      const prefixed = texts.map((text) => prefix + text);
      const vectors = await this.#endpoint.embed(prefixed, signal);
      if (vectors.every(({ length }) => length === dimensions)) return vectors;
      throw new Error(`${this.#endpoint.location} gives embeddings of differing sizes.`);
    } catch (error) {
      if (!(error instanceof RejectedError)) throw error;
      // This throws if the endpoint now rejects a text that it took before.
      await this.#endpoint.embedOne(REFERENCE_TEXT, signal);
      return error;
    }
  }

  #load(text: string): void {
    if (this.#vectors.has(text)) return;
    const vector = this.#cache.read(this.#keyOf(text));
    if (vector) this.#vectors.set(text, vector);
  }

  async #store(text: string, vector: Vector): Promise<void> {
    this.#vectors.set(text, vector);
    await this.#cache.write(this.#keyOf(text), vector);
  }

  #keyOf(text: string): string {
    return keyOf(this.model.id, this.model.prefix + text);
  }
}

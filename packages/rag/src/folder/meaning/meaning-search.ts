import { listSome, messageOf, plural, type Redactor } from '@bowline/kit';
import type { Runtime } from '@bowline/kit/serve';
import type { EmbeddingsConfig } from '../../config.ts';
import type { IndexedPassage } from '../passage-index.ts';
import { EmbeddingEndpoint } from './endpoint.ts';
import type { ByMeaning } from './fuse.ts';
import { ModelVectors } from './model-vectors.ts';
import { piecesOf, spaceOutNames } from './pieces.ts';
import { REFERENCE_TEXT, VectorCache } from './vector-cache.ts';
import { similarity, type Vector } from './vector.ts';

/** Their vectors take 150 MB with a model of 384 dimensions, and 600 MB with one of 1,536. */
const MAX_PIECES = 100_000;
/** A longer query, such as a pasted log, may be over a small model's limit. */
const MAX_QUERY_LENGTH = 1000;
/** For so long, the endpoint is taken to serve the same model under its name. */
const SAME_MODEL_MS = 60_000;

interface FolderPieces {
  passages: readonly IndexedPassage[];
  byPassage: Map<IndexedPassage, string[]>;
  texts: Set<string>;
}

export interface Comparison extends ByMeaning {
  /** Sentences on the passages that could not be compared. */
  notes: string[];
}

/** Waits for work until a time of `performance.now()`, and gives undefined if it is not done by then. It goes on. */
function resultBy<Result>(deadline: number, work: Promise<Result>): Promise<Result | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), Math.max(deadline - performance.now(), 0));
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

const byWordsOnly = (error: unknown): string => `Searched by words only, not by meaning. ${messageOf(error)}`;

/** Compares a query with a folder's passages by their embeddings. A failure becomes a note: words can still answer. */
export class MeaningSearch {
  readonly #config: EmbeddingsConfig;
  readonly #redactor: Redactor;
  readonly #endpoint: EmbeddingEndpoint;
  readonly #cache: VectorCache;
  readonly #closed = new AbortController();
  #pieces: FolderPieces | undefined;
  #vectors: ModelVectors | undefined;
  #identified: { at: number; vectors: Promise<ModelVectors> } | undefined;
  /** How many requests are still under way although their search has given up on them. */
  #overdue = 0;

  constructor(config: EmbeddingsConfig, runtime: Runtime) {
    this.#config = config;
    this.#redactor = runtime.redactor;
    this.#endpoint = new EmbeddingEndpoint(config, runtime);
    this.#cache = new VectorCache(runtime.env);
  }

  /** Takes no longer than `timeout_seconds`. Passages that are not embedded by then are done in the background. */
  async compare(query: string, passages: readonly IndexedPassage[]): Promise<Comparison> {
    const patienceMs = this.#config.timeout_seconds * 1000;
    const minSimilarity = this.#config.min_similarity;
    const start = performance.now();
    try {
      const pieces = this.#piecesOf(passages);
      const { queryVector, vectors } = await this.#inTime(() => this.#embedQuery(query));
      const { since, done } = vectors.fill(pieces.texts);
      // Work that an earlier search began has been waited for already.
      await resultBy(Math.min(start, since) + patienceMs, done);
      const similarities = similaritiesTo(queryVector, pieces, vectors);
      return { similarities, minSimilarity, notes: this.#notesOn(pieces, similarities, vectors) };
    } catch (error) {
      return { similarities: new Map(), minSimilarity, notes: [byWordsOnly(error)] };
    }
  }

  /** Embeds every passage, however long that takes. The next search reports a failure. */
  async embedAll(passages: readonly IndexedPassage[]): Promise<void> {
    try {
      const { texts } = this.#piecesOf(passages);
      const vectors = await this.#currentVectors();
      await vectors.fill(texts).done;
    } catch {
      // `compare` meets it again.
    }
  }

  /** For `doctor`. It sends the endpoint one fixed sentence, and nothing of the folder. */
  async check(passages: readonly IndexedPassage[]): Promise<{ notes: string[]; details: string[] }> {
    try {
      const { byPassage, texts } = this.#piecesOf(passages);
      this.#identified = undefined;
      const vectors = await this.#inTime(() => this.#currentVectors());
      await vectors.loadCached(texts);
      const embedded = [...byPassage.values()].filter((pieces) => pieces.every((text) => vectors.get(text)));
      const model = `${this.#config.model} at ${this.#endpoint.location}`;
      const progress = `${embedded.length} of ${plural(passages.length, 'passage')} embedded`;
      const rest = embedded.length < passages.length ? ' A search embeds the rest.' : '';
      const notes = this.#cache.fault ? [this.#cache.fault] : [];
      return { notes, details: [`By meaning: ${model} answers; ${progress}.${rest}`] };
    } catch (error) {
      return { notes: [byWordsOnly(error)], details: [] };
    }
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await this.#vectors?.stop();
    await this.#endpoint.close();
  }

  #piecesOf(passages: readonly IndexedPassage[]): FolderPieces {
    if (passages !== this.#pieces?.passages) {
      const byPassage = new Map<IndexedPassage, string[]>();
      const texts = new Set<string>();
      for (const passage of passages) {
        if (texts.size > MAX_PIECES) break;
        const pieces = this.#pieces?.byPassage.get(passage) ?? piecesOf(passage, this.#redactor);
        byPassage.set(passage, pieces);
        for (const text of pieces) texts.add(text);
      }
      this.#pieces = { passages, byPassage, texts };
    }
    if (this.#pieces.texts.size <= MAX_PIECES) return this.#pieces;
    throw new Error(`The folder has more than ${MAX_PIECES} pieces of text to embed. Name a smaller one.`);
  }

  /** Gives up after `timeout_seconds`. While a request is overdue it gives up at once, so only one search is slow. */
  async #inTime<Result extends object>(request: () => Promise<Result>): Promise<Result> {
    const seconds = this.#config.timeout_seconds;
    if (this.#overdue === 0) {
      const work = request();
      const result = await resultBy(performance.now() + seconds * 1000, work);
      if (result) return result;
      this.#overdue++;
      void Promise.allSettled([work]).then(() => this.#overdue--);
    }
    throw new Error(`${this.#endpoint.location} gave no answer within ${seconds} s (embeddings.timeout_seconds).`);
  }

  async #embedQuery(query: string): Promise<{ queryVector: Vector; vectors: ModelVectors }> {
    const redacted = this.#redactor.redact(query);
    const text = (this.#config.query_prefix ?? '') + spaceOutNames(redacted).slice(0, MAX_QUERY_LENGTH);
    try {
      const vectors = await this.#currentVectors();
      const queryVector = await this.#endpoint.embedOne(text, this.#closed.signal);
      if (queryVector.length === vectors.model.dimensions) return { queryVector, vectors };
      throw new Error(`${this.#endpoint.location} has changed its model. The next search embeds the folder anew.`);
    } catch (error) {
      // The server may come back with another model.
      this.#identified = undefined;
      throw error;
    }
  }

  #currentVectors(): Promise<ModelVectors> {
    if (!this.#identified || Date.now() - this.#identified.at > SAME_MODEL_MS) {
      const vectors = this.#identifyModel();
      this.#identified = { at: Date.now(), vectors };
      vectors.catch(() => (this.#identified = undefined));
    }
    return this.#identified.vectors;
  }

  async #identifyModel(): Promise<ModelVectors> {
    const reference = await this.#endpoint.embedOne(REFERENCE_TEXT, this.#closed.signal);
    const id = await this.#cache.modelId(this.#config.model, reference);
    if (this.#vectors?.model.id !== id) {
      void this.#vectors?.stop();
      const model = { id, dimensions: reference.length, prefix: this.#config.document_prefix ?? '' };
      this.#vectors = new ModelVectors(model, this.#endpoint, this.#cache);
    }
    return this.#vectors;
  }

  #notesOn({ byPassage }: FolderPieces, compared: Map<IndexedPassage, number>, vectors: ModelVectors): string[] {
    const refused: string[] = [];
    let reason = '';
    for (const [passage, texts] of byPassage) {
      const refusal = compared.has(passage) ? undefined : texts.map((text) => vectors.refusalOf(text)).find(Boolean);
      if (!refusal) continue;
      refused.push(`${passage.file}:${passage.section.line}`);
      reason = refusal;
    }

    const notes: string[] = [];
    const waiting = byPassage.size - compared.size - refused.length;
    if (waiting > 0) {
      const cause = vectors.failure ?? 'They are not embedded yet; that goes on while the server runs.';
      notes.push(`${waiting} of ${plural(byPassage.size, 'passage')} searched by words only. ${cause}`);
    }
    if (refused.length > 0) notes.push(`Searched by words only: ${listSome(refused, 3)}. ${reason}`);
    if (this.#cache.fault) notes.push(this.#cache.fault);
    return notes;
  }
}

/** A passage is as near as its nearest piece. One that lacks a piece's vector is left out. */
function similaritiesTo(
  query: Vector,
  { byPassage }: FolderPieces,
  vectors: ModelVectors,
): Map<IndexedPassage, number> {
  const similarities = new Map<IndexedPassage, number>();
  for (const [passage, texts] of byPassage) {
    const known = texts.flatMap((text) => vectors.get(text) ?? []);
    if (known.length < texts.length) continue;
    similarities.set(passage, Math.max(...known.map((vector) => similarity(query, vector))));
  }
  return similarities;
}

// Only this folder knows the `ai` package. It is slow to load, so it is loaded at the first turn.
import { isJsonObject } from '@bowline/kit';
import { jsonSchema, streamText, type LanguageModel, type ToolSet } from 'ai';
import type { CatalogueEntry } from '../../catalogue/catalogue.ts';
import { fetcherFor, type Fetcher } from '../../fetch.ts';
import { OverflowError } from '../errors.ts';
import type { Message } from '../history.ts';
import { modelLabel, type ResolvedModel } from '../settings.ts';
import { AwsCredentials } from './aws-credentials.ts';
import { explain, isBadRequest, saidIn } from './explain.ts';
import { cachePointOf, languageModel } from './language-model.ts';
import { layOut } from './messages.ts';
import { isFromOllama, ollamaContextTokens } from './ollama.ts';
import { Quirks } from './quirks.ts';
import { ReplyReader, type CutOff, type ReadReply } from './reply-reader.ts';
import { dropSignatures, refusesSignature } from './signatures.ts';
import { wellFormed } from './well-formed.ts';

/** A local model may take minutes over a long prompt. */
const SILENCE_MINUTES = 10;
const CUT_OFF: Record<string, CutOff> = { length: 'output-limit', 'content-filter': 'filtered' };

export interface ModelRequest {
  system: string;
  messages: readonly Message[];
  tools: readonly CatalogueEntry[];
  signal: AbortSignal;
  onText: (text: string) => void;
  /** Told Ollama's context size before any of its reply is shown. It may throw an `OverflowError`. */
  onOllamaContext: (tokens: number) => void;
}

export interface Reply extends ReadReply {
  inputTokens: number;
  outputTokens: number;
  cutOff: CutOff | undefined;
}

/** Sends requests to one model. It waits for nothing: a failure that time may cure is the caller's to retry. */
export class ModelClient {
  readonly #settings: ResolvedModel;
  readonly #model: LanguageModel;
  readonly #fetcher: Fetcher;
  readonly #aws: AwsCredentials | undefined;
  readonly #quirks: Quirks;

  /** Use `openModel`. */
  constructor(settings: ResolvedModel, model: LanguageModel, fetcher: Fetcher, aws: AwsCredentials | undefined) {
    this.#settings = settings;
    this.#model = model;
    this.#fetcher = fetcher;
    this.#aws = aws;
    this.#quirks = new Quirks(settings);
  }

  /** Gets the credentials that must be fetched, if the provider has any. */
  async fetchCredentials(signal: AbortSignal): Promise<void> {
    await this.#aws?.get(signal);
  }

  /** Asks the model. If the server refuses the request's form, it is sent again in the form that the server wants. */
  async ask(request: ModelRequest): Promise<Reply> {
    await this.fetchCredentials(request.signal);
    const stop = new AbortController();
    let wasSilent = false;
    const silence = setTimeout(() => {
      wasSilent = true;
      stop.abort();
    }, SILENCE_MINUTES * 60_000);
    try {
      request.signal.throwIfAborted();
      const signal = AbortSignal.any([request.signal, stop.signal]);
      return await this.#stream({ ...request, signal }, () => silence.refresh());
    } catch (error) {
      if (request.signal.aborted || error instanceof OverflowError) throw error;
      if (wasSilent) throw new Error(`The model was silent for ${SILENCE_MINUTES} minutes.`);
      if (!this.#adaptTo(error, request.messages)) throw explain(error, this.#settings);
    } finally {
      clearTimeout(silence);
      stop.abort();
    }
    return this.ask(request);
  }

  /** True if the error taught something new. Each thing is learnt once, so this cannot go on for ever. */
  #adaptTo(error: unknown, messages: readonly Message[]): boolean {
    if (!isBadRequest(error)) return false;
    const said = saidIn(error);
    if (refusesSignature(said)) return dropSignatures(messages);
    return this.#settings.provider === 'openai-compatible' && this.#quirks.learnFrom(said);
  }

  #send({ system, messages: conversation, tools: entries, signal }: ModelRequest) {
    const { provider, maxOutputTokens } = this.#settings;
    const { messages, hash } = layOut(conversation, {
      fixed: JSON.stringify([system, entries.map(({ name, tool, schema }) => [name, tool.description, schema])]),
      model: modelLabel(this.#settings),
      bindsSignatures: provider === 'anthropic' || provider === 'bedrock',
      quirks: this.#quirks,
    });
    const cachePoint = cachePointOf(this.#settings);
    const last = messages.at(-1);
    if (last && cachePoint) last.providerOptions = cachePoint;

    // OpenAI's strict mode would make every argument required.
    const strict = provider === 'openai' || provider === 'azure' ? false : undefined;
    const tools: ToolSet = {};
    for (const { name, tool, schema } of entries)
      tools[name] = {
        description: tool.description.toWellFormed(),
        inputSchema: jsonSchema(wellFormed(schema)),
        strict,
      };

    const stream = streamText({
      model: this.#model,
      system: { role: 'system', content: system.toWellFormed(), providerOptions: cachePoint },
      messages,
      tools,
      abortSignal: signal,
      maxRetries: 0,
      maxOutputTokens,
      includeRawChunks: provider === 'openai-compatible',
      providerOptions: { openai: { store: false } },
      onError: () => {},
    });
    return { stream, hash };
  }

  async #stream(request: ModelRequest, onActivity: () => void): Promise<Reply> {
    const { stream, hash } = this.#send(request);
    const reader = new ReplyReader({
      model: modelLabel(this.#settings),
      request: hash,
      tools: request.tools.map(({ name }) => name),
      quirks: this.#quirks,
      onText: request.onText,
    });
    let hasAskedOllama = false;

    for await (const part of stream.fullStream) {
      onActivity();
      if (part.type === 'error') throw part.error;
      if (part.type === 'text-delta') reader.readText(part.text);
      if (part.type === 'reasoning-start') reader.readReasoning();
      if (part.type === 'raw' && isJsonObject(part.rawValue)) {
        reader.readChunk(part.rawValue);
        if (hasAskedOllama || !isFromOllama(part.rawValue)) continue;
        hasAskedOllama = true;
        const tokens = await ollamaContextTokens(this.#settings, this.#fetcher.fetch, request.signal);
        if (tokens) request.onOllamaContext(tokens);
      }
      if (part.type !== 'finish') continue;

      const { finishReason, rawFinishReason } = part;
      if (finishReason === 'error' && rawFinishReason) throw new Error(`the provider said ${rawFinishReason}`);
      const endedEarly = finishReason === 'error' || (finishReason === 'other' && rawFinishReason === undefined);
      if (endedEarly) break;
      const { inputTokens = 0, outputTokens = 0 } = part.totalUsage;
      const cutOff = CUT_OFF[finishReason];
      return { ...reader.finish(await stream.content, cutOff), inputTokens, outputTokens, cutOff };
    }
    throw new Error('the stream ended early');
  }

  close(): Promise<void> {
    return this.#fetcher.close();
  }
}

/** Makes a client for the model. It sends nothing yet. `onSecret` is told of each credential that it fetches. */
export async function openModel(
  settings: ResolvedModel,
  onSecret: (secret: string | undefined) => void,
): Promise<ModelClient> {
  // Otherwise the package prints its warnings over the conversation.
  globalThis.AI_SDK_LOG_WARNINGS ??= false;
  const fetcher = await fetcherFor(new URL(settings.url), process.env);
  const signsRequests = settings.provider === 'bedrock' && !settings.apiKey;
  const aws = signsRequests ? new AwsCredentials(process.env, onSecret) : undefined;
  return new ModelClient(settings, await languageModel(settings, fetcher.fetch, aws), fetcher, aws);
}

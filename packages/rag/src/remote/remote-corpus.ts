import { briefly, ConfigError, indent, messageOf, REDACTED } from '@bowline/kit';
import {
  ApiClient,
  endpointOf,
  isSuccess,
  jsonOf,
  quotableBody,
  retryAdvice,
  type HttpReply,
  type HttpRequest,
} from '@bowline/kit/http';
import type { Runtime } from '@bowline/kit/serve';
import type { CorpusConfig } from '../config.ts';
import type { Corpus, Found } from '../corpus.ts';
import { formatProbed } from '../passages.ts';
import { reasonIn, reportedFailure, suspectedFailure, unfinishedFlag } from './failure.ts';
import { buildRequest } from './request.ts';
import { holdsResults, readResults } from './results.ts';

const DEFAULT_TIMEOUT_SECONDS = 20;

function adviceOn(reply: HttpReply): string {
  if ([401, 403].includes(reply.status)) return ' Check the credential that headers_env names.';
  if ([404, 405].includes(reply.status))
    return ' Check the url, and whether the API takes a POST or a GET (query_param).';
  if ([400, 422].includes(reply.status)) return ' `bowline-rag probe` shows the request.';
  return retryAdvice(reply);
}

/** Any retrieval API, by the mapping in its config. */
export class RemoteCorpus implements Corpus {
  readonly place: string;
  readonly #endpoint: URL;
  readonly #config: CorpusConfig;
  readonly #runtime: Runtime;
  readonly #client: ApiClient;

  constructor(endpoint: URL, config: CorpusConfig, runtime: Runtime) {
    this.place = endpointOf(endpoint);
    this.#endpoint = endpoint;
    this.#config = config;
    this.#runtime = runtime;
    const timeoutSeconds = config.timeout_seconds ?? DEFAULT_TIMEOUT_SECONDS;
    this.#client = new ApiClient({ env: runtime.env, timeoutSeconds, caFile: config.ca_file });
  }

  async search(query: string, topK: number, signal: AbortSignal): Promise<Found> {
    return this.#read(await this.#client.send(this.#request(query, topK), signal), topK);
  }

  async probe(query: string, topK: number, signal: AbortSignal): Promise<string> {
    const request = this.#request(query, topK);
    const steps = [`Request\n${indent(this.#describe(request))}`];
    try {
      const reply = await this.#client.send(request, signal);
      steps.push(`Reply\n  HTTP ${reply.status}\n  ${briefly(quotableBody(reply), this.#runtime.redactor, 600)}`);
      const { mapping, ...found } = this.#read(reply, topK);
      const keys = JSON.stringify(mapping, null, 2).slice('{\n'.length, -'\n}'.length);
      return [...steps, formatProbed(found, this.#runtime.redactor), `Mapping to paste into the corpus\n${keys}`].join(
        '\n\n',
      );
    } catch (error) {
      const Failure = error instanceof ConfigError ? ConfigError : Error;
      throw new Failure([messageOf(error), ...steps].join('\n\n'));
    }
  }

  async check(signal: AbortSignal) {
    const { passages, notes } = await this.search('test', 1, signal);
    return {
      state: passages.length > 0 ? 'answers' : 'answers, with no result for "test" to try the mapping on',
      notes,
    };
  }

  close(): Promise<void> {
    return this.#client.close();
  }

  #request(query: string, topK: number): HttpRequest {
    return buildRequest(this.#endpoint, this.#config, { query, topK }, this.#runtime.env);
  }

  #describe({ url, headers, body }: HttpRequest): string {
    const shown = { ...headers };
    for (const [name, variable] of Object.entries(this.#config.headers_env ?? {}))
      shown[name.toLowerCase()] = `${REDACTED} (from $${variable})`;
    const lines = Object.entries(shown).map(([name, value]) => `${name}: ${value}`);
    return [`${body === undefined ? 'GET' : 'POST'} ${url.href}`, ...lines, body ?? ''].join('\n').trimEnd();
  }

  #read(reply: HttpReply, topK: number) {
    const quote = (text: string): string => `"${briefly(text, this.#runtime.redactor)}"`;
    const json = jsonOf(reply);
    const reported = reportedFailure(json, this.#config.error_path);
    if (!isSuccess(reply)) {
      const reason = reported ?? reasonIn(json ?? quotableBody(reply));
      throw new Error(
        `${this.place} answered HTTP ${reply.status}${reason && `: ${quote(reason)}`}.${adviceOn(reply)}`,
      );
    }
    if (json === undefined)
      throw new Error(
        `${this.place} did not answer in JSON: ${quote(quotableBody(reply))}. Check the url and the credential.`,
      );
    const suspected = this.#config.error_path === undefined ? suspectedFailure(json) : undefined;
    const failure = reported ?? (suspected && !holdsResults(json, this.#config) ? suspected : undefined);
    if (failure !== undefined) throw new Error(`${this.place} reports a failure: ${quote(failure)}.`);
    const found = readResults(json, this.#config, topK);
    const flag = unfinishedFlag(json);
    if (flag === undefined) return found;
    const unfinished = `${this.place} did not finish the search (${flag} is true)`;
    if (found.passages.length === 0) throw new Error(`${unfinished}, and had found nothing by then.`);
    return { ...found, notes: [...found.notes, `${unfinished}, so better passages may be missing.`] };
  }
}

import { briefly, ConfigError } from '@bowline/kit';
import {
  ApiClient,
  headerVariable,
  isSuccess,
  quotableBody,
  retryAdvice,
  type HttpReply,
  type HttpRequest,
} from '@bowline/kit/http';
import type { Runtime } from '@bowline/kit/serve';
import type { SearchConfig } from '../config.ts';
import { PROVIDERS } from '../providers/index.ts';
import type { Answer, Provider, SearchQuery, Refusal } from '../providers/provider.ts';
import type { ProviderSettings } from '../providers/settings.ts';
import { USER_AGENT } from '../user-agent.ts';
import { RateLimiter } from './rate-limiter.ts';

function explain(refusal: Refusal, keyVariable: string | undefined): string {
  const explanations: Record<Refusal, string> = {
    'bad key': keyVariable
      ? `It refused the key in ${keyVariable}. Put a valid one there, and restart.`
      : 'It wants a login. Name a variable with the Authorization header in api_key_env.',
    'spent quota':
      'The quota of its key is spent. Raise the plan, wait for the next period, or add another search.provider.',
    'free plan': 'It does not allow this query, as on a free plan. Leave out quotes and operators such as site:.',
    challenge:
      'It showed a bot challenge in place of results. Searching again now prolongs that: wait, or set another search.provider.',
    'json off': 'It refuses to answer in JSON. Add json to search.formats in its settings.yml.',
    limiter:
      'Its limiter refused the search. Add this machine to pass_ip in its limiter.toml, or lower requests_per_second.',
  };
  return explanations[refusal];
}

/** Adds the provider's usual path to a `url` that has none. For a self-hosted provider, any path is only a prefix. */
function endpointFor({ origin, path }: Provider, given: string | undefined): URL {
  const url = new URL(given ?? origin ?? '');
  const prefix = url.pathname.replace(/\/$/, '');
  if (prefix === '' || !origin) url.pathname = prefix.endsWith(path) ? prefix : prefix + path;
  return url;
}

/** One provider with its settings: its queue, its connections, and the messages for its failures. */
export class ProviderClient {
  readonly settings: ProviderSettings;
  readonly endpoint: URL;
  readonly #provider: Provider;
  readonly #runtime: Runtime;
  readonly #client: ApiClient;

  constructor(settings: ProviderSettings, { timeout_seconds, ca_file }: SearchConfig, runtime: Runtime) {
    this.settings = settings;
    this.#provider = PROVIDERS[settings.name];
    this.endpoint = endpointFor(this.#provider, settings.url);
    this.#runtime = runtime;
    // Half of the time is kept for the search itself.
    const limiter = new RateLimiter(settings.requestsPerSecond, timeout_seconds / 2);
    this.#client = new ApiClient({
      env: runtime.env,
      timeoutSeconds: timeout_seconds,
      caFile: settings.url && ca_file,
      pace: (signal) => limiter.wait(signal),
      isFinal: (reply) => this.#refusalIn(reply) === 'spent quota',
    });
  }

  async search(searchQuery: SearchQuery, signal: AbortSignal): Promise<Answer> {
    const reply = await this.#client.send(this.#request(searchQuery), signal);
    const refusal = this.#refusalIn(reply);
    const { freeCount = Infinity } = this.#provider;
    if (refusal === 'free plan' && searchQuery.count > freeCount) {
      const { results } = await this.search({ ...searchQuery, count: freeCount }, signal);
      return { results, note: `It refused to give more than ${freeCount} results, as on a free plan.` };
    }
    if (refusal) {
      const message = `HTTP ${reply.status}. ${explain(refusal, this.settings.keyVariable)}`;
      if (refusal === 'bad key' || refusal === 'json off') throw new ConfigError(message);
      throw new Error(message);
    }
    if (!isSuccess(reply)) {
      const body = briefly(quotableBody(reply), this.#runtime.redactor);
      const status = body ? `HTTP ${reply.status}: ${body}` : `HTTP ${reply.status}`;
      const advice = reply.status === 429 ? ' Wait, or lower search.requests_per_second.' : '';
      throw new Error(`${status}.${retryAdvice(reply)}${advice}`);
    }
    const { results, note } = await this.#provider.read(reply);
    const readable = results.filter(({ title, url, snippet }) => title || url || snippet);
    if (readable.length === 0 && results.length > 0) throw new Error('Its results have no title, URL or text.');
    return { results: readable.slice(0, searchQuery.count), note };
  }

  /** Empty for a provider with no key. Throws if the key's variable is not set. */
  apiKey(): string {
    const { keyVariable } = this.settings;
    return keyVariable ? headerVariable(this.#runtime.env, keyVariable, 'search.api_key_env or its default') : '';
  }

  close(): Promise<void> {
    return this.#client.close();
  }

  #refusalIn({ status, body }: HttpReply): Refusal | undefined {
    return this.#provider.refusal(status, body.toString());
  }

  #request(searchQuery: SearchQuery): HttpRequest {
    const { params = {}, headers, body } = this.#provider.request(searchQuery, this.apiKey());
    const url = new URL(this.endpoint);
    for (const [name, value] of Object.entries(params)) {
      if (value) url.searchParams.set(name, value);
    }
    return { url, headers: { accept: 'application/json', 'user-agent': USER_AGENT, ...headers }, body };
  }
}

// One backend's HTTP API: its address, its credentials, and what its refusals mean.
import { ConfigError, isJsonObject, objectsIn, oneLine, shorten, withDeadline } from '@bowline/kit';
import {
  ApiClient,
  endpointOf,
  headerVariable,
  isLoopback,
  isSuccess,
  jsonOf,
  quotableBody,
  readBody,
  retryAdvice,
  type HttpReply,
  type HttpRequest,
} from '@bowline/kit/http';
import type { PrometheusTransport } from '@bowline/kit/metrics';
import type { Runtime } from '@bowline/kit/serve';
import type { EndpointSettings } from './config.ts';

const MAX_REPLY_BYTES = 32 * 1024 * 1024;
const LONGEST_REASON_BYTES = 400;
/** Prometheus gives its own reasons with these. Any other failure comes from a proxy, a login or a wrong path. */
const STATUSES_OF_PROMETHEUS = [200, 400, 422, 500, 503];

export interface ApiRequest {
  /** Below the configured URL, with its parts already encoded. */
  path: string;
  query?: URLSearchParams;
  /** Sent as JSON, in a POST. */
  body?: object;
  method?: 'DELETE';
}

/** The backend answered, and its status was not one of success. */
export class StatusError extends Error {
  readonly status: number;

  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}

/** The words of an error, as Alertmanager, Loki and OpenSearch give them. A web page has none worth showing. */
function reasonIn(reply: HttpReply): string {
  const json = jsonOf(reply);
  if (typeof json === 'string') return json;
  if (!isJsonObject(json)) return /^\s*</.test(reply.body.toString()) ? '' : quotableBody(reply);
  const { error = json.message } = json;
  const [cause = error] = objectsIn(isJsonObject(error) && error.root_cause);
  const reason = isJsonObject(cause) ? cause.reason : cause;
  return typeof reason === 'string' ? reason : '';
}

export class Endpoint {
  /** As `monitoring.logs`. */
  readonly key: string;
  /** Its URL, without the parts that could hold a credential. */
  readonly address: string;
  readonly tenant: string | undefined;
  readonly #settings: EndpointSettings;
  readonly #runtime: Runtime;
  readonly #timeoutSeconds: number;
  readonly #client: ApiClient;

  constructor(name: string, settings: EndpointSettings, timeoutSeconds: number, runtime: Runtime) {
    this.key = `monitoring.${name}`;
    this.address = endpointOf(new URL(settings.url)).replace(/\/+$/, '');
    this.tenant = settings.tenant;
    this.#settings = settings;
    this.#runtime = runtime;
    this.#timeoutSeconds = timeoutSeconds;
    this.#client = new ApiClient({
      env: runtime.env,
      timeoutSeconds,
      caFile: settings.ca_file,
      maxReplyBytes: MAX_REPLY_BYTES,
      // After a 503 a query has used up its time, and a silence may have been made.
      isFinal: ({ status }) => status === 503,
    });
  }

  /** The JSON of a successful reply, or undefined if it is something else. Any other reply is thrown. */
  async send(request: ApiRequest, signal: AbortSignal): Promise<unknown> {
    const reply = await this.#client.send(this.#httpRequest(request), signal);
    if (!isSuccess(reply)) throw this.#failure(reply);
    return jsonOf(reply);
  }

  /** For kit's Prometheus client, which reads a reply as it comes. */
  readonly transport: PrometheusTransport = async (path, query, cancellation) => {
    const request = this.#httpRequest({ path, query });
    // On this machine, zipping takes longer than sending.
    if (!isLoopback(request.url.hostname)) request.headers['accept-encoding'] = 'gzip';
    const reply = await withDeadline(this.#timeoutSeconds, cancellation, (signal) =>
      this.#client.stream(request, AbortSignal.any([signal, cancellation])).catch((error: unknown) => {
        if (!signal.aborted || cancellation.aborted) throw error;
        throw new Error(`${this.address} gave no answer within ${this.#timeoutSeconds} s (timeout_seconds).`);
      }),
    );
    // Behind a gateway, these also come as plain text, such as "no healthy upstream".
    const isFromProxy = reply.status >= 500 && !String(reply.headers['content-type']).includes('json');
    if (STATUSES_OF_PROMETHEUS.includes(reply.status) && !isFromProxy) return reply;
    throw this.#failure({ ...reply, body: await readBody(reply.body, MAX_REPLY_BYTES) });
  };

  /** For a successful reply that has not the shape that was expected. */
  notAnApiOf(product: string): Error {
    return new ConfigError(`The reply of ${this.address} is not that of ${product}. Check ${this.key}.url.`);
  }

  close(): Promise<void> {
    return this.#client.close();
  }

  #httpRequest({ path, query, body, method }: ApiRequest): HttpRequest {
    const { url: configured, headers_env, tenant } = this.#settings;
    const url = new URL(configured);
    url.pathname = url.pathname.replace(/\/+$/, '') + path;
    for (const [name, value] of query ?? []) url.searchParams.append(name, value);

    const headers: Record<string, string> = { accept: 'application/json' };
    if (body) headers['content-type'] = 'application/json';
    if (tenant) headers['x-scope-orgid'] = tenant;
    for (const [header, variable] of Object.entries(headers_env))
      headers[header.toLowerCase()] = headerVariable(this.#runtime.env, variable, `${this.key}.headers_env`);
    return { url, headers, method, body: body && JSON.stringify(body) };
  }

  #failure(reply: HttpReply): StatusError {
    const { status } = reply;
    const reason = shorten(oneLine(this.#runtime.redactor.redact(reasonIn(reply))), LONGEST_REASON_BYTES);
    const said = reason ? `: ${reason.replace(/\.$/, '')}` : '';
    return new StatusError(`${this.address} answered HTTP ${status}${said}.${this.#adviceOn(reply)}`, status);
  }

  #adviceOn(reply: HttpReply): string {
    const { status } = reply;
    if (status === 401 || status === 403) return ` Check headers_env and tenant under ${this.key}.`;
    if (status === 404) return ` Check ${this.key}, and whether its url needs a path prefix.`;
    if (status >= 300 && status < 400)
      return ` That redirect was not followed. Check ${this.key}.url; if it leads to a login page, check headers_env.`;
    return retryAdvice(reply);
  }
}

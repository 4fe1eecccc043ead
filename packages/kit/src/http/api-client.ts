import { setTimeout as sleep } from 'node:timers/promises';
import type { Dispatcher } from 'undici';
import { httpUrl, requireVariable } from '../config/section.ts';
import type { Environment } from '../environment.ts';
import { codeOf, ConfigError, messageOf } from '../errors.ts';
import { readTextFile } from '../files/text-file.ts';
import { untilAborted, withDeadline } from '../tools/deadline.ts';
import { createDispatcher } from './dispatcher.ts';
import { endpointOf, exchange, streamedExchange, type HttpRequest, type StreamedReply } from './exchange.ts';
import { PROXY_VARIABLES, proxyFor } from './proxy.ts';
import { redirectOf, retryAfterMs, type HttpReply } from './reply.ts';

const MAX_REPLY_BYTES = 8 * 1024 * 1024;
const MAX_CA_BYTES = 4 * 1024 * 1024;
const MOST_REDIRECTS = 3;
const MOST_RETRIES = 2;
const FIRST_BACKOFF_MS = 500;

/** What a server that calls out must inherit. */
export const NETWORK_VARIABLES = [...PROXY_VARIABLES, 'NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'SSL_CERT_DIR'];

function holdsLogin(url: string): boolean {
  if (!URL.canParse(url)) return false;
  const { username, password } = new URL(url);
  return username !== '' || password !== '';
}

/** The schema for an API's URL in the config. */
export const endpointUrl = /* @__PURE__ */ httpUrl.refine(
  (url) => !holdsLogin(url),
  'must not hold a user or a password: a secret is only named, by a key that ends in _env',
);

export interface ApiOptions {
  env: Environment;
  /** For one `send`, with its waits and retries. */
  timeoutSeconds: number;
  caFile?: string | undefined;
  /** In place of 8 MB. */
  maxReplyBytes?: number;
  /** Awaited before each attempt. */
  pace?(signal: AbortSignal): Promise<void>;
  /** Whether a 429 or 503 is not worth a retry, as when a quota is spent. */
  isFinal?(reply: HttpReply): boolean;
}

/**
 * A client for one API, for requests that are safe to repeat. It follows no redirect to another origin, so no
 * credential does.
 */
export class ApiClient {
  readonly #options: ApiOptions;
  #dispatcher: Promise<Dispatcher> | undefined;

  constructor(options: ApiOptions) {
    this.#options = options;
  }

  /** Sends a request and returns the reply, whatever its status. A 429 or 503 is tried again if the deadline allows. */
  send(request: HttpRequest, cancellation: AbortSignal): Promise<HttpReply> {
    const { timeoutSeconds } = this.#options;
    const deadline = performance.now() + timeoutSeconds * 1000;
    return withDeadline(timeoutSeconds, cancellation, (signal) =>
      untilAborted(this.#sendWithRetries(request, deadline, signal), signal).catch((error: unknown) => {
        if (signal.aborted && !cancellation.aborted)
          throw new Error(`${endpointOf(request.url)} gave no answer within ${timeoutSeconds} s (timeout_seconds).`);
        throw withCaAdvice(error);
      }),
    );
  }

  /** For a GET whose reply may be too large to hold. It is sent once, follows no redirect, and has no deadline but the signal. */
  async stream(request: HttpRequest, signal: AbortSignal): Promise<StreamedReply> {
    const dispatcher = await this.#connect(request.url);
    return streamedExchange(dispatcher, request, signal).catch((error: unknown) => {
      throw withCaAdvice(error);
    });
  }

  /** Ends its connections. */
  async close(): Promise<void> {
    await this.#dispatcher?.then((dispatcher) => dispatcher.destroy()).catch(() => {});
  }

  #connect(url: URL): Promise<Dispatcher> {
    const { env, caFile } = this.#options;
    async function create(): Promise<Dispatcher> {
      const proxy = proxyFor(url, env);
      const tls = caFile ? { ca: await readCa(caFile) } : {};
      return createDispatcher({ proxy, tls });
    }
    this.#dispatcher ??= create().catch((error: unknown) => {
      this.#dispatcher = undefined;
      throw error;
    });
    return this.#dispatcher;
  }

  async #sendWithRetries(request: HttpRequest, deadline: number, signal: AbortSignal): Promise<HttpReply> {
    const dispatcher = await this.#connect(request.url);
    for (let retries = 0; ; retries++) {
      await this.#options.pace?.(signal);
      const reply = await this.#followRedirects(dispatcher, request, signal);
      const isBusy = [429, 503].includes(reply.status) && !this.#options.isFinal?.(reply);
      const wait = retryAfterMs(reply.headers['retry-after']) ?? FIRST_BACKOFF_MS * 2 ** retries;
      if (!isBusy || retries === MOST_RETRIES || performance.now() + wait >= deadline) return reply;
      await sleep(wait, undefined, { signal });
    }
  }

  async #followRedirects(dispatcher: Dispatcher, request: HttpRequest, signal: AbortSignal): Promise<HttpReply> {
    const maxBytes = this.#options.maxReplyBytes ?? MAX_REPLY_BYTES;
    let url = request.url;
    for (let redirects = 0; ; redirects++) {
      const reply = await exchange(dispatcher, { ...request, url }, { signal, maxBytes });
      const next = redirectOf(reply, url);
      if (!next) return reply;
      // Only 307 and 308 ask for the same request again. The others turn a POST into a GET.
      const losesBody = request.body !== undefined && reply.status < 307;
      if (next.origin !== url.origin || losesBody || redirects === MOST_REDIRECTS) {
        throw new Error(
          `${endpointOf(url)} redirects to ${endpointOf(next)}, which was not followed. ` +
            'If that is the API, put it in the config; if it is a login page, the credential is missing or wrong.',
        );
      }
      url = next;
    }
  }
}

function withCaAdvice(error: unknown): unknown {
  if (error instanceof Error && /SELF_SIGNED|UNABLE_TO_(?:VERIFY|GET_ISSUER)/.test(codeOf(error.cause) ?? ''))
    return new Error(`${error.message} If a private CA signed its certificate, name that CA's file in ca_file.`);
  return error;
}

async function readCa(path: string): Promise<string> {
  const pem = await readTextFile(path, MAX_CA_BYTES).catch((error: unknown) => {
    throw new ConfigError(`Cannot read ca_file: ${messageOf(error)}`);
  });
  if (!pem.includes('-----BEGIN ')) throw new ConfigError(`ca_file: ${path} holds no PEM certificate.`);
  return pem;
}

/** The value of a variable that the config names at `key`, to be sent in a header. */
export function headerVariable(env: Environment, name: string, key: string): string {
  const value = requireVariable(env, name, key).trim();
  if (/^[\t -~]+$/.test(value)) return value;
  throw new ConfigError(`The variable ${name}, named by ${key}, is blank or holds a character that no header can.`);
}

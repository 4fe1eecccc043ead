import { pipeline, type Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { createGunzip } from 'node:zlib';
import { codeOf, ConfigError, messageOf, type Impersonation } from '@bowline/kit';
import { isLoopback, proxyFor, readBody, retryAfterMs, TooLargeError } from '@bowline/kit/http';
import type { Dispatcher } from 'undici';
import {
  storedCredentials,
  storedKind,
  type Credential,
  type Credentials,
  type CredentialDependencies,
} from '../credentials/credentials.ts';
import { ExecHelper } from '../credentials/exec-helper.ts';
import type { ClusterEntry, UserEntry } from '../kubeconfig/file.ts';
import { fieldOf, formatJson, parseJsonDocument } from '../../objects/json.ts';
import { apiError, networkError, unexpectedReply, type ApiError } from './errors.ts';
import { impersonationHeaders, missingRightIn, settingsFor, type HeaderLines } from './impersonation.ts';
import { Sockets } from './sockets.ts';
import { serverUrl, withQuery, type Query } from './urls.ts';

const MAX_REPLY_BYTES = 64 * 1024 * 1024;
const MAX_ERROR_BYTES = 8 * 1024 * 1024;
const MOST_RETRIES = 3;
const LONGEST_RETRY_WAIT_MS = 5000;
/** A kept-alive connection that the other side had already closed. */
const DROPPED = new Set(['ECONNRESET', 'EPIPE', 'UND_ERR_SOCKET']);

/** As `accept`: a list of the objects' metadata alone. */
export const METADATA_ONLY = 'application/json;as=PartialObjectMetadataList;v=v1;g=meta.k8s.io';

export interface Request {
  method?: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  query?: Query;
  accept?: string;
  contentType?: string;
  /** Sent as JSON. */
  body?: unknown;
}

export interface Reply<Body> {
  body: Body;
  /** What admission and deprecation had to say. */
  warnings: string[];
}

function warningsOf(header: string | string[] = []): string[] {
  const quoted = [header].flat().flatMap((line) => [...line.matchAll(/\d{3} \S+ "((?:[^"\\]|\\.)*)"/g)]);
  return quoted.map(([, text = '']) => text.replace(/\\(.)/g, '$1'));
}

function bodyOf({ headers, body }: Dispatcher.ResponseData): Readable {
  return headers['content-encoding'] === 'gzip' ? pipeline(body, createGunzip(), () => {}) : body;
}

/** As with kubectl, no credential travels without TLS, and a helper runs only if nothing else is given. */
function credentialsFor(
  url: URL,
  cluster: ClusterEntry,
  user: UserEntry,
  dependencies: CredentialDependencies,
): Credentials {
  const sent = url.protocol === 'https:' ? user : {};
  if (sent.exec && !storedKind(sent)) return new ExecHelper(sent.exec, cluster, dependencies);
  return storedCredentials(sent, dependencies.redactor);
}

/** Authenticated requests to one API server, as one user. */
export class Connection {
  readonly server: string;
  readonly credentials: Credentials;
  /** The caller as whom its requests run, under `team.impersonate`. */
  readonly caller: Impersonation | undefined;
  readonly #url: URL;
  readonly #cluster: ClusterEntry;
  readonly #dependencies: CredentialDependencies;
  readonly #impersonation: HeaderLines;
  readonly #sockets: Sockets;

  /** `borrowed` is for `as`. */
  constructor(
    cluster: ClusterEntry,
    user: UserEntry,
    dependencies: CredentialDependencies,
    borrowed?: { from: Connection; caller: Impersonation },
  ) {
    this.server = serverUrl(cluster.server ?? '');
    this.#url = new URL(this.server);
    this.#cluster = cluster;
    this.#dependencies = dependencies;
    this.#impersonation = impersonationHeaders(user);
    this.caller = borrowed?.caller;
    this.credentials = borrowed?.from.credentials ?? credentialsFor(this.#url, cluster, user, dependencies);
    const proxy = cluster['proxy-url'] ?? proxyFor(this.#url, dependencies.env);
    this.#sockets = borrowed ? borrowed.from.#sockets : new Sockets(cluster, proxy);
  }

  /** A connection whose requests run as this caller. It shares the credential, its helper and the sockets with this one. */
  as(caller: Impersonation): Connection {
    return new Connection(this.#cluster, settingsFor(caller), this.#dependencies, { from: this, caller });
  }

  async json<Body>(path: string, request: Request, signal: AbortSignal): Promise<Reply<Body>> {
    const { body, warnings } = await this.stream(path, request, signal);
    const bytes = await readBody(body, MAX_REPLY_BYTES).catch((error: unknown) => this.#fail(error, signal));
    const object = parseJsonDocument(bytes.toString());
    if (typeof fieldOf(object, 'kind') !== 'string') throw unexpectedReply(this.server, 'an API object');
    return { body: object as Body, warnings };
  }

  /** Throws an `ApiError` unless the answer is a success. A write is sent again only if it surely did not run. */
  async stream(path: string, request: Request, signal: AbortSignal): Promise<Reply<Readable>> {
    let renewed = false;
    // The answer that made us retry. It is thrown if time runs out before a later try is answered.
    let busy: ApiError | undefined;
    for (let retries = 0; ; retries++) {
      const credential = await this.credentials.current(signal);
      const response = await this.#send(path, request, credential, signal).catch((error: unknown) => {
        if (busy && signal.aborted && !request.method) throw busy;
        const mayRepeat = !request.method && retries < MOST_RETRIES && DROPPED.has(codeOf(error) ?? '');
        return mayRepeat ? undefined : this.#fail(error, signal);
      });
      if (!response) continue;
      const { statusCode, headers } = response;
      const body = bodyOf(response);
      if (statusCode < 300) return { body, warnings: warningsOf(headers.warning) };

      const text = await readBody(body, MAX_ERROR_BYTES).then(String, () => '');
      const mayRetry = statusCode === 429 || (statusCode >= 500 && !request.method);
      const wait = mayRetry ? retryAfterMs(headers['retry-after']) : undefined;
      if (statusCode === 401 && !renewed && this.credentials.renew(credential)) {
        renewed = true;
        continue;
      }
      const refusal = apiError(statusCode, text, this.server, this.credentials.kind);
      // No ApiError, since a reader would take that for a right which the caller lacks, and carry on.
      const missingRight = this.caller && statusCode === 403 ? missingRightIn(refusal.message) : undefined;
      if (missingRight) throw missingRight;
      if (wait === undefined || wait > LONGEST_RETRY_WAIT_MS || retries >= MOST_RETRIES) throw refusal;
      busy = refusal;
      await sleep(wait, undefined, { signal }).catch(() => Promise.reject(refusal));
    }
  }

  /**
   * One GET through the API server's proxy, whatever its status. The reply may be a Service's own, so a 401 renews no
   * credential, and a Retry-After is not obeyed.
   */
  async proxied(path: string, signal: AbortSignal): Promise<{ status: number; body: Readable }> {
    const credential = await this.credentials.current(signal);
    const response = await this.#send(path, {}, credential, signal).catch((error: unknown) =>
      this.#fail(error, signal),
    );
    return { status: response.statusCode, body: bodyOf(response) };
  }

  /**
   * A dispatcher for a WebSocket to this server. It adds the credential and impersonation headers itself, since a
   * WebSocket would join the values of a repeated header into one.
   */
  async socketDispatcher(signal: AbortSignal): Promise<Dispatcher> {
    const credential = await this.credentials.current(signal);
    const identity = this.#identity(credential);
    const dispatcher = await this.#sockets.dispatcher(credential);
    return dispatcher.compose((dispatch) => (options, handler) => {
      const headers = { ...(options.headers as HeaderLines), ...identity };
      return dispatch({ ...options, headers }, handler);
    });
  }

  /** Lets the requests that are under way finish. */
  close(): void {
    this.#sockets.close();
  }

  #identity({ authorization }: Credential): HeaderLines {
    return { 'user-agent': 'bowline-k8s', ...(authorization && { authorization }), ...this.#impersonation };
  }

  async #send(path: string, request: Request, credential: Credential, signal: AbortSignal) {
    const { method = 'GET', query, accept = 'application/json', contentType = 'application/json', body } = request;
    const headers: HeaderLines = { accept, ...this.#identity(credential) };
    if (body !== undefined) headers['content-type'] = contentType;
    // On loopback, compressing takes longer than sending.
    if (!isLoopback(this.#url.hostname) && !this.#cluster['disable-compression']) headers['accept-encoding'] = 'gzip';
    return (await this.#sockets.dispatcher(credential)).request({
      origin: this.#url.origin,
      path: this.server.slice(this.#url.origin.length) + withQuery(path, query),
      method,
      headers,
      body: body === undefined ? undefined : formatJson(body),
      signal,
    });
  }

  #fail(error: unknown, signal: AbortSignal): never {
    if (signal.aborted) throw new Error(`Gave up on ${this.server}. ${messageOf(signal.reason)}`);
    if (error instanceof ConfigError) throw error;
    if (error instanceof TooLargeError) throw new Error(`${error.message} Narrow the request with a selector.`);
    // The next call reads the CA's file again.
    if (/CERT|SIGNATURE/.test(codeOf(error) ?? '')) this.close();
    throw networkError(error, this.server);
  }
}

// Lists one collection, and then watches it for as long as it may.
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, oneLine, shorten } from '@bowline/kit';
import { fieldAt, fieldOf, parseJsonDocument } from '../../objects/json.ts';
import { CONFIG_MAPS, SECRETS } from '../../objects/kinds.ts';
import type { KubeObject } from '../../objects/object.ts';
import { isSameResource } from '../../objects/resource.ts';
import { ApiError, hasStatus, unexpectedReply } from '../api/errors.ts';
import { collectionPath, type Collection, type Query } from '../api/urls.ts';
import { withKind, type Cluster, type Page } from '../cluster.ts';
import { HELM_RELEASE } from '../seen-secrets.ts';

/** The server is asked to end each watch after this long. One that lasts a quarter longer has gone silent. */
const WATCH_SECONDS = 60;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 15_000;
const PAGE_SIZE = 250;
/** Each of these may have a megabyte. */
const PAGE_SIZE_OF_DATA = 50;

export interface Listener {
  /** One page of a list. A list that fails starts again from its first page. */
  onPage(objects: KubeObject[], isFirst: boolean): void;
  onListed(): void;
  /** The server has accepted a watch that goes on from the last event. */
  onWatching(): void;
  /** No object for a bookmark, which says only that nothing has been missed. */
  onEvent(event?: { object: KubeObject; isDeleted: boolean }): void;
  /** Nothing more is known until the next `onWatching` or `onListed`. */
  onLost(why: string): void;
}

class Silence extends Error {}

export class Follower {
  readonly #open: (signal: AbortSignal) => Promise<Cluster>;
  readonly #collection: Collection<KubeObject>;
  readonly #listener: Listener;
  readonly #seconds: number;
  /** Undefined when a list is needed. */
  #version: string | undefined;
  /** In a row. */
  #failures = 0;

  /** `open` is called for each request, so that a renewed kubeconfig is used. */
  constructor(
    open: (signal: AbortSignal) => Promise<Cluster>,
    collection: Collection<KubeObject>,
    listener: Listener,
    seconds = WATCH_SECONDS,
  ) {
    this.#open = open;
    this.#collection = collection;
    this.#listener = listener;
    this.#seconds = seconds;
  }

  /** Returns when the signal fires. Throws only if the collection is forbidden, or is no longer served. */
  async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        if (this.#version === undefined) await this.#list(signal);
        await this.#request(signal, (cluster) => this.#watch(cluster));
      } catch (error) {
        if (signal.aborted) return;
        if (hasStatus(error, 403, 404, 405)) throw error;
        this.#noteFailure(error);
      }
      // The random part keeps many watches from coming back at the same moment.
      const pauseMs = Math.min(FIRST_PAUSE_MS * 2 ** this.#failures, LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2);
      await sleep(pauseMs, undefined, { signal }).catch(() => {});
    }
  }

  #noteFailure(error: unknown): void {
    this.#failures++;
    // A version that is too large, as after etcd was restored from a backup, is as useless as one that is too old.
    const isTooLarge = hasStatus(error, 504) && /too large resource version/i.test(error.message);
    if (hasStatus(error, 410) || isTooLarge) {
      this.#version = undefined;
      this.#listener.onLost('the watch had expired');
    } else if (error instanceof Silence) {
      this.#listener.onLost('the connection had gone silent');
    } else if (this.#failures > 1 || this.#version === undefined) {
      // One dropped connection loses nothing, since the next goes on from the same version.
      this.#listener.onLost(`the watch had failed: ${shorten(oneLine(messageOf(error)), 160)}`);
    }
  }

  /** Gives up on a request that takes too long. `AbortSignal.any` would leak, on a signal that lasts for weeks. */
  async #request<Result>(signal: AbortSignal, send: (cluster: Cluster) => Promise<Result>): Promise<Result> {
    const ending = new AbortController();
    const end = (): void => ending.abort();
    const limit = setTimeout(() => ending.abort(new Silence()), this.#seconds * 1250);
    signal.addEventListener('abort', end);
    try {
      signal.throwIfAborted();
      return await send(await this.#open(ending.signal));
    } catch (error) {
      throw ending.signal.reason instanceof Silence ? ending.signal.reason : error;
    } finally {
      clearTimeout(limit);
      signal.removeEventListener('abort', end);
      end();
    }
  }

  get #selectors(): Query {
    return isSameResource(this.#collection.resource, SECRETS) ? { fieldSelector: `type!=${HELM_RELEASE}` } : {};
  }

  /** It goes past `Cluster.send`, which would hold on to the values of every Secret. */
  async #list(signal: AbortSignal): Promise<void> {
    const { resource } = this.#collection;
    const holdsData = [CONFIG_MAPS, SECRETS].some((kind) => isSameResource(kind, resource));
    const limit = holdsData ? PAGE_SIZE_OF_DATA : PAGE_SIZE;
    let metadata: Page['metadata'];
    do {
      const query = { ...this.#selectors, limit, continue: metadata?.continue };
      const page = await this.#request(signal, async (cluster) => {
        const path = collectionPath(this.#collection);
        const { body } = await cluster.link.connection.json<Page & { items?: KubeObject[] }>(
          path,
          { query },
          cluster.signal,
        );
        if (!body.metadata?.resourceVersion) throw unexpectedReply(cluster.server, 'a list');
        return body;
      });
      this.#listener.onPage(withKind(resource, page.items), metadata === undefined);
      metadata = page.metadata;
    } while (metadata?.continue);
    this.#version = metadata?.resourceVersion;
    this.#listener.onListed();
  }

  async #watch(cluster: Cluster): Promise<void> {
    const query = {
      ...this.#selectors,
      watch: true,
      allowWatchBookmarks: true,
      resourceVersion: this.#version,
      timeoutSeconds: this.#seconds,
    };
    const path = collectionPath(this.#collection);
    const { body: input } = await cluster.link.connection.stream(path, { query }, cluster.signal);
    input.on('error', () => {});
    this.#listener.onWatching();
    const startedAt = Date.now();
    for await (const line of createInterface({ input, crlfDelay: Infinity }).on('error', () => {})) {
      this.#take(parseJsonDocument(line), cluster.server);
      this.#failures = 0;
    }
    if (Date.now() - startedAt < this.#seconds * 500) throw new Error(`${cluster.server} ended the watch early.`);
    this.#failures = 0;
  }

  #take(event: unknown, server: string): void {
    const type = fieldOf(event, 'type');
    const object = fieldOf(event, 'object');
    if (type === 'ERROR') throw new ApiError(String(fieldOf(object, 'message')), Number(fieldOf(object, 'code')));
    const version = fieldAt(object, 'metadata', 'resourceVersion');
    if (typeof version !== 'string') throw unexpectedReply(server, "a watch's event");
    if (type === 'BOOKMARK') this.#listener.onEvent();
    else this.#listener.onEvent({ object: object as KubeObject, isDeleted: type === 'DELETED' });
    this.#version = version;
  }
}

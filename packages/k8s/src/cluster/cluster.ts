import type { Readable } from 'node:stream';
import { UsageError } from '@bowline/kit';
import { SECRETS, type Secret } from '../objects/kinds.ts';
import type { Catalogue, ServedKind } from './api/catalogue.ts';
import type { Reply, Request } from './api/connection.ts';
import { hasStatus, unexpectedReply } from './api/errors.ts';
import { apiVersionOf, isSameResource, type Resource } from '../objects/resource.ts';
import { collectionPath, objectPath, type Collection, type Query, type Ref } from './api/urls.ts';
import type { K8sConfig } from '../config.ts';
import type { ContextEntry } from './kubeconfig/merge.ts';
import { fieldAt, fieldOf } from '../objects/json.ts';
import type { Link } from './links.ts';
import { requireKind, requireNamespace } from './scope.ts';

const PAGE_SIZE = 500;
/** For `list`, which holds all that it reads. `pages` has no such limit. */
const MOST_LISTED = 10_000;
/** An unknown kind makes discovery run again, unless it has run within this time. */
const REDISCOVER_AFTER_MS = 250;

export interface Selectors {
  labelSelector?: string | undefined;
  fieldSelector?: string | undefined;
}

export interface Page {
  metadata?: { continue?: string; resourceVersion?: string; remainingItemCount?: number };
}

export type Target<Type = unknown> = (Collection<Type> | Ref<Type>) & { subresource?: string | undefined };

/** Where a call goes that names no namespace. */
export function defaultNamespaceOf(context: ContextEntry, config: K8sConfig): string {
  return config.namespace ?? context.namespace ?? 'default';
}

/** One context for the length of one call. It is the only way to the API, and it enforces `k8s.scope`. */
export class Cluster {
  readonly context: ContextEntry;
  readonly link: Link;
  readonly config: K8sConfig;
  readonly signal: AbortSignal;

  constructor(context: ContextEntry, link: Link, config: K8sConfig, signal: AbortSignal) {
    this.context = context;
    this.link = link;
    this.config = config;
    this.signal = signal;
  }

  get server(): string {
    return this.link.connection.server;
  }

  get defaultNamespace(): string {
    return defaultNamespaceOf(this.context, this.config);
  }

  withSignal(signal: AbortSignal): Cluster {
    return new Cluster(this.context, this.link, this.config, signal);
  }

  /** For what a check of our own must see, such as all the pods of a node. Never show what it reads. */
  beyondScope(): Cluster {
    return new Cluster(this.context, this.link, { ...this.config, scope: {} }, this.signal);
  }

  catalogue(maxAgeMs?: number): Promise<Catalogue> {
    return this.link.discovery.catalogue(this.signal, maxAgeMs);
  }

  /** A kind by any spelling or, with its API version, as a manifest gives it. */
  async resolve(kind: string, apiVersion?: string): Promise<ServedKind> {
    const find = (catalogue: Catalogue) => (apiVersion ? catalogue.findExact(apiVersion, kind) : catalogue.find(kind));
    const resource = find(await this.catalogue()) ?? find(await this.catalogue(REDISCOVER_AFTER_MS));
    if (!resource) throw (await this.catalogue()).notFound(kind, apiVersion);
    await this.requireKind(resource);
    return resource;
  }

  within<Type>(resource: Resource<Type>, namespace: string | undefined): Collection<Type> {
    return { resource, namespace: resource.namespaced ? (namespace ?? this.defaultNamespace) : undefined };
  }

  async requireKind(resource: Resource): Promise<void> {
    const { scope } = this.config;
    if (scope.enabled_resource_kinds) requireKind(scope, await this.catalogue(), resource);
  }

  /** The path of a target that is in scope. */
  async pathOf(target: Target): Promise<string> {
    if (target.resource.namespaced) requireNamespace(this.config.scope, target.namespace);
    await this.requireKind(target.resource);
    return 'name' in target ? objectPath(target, target.subresource) : collectionPath(target);
  }

  async send<Body>(target: Target, request: Request = {}): Promise<Reply<Body>> {
    const reply = await this.link.connection.json<Body>(await this.pathOf(target), request, this.signal);
    if (!request.method && isSameResource(target.resource, SECRETS)) this.#rememberSecrets(reply.body);
    return reply;
  }

  #rememberSecrets(body: unknown): void {
    const items = fieldOf(body, 'items');
    for (const item of Array.isArray(items) ? (items as unknown[]) : [body])
      if (fieldOf(item, 'data') && fieldOf(item, 'metadata')) this.link.seenSecrets.add(this.server, item as Secret);
  }

  async stream(target: Target, query: Query): Promise<Readable> {
    const request = { query, accept: 'application/json, */*' };
    return (await this.link.connection.stream(await this.pathOf(target), request, this.signal)).body;
  }

  async get<Type>(ref: Ref<Type> & Target): Promise<Type> {
    const { body } = await this.send<Type>(ref);
    if (fieldAt(body, 'metadata', 'name') === undefined) throw unexpectedReply(this.server, 'the object');
    return body;
  }

  /** Undefined if there is no such object. */
  find<Type>(ref: Ref<Type> & Target): Promise<Type | undefined> {
    return this.get(ref).catch((error: unknown) => {
      if (hasStatus(error, 404)) return undefined;
      throw error;
    });
  }

  /** The replies to a list request, as they come. */
  async *replies<Body extends Page>(collection: Collection, request: Request): AsyncGenerator<Body> {
    const wantsTable = request.accept?.includes('as=Table');
    let token: string | undefined;
    do {
      const query = { limit: PAGE_SIZE, ...request.query, continue: token };
      const { body } = await this.send<Body>(collection, { ...request, query });
      if (!('items' in body || (wantsTable && 'rows' in body))) throw unexpectedReply(this.server, 'a list');
      token = body.metadata?.continue || undefined;
      yield body;
    } while (token);
  }

  async *pages<Type>(
    collection: Collection<Type>,
    selectors: Selectors = {},
    limit = PAGE_SIZE,
  ): AsyncGenerator<Type[]> {
    const request = { query: { ...selectors, limit } };
    for await (const { items } of this.replies<Page & { items?: Type[] }>(collection, request)) {
      yield withKind(collection.resource, items);
    }
  }

  async list<Type>(collection: Collection<Type>, selectors: Selectors = {}): Promise<Type[]> {
    const objects: Type[] = [];
    for await (const page of this.pages(collection, selectors)) {
      objects.push(...page);
      if (objects.length > MOST_LISTED)
        throw new UsageError(`There are more than ${MOST_LISTED} ${collection.resource.plural}. Narrow the request.`);
    }
    return objects;
  }
}

/** The items of a list come without their kind, and masking goes by it. */
export function withKind<Type>(resource: Resource<Type>, items: readonly Type[] | undefined): Type[] {
  return (items ?? []).map((item) => ({ apiVersion: apiVersionOf(resource), kind: resource.kind, ...item }));
}

import { untilAborted } from '@bowline/kit';
import type { KubeObject } from '../../objects/object.ts';
import { Catalogue } from './catalogue.ts';
import type { Connection } from './connection.ts';
import { apiVersionOf, type ServedResource } from '../../objects/resource.ts';

const ACCEPT = ['v2', 'v2beta1']
  .map((version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList`)
  .join();
const KEPT_MS = 10 * 60_000;
const TIMEOUT_MS = 55_000;

interface GroupList {
  kind?: string;
  items?: {
    metadata?: { name?: string };
    versions?: {
      version: string;
      freshness?: string;
      resources?: {
        resource: string;
        responseKind?: { kind?: string };
        scope: string;
        singularResource?: string;
        shortNames?: string[];
        categories?: string[];
        verbs?: string[];
        subresources?: { subresource: string }[];
      }[];
    }[];
  }[];
}

function catalogueOf(lists: readonly GroupList[]): Catalogue {
  const resources: ServedResource<KubeObject>[] = [];
  const unavailable: string[] = [];
  for (const { metadata, versions = [] } of lists.flatMap((list) => list.items ?? [])) {
    const group = metadata?.name ?? '';
    for (const { version, freshness, resources: entries = [] } of versions) {
      if (freshness === 'Stale') unavailable.push(apiVersionOf({ group, version }));
      for (const entry of entries) {
        const kind = entry.responseKind?.kind;
        if (!kind) continue;
        resources.push({
          group,
          version,
          plural: entry.resource,
          kind,
          namespaced: entry.scope === 'Namespaced',
          singular: entry.singularResource ?? '',
          shortNames: entry.shortNames ?? [],
          categories: entry.categories,
          verbs: entry.verbs ?? [],
          subresources: entry.subresources?.map(({ subresource }) => subresource) ?? [],
        });
      }
    }
  }
  return new Catalogue(resources, unavailable);
}

/** Asks a server what it serves: at first need, once for all calls, and again when a kind is not found. */
export class Discovery {
  readonly #connection: Connection;
  #known: { catalogue: Catalogue; at: number } | undefined;
  #loading: Promise<Catalogue> | undefined;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async catalogue(signal: AbortSignal, maxAgeMs = KEPT_MS): Promise<Catalogue> {
    if (this.#known && Date.now() - this.#known.at < maxAgeMs) return this.#known.catalogue;
    this.#loading ??= this.#load().finally(() => {
      this.#loading = undefined;
    });
    return untilAborted(this.#loading, signal);
  }

  /** Call this after a write to a CRD, which changes what the server serves. */
  forget(): void {
    this.#known = undefined;
  }

  async #load(): Promise<Catalogue> {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const request = { accept: `${ACCEPT},application/json` };
    const replies = await Promise.all(
      ['/api', '/apis'].map((path) => this.#connection.json<GroupList>(path, request, signal)),
    );
    const lists = replies.map(({ body }) => body).filter(({ kind }) => kind === 'APIGroupDiscoveryList');
    if (lists.length < replies.length) {
      throw new Error(
        `${this.#connection.server} does not offer aggregated discovery. Bowline needs Kubernetes 1.28 or later.`,
      );
    }
    this.#known = { catalogue: catalogueOf(lists), at: Date.now() };
    return this.#known.catalogue;
  }
}

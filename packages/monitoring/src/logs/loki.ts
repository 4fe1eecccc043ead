// Loki's HTTP API.
import { isJsonObject, objectsIn, type JsonObject } from '@bowline/kit';
import { equals, escapeRegex, quote, selector, textsIn, textsOf, type Matcher } from '@bowline/kit/metrics';
import type { LogFields } from '../config.ts';
import { StatusError, type Endpoint } from '../endpoint.ts';
import { byTime, mappingError, missingRole, ROLES } from './store.ts';
import type { Choice, LogStore, OpenStore, Page, PageRequest, Role, Source, StoredEntry, TimeSpan } from './store.ts';

/** As Promtail, Alloy, Fluent Bit and OpenTelemetry name them. */
const USUAL_LABELS: Record<Role, string[]> = {
  namespace: ['namespace', 'k8s_namespace_name', 'namespace_name', 'kubernetes_namespace_name'],
  pod: ['pod', 'k8s_pod_name', 'pod_name', 'kubernetes_pod_name'],
  container: ['container', 'k8s_container_name', 'container_name', 'kubernetes_container_name'],
  workload: ['app', 'service_name', 'service', 'unit', 'job'],
};
const OVER_THE_LIMIT = /max entries limit per query exceeded.*\(\d+ > (\d+)\)/;

/** Loki's `end` is not within the span. */
const queryOf = ({ from, to }: TimeSpan) => new URLSearchParams({ start: String(from), end: String(to + 1n) });

class OpenLoki implements OpenStore {
  readonly names: Source = {};
  readonly warnings = new Set<string>();
  labelOfAll = '';
  readonly #endpoint: Endpoint;
  readonly #signal: AbortSignal;
  /** Known once Loki has refused a larger page. */
  #largestPage = Infinity;

  constructor(endpoint: Endpoint, signal: AbortSignal) {
    this.#endpoint = endpoint;
    this.#signal = signal;
  }

  async labels(span: TimeSpan): Promise<string[]> {
    return textsIn(await this.#get('labels', queryOf(span)));
  }

  async values(role: Role, choice: Choice, span: TimeSpan): Promise<string[]> {
    const query = queryOf(span);
    if (Object.keys(choice).length > 0) query.set('query', this.#selector(choice));
    return textsIn(await this.#get(`label/${encodeURIComponent(this.names[role] ?? '')}/values`, query));
  }

  async page(request: PageRequest): Promise<Page> {
    const { choice, end, holding } = request;
    const limit = Math.min(request.limit, this.#largestPage);
    const lineFilter = holding ? ` |~ ${quote(`(?i)${holding.map(escapeRegex).join('|')}`)}` : '';
    const query = queryOf(request);
    query.set('query', this.#selector(choice) + lineFilter);
    query.set('limit', String(limit));
    query.set('direction', end === 'newest' ? 'backward' : 'forward');
    let data: unknown;
    try {
      data = await this.#get('query_range', query);
    } catch (error) {
      const allowed = error instanceof StatusError ? Number(OVER_THE_LIMIT.exec(error.message)?.[1]) : Number.NaN;
      if (!(allowed > 0 && allowed < limit)) throw error;
      this.#largestPage = allowed;
      return this.page(request);
    }
    if (!isJsonObject(data) || data.resultType !== 'streams') throw this.#endpoint.notAnApiOf('Loki');
    const streams = objectsIn(data.result);
    const entries = streams.flatMap((stream) => this.#entriesOf(stream, end)).sort(byTime);
    return { entries, isFull: entries.length >= limit };
  }

  #entriesOf({ stream, values }: JsonObject, end: PageRequest['end']): StoredEntry[] {
    const labels = textsOf(stream);
    const source: Source = {};
    for (const role of ROLES) source[role] = labels[this.names[role] ?? ''];
    const entries = (Array.isArray(values) ? values : []).map((pair) => {
      const [time = '0', text = ''] = textsIn(pair);
      return { time: BigInt(time), source, text };
    });
    return end === 'newest' ? entries.reverse() : entries;
  }

  #selector(choice: Choice): string {
    const matchers = ROLES.flatMap((role): Matcher[] => {
      const label = this.names[role];
      const wanted = choice[role];
      if (label === undefined || wanted === undefined) return [];
      return [typeof wanted === 'string' ? equals(label, wanted) : { label, operator: '=~', value: wanted.pattern }];
    });
    // Loki takes no selector that is empty.
    return selector(
      undefined,
      matchers.length > 0 ? matchers : [{ label: this.labelOfAll, operator: '=~', value: '.+' }],
    );
  }

  async #get(path: string, query: URLSearchParams): Promise<unknown> {
    const reply = await this.#endpoint.send({ path: `/loki/api/v1/${path}`, query }, this.#signal);
    if (!isJsonObject(reply) || reply.status !== 'success') throw this.#endpoint.notAnApiOf('Loki');
    for (const warning of textsIn(reply.warnings)) this.warnings.add(warning);
    return reply.data;
  }
}

export function loki(endpoint: Endpoint, fields: LogFields): LogStore {
  return {
    product: 'Loki',
    async open(needed, span, signal) {
      const store = new OpenLoki(endpoint, signal);
      const labels = await store.labels(span);
      if (labels.length === 0)
        throw new Error(`Loki has no logs at all in this period. Check the period, and ${endpoint.key}.tenant.`);
      for (const role of ROLES) {
        const configured = fields[role];
        const label = (configured ? [configured] : USUAL_LABELS[role]).find((name) => labels.includes(name));
        if (label !== undefined) store.names[role] = label;
      }
      const hasAny = Object.keys(store.names).length > 0;
      const missing = missingRole(store.names, fields, hasAny ? needed : [...needed, 'workload']);
      if (missing) throw mappingError('In this period Loki has no label', missing, fields, labels);
      // From version 3, Loki gives every stream a service_name.
      store.labelOfAll = labels.includes('service_name') ? 'service_name' : (Object.values(store.names)[0] ?? '');
      return store;
    },
  };
}

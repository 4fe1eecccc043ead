// The search API of OpenSearch and Elasticsearch. A user's text goes only into values of term-level queries.
import { ConfigError, isJsonObject, objectsIn, type JsonObject } from '@bowline/kit';
import { textsIn, textsOf } from '@bowline/kit/metrics';
import type { LogSettings } from '../config.ts';
import type { Endpoint } from '../endpoint.ts';
import { fieldsOf, type IndexFields } from './opensearch-fields.ts';
import { ROLES, toMilliseconds, toNanoseconds } from './store.ts';
import type { Choice, LogStore, OpenStore, Page, PageRequest, Role, Source, StoredEntry, TimeSpan } from './store.ts';

const TIME_FORMAT = 'strict_date_optional_time_nanos';
const MOST_VALUES = 200;

function writeTime(time: bigint): string {
  const belowMillisecond = String(time % 1_000_000n).padStart(6, '0');
  return new Date(toMilliseconds(time)).toISOString().replace('Z', `${belowMillisecond}Z`);
}

function readTime(text: string): bigint {
  const belowMillisecond = /\.\d{3}(\d{1,6})/.exec(text)?.[1] ?? '';
  return toNanoseconds(Date.parse(text) || 0) + BigInt(belowMillisecond.padEnd(6, '0'));
}

/** The value at a path such as `a.b.c`. A document may nest it, or have dots in its keys. */
function valueAt(document: unknown, path: string): unknown {
  if (!isJsonObject(document)) return undefined;
  if (Object.hasOwn(document, path)) return document[path];
  const parents = Object.keys(document).filter((key) => path.startsWith(`${key}.`));
  return parents.map((key) => valueAt(document[key], path.slice(key.length + 1))).find((value) => value !== undefined);
}

function textAt(document: unknown, path: string): string | undefined {
  const value = valueAt(document, path) ?? undefined;
  return typeof value === 'string' || value === undefined ? value : JSON.stringify(value);
}

/** Matches at least the documents whose field holds the text. The index knows words, so each word is looked for. */
function mayHold(field: string, text: string): object[] {
  const words = text.match(/[\p{L}\p{N}]+/gu) ?? [];
  const parts = words.map((word) => ({ wildcard: { [field]: { value: `*${word}*`, case_insensitive: true } } }));
  return [{ match_phrase: { [field]: text } }, { bool: { filter: parts } }];
}

class OpenIndex implements OpenStore {
  readonly names: Source;
  readonly warnings = new Set<string>();
  readonly #fields: IndexFields;
  readonly #send: (body: object) => Promise<JsonObject>;
  #isFirstPage = true;

  constructor(fields: IndexFields, send: (body: object) => Promise<JsonObject>) {
    this.names = fields.names;
    this.#fields = fields;
    this.#send = send;
  }

  async page(request: PageRequest): Promise<Page> {
    const { time, messages, names } = this.#fields;
    const { choice, end, limit, holding } = request;
    const filter = this.#conditions(choice, request);
    const should = holding?.flatMap((text) => messages.flatMap((field) => mayHold(field, text)));
    if (should) filter.push({ bool: { should, minimum_should_match: 1 } });
    const order = end === 'newest' ? 'desc' : 'asc';
    const reply = await this.#search({
      size: limit,
      query: { bool: { filter } },
      // Lines of one millisecond go by Filebeat's offset, or else in the order in which they were stored.
      sort: [
        { [time]: { order, numeric_type: 'date_nanos' } },
        { 'log.offset': { order, unmapped_type: 'long' } },
        { _doc: order },
      ],
      _source: [...messages, ...Object.values(names)],
      docvalue_fields: [{ field: time, format: TIME_FORMAT }],
    });
    const hits = objectsIn(valueAt(reply, 'hits.hits'));
    const entries = hits.map((hit) => this.#entryOf(hit));
    if (hits.length > 0 && hits.every((hit) => this.#messageOf(hit) === undefined) && this.#isFirstPage) {
      throw new ConfigError(
        `The documents that match have no field ${messages.join(' or ')}. Name the right one in monitoring.logs.fields.message.`,
      );
    }
    this.#isFirstPage = false;
    if (end === 'newest') entries.reverse();
    // A field of milliseconds rounds the span's start down.
    return { entries: entries.filter((entry) => entry.time >= request.from), isFull: hits.length >= limit };
  }

  async values(role: Role, choice: Choice, span: TimeSpan): Promise<string[]> {
    const reply = await this.#search({
      size: 0,
      query: { bool: { filter: this.#conditions(choice, span) } },
      aggs: { values: { terms: { field: this.#fields.exact[role], size: MOST_VALUES } } },
    });
    return objectsIn(valueAt(reply, 'aggregations.values.buckets')).flatMap((bucket) => textsOf(bucket).key ?? []);
  }

  #conditions(choice: Choice, { from, to }: TimeSpan): object[] {
    const { time, exact } = this.#fields;
    const conditions: object[] = [
      { range: { [time]: { gte: writeTime(from), lte: writeTime(to), format: TIME_FORMAT } } },
    ];
    for (const role of ROLES) {
      const field = exact[role];
      const wanted = choice[role];
      if (field === undefined || wanted === undefined) continue;
      if (typeof wanted === 'string') conditions.push({ term: { [field]: wanted } });
      else conditions.push({ regexp: { [field]: { value: wanted.pattern, flags: 'NONE' } } });
    }
    return conditions;
  }

  #messageOf(hit: JsonObject): string | undefined {
    return this.#fields.messages.map((field) => textAt(hit._source, field)).find((text) => text !== undefined);
  }

  #entryOf(hit: JsonObject): StoredEntry {
    const { time, messages, names } = this.#fields;
    const source: Source = {};
    for (const role of ROLES) source[role] = names[role] && textAt(hit._source, names[role]);
    const [stamp = ''] = textsIn(valueAt(hit.fields, time));
    const text = this.#messageOf(hit) ?? `(a document with no field ${messages.join(' or ')})`;
    return { time: readTime(stamp), source, text };
  }

  async #search(body: object): Promise<JsonObject> {
    const reply = await this.#send({ track_total_hits: false, ...body });
    if (reply.timed_out === true) this.warnings.add('The search timed out, so the answer is partial.');
    const [failure] = objectsIn(valueAt(reply, '_shards.failures'));
    if (Number(valueAt(reply, '_shards.failed')) > 0)
      this.warnings.add(`Some shards failed, so the answer is partial. ${textAt(failure, 'reason.reason') ?? ''}`);
    return reply;
  }
}

export function openSearch(endpoint: Endpoint, { provider, index = '', fields }: LogSettings): LogStore {
  const product = provider === 'elasticsearch' ? 'Elasticsearch' : 'OpenSearch';
  const path = `/${encodeURIComponent(index)}`;
  return {
    product,
    async open(needed, _, signal) {
      const query = new URLSearchParams({ fields: '*' });
      const capabilities = valueAt(await endpoint.send({ path: `${path}/_field_caps`, query }, signal), 'fields');
      if (!isJsonObject(capabilities)) throw endpoint.notAnApiOf(product);
      if (Object.keys(capabilities).length === 0)
        throw new ConfigError(`No index of ${product} matches ${index}. Check ${endpoint.key}.index.`);
      return new OpenIndex(fieldsOf(index, capabilities, fields, needed), async (body) => {
        const reply = await endpoint.send({ path: `${path}/_search`, body }, signal);
        if (!isJsonObject(reply) || !isJsonObject(reply.hits)) throw endpoint.notAnApiOf(product);
        return reply;
      });
    },
  };
}

// A stand-in for Loki, which neither Debian nor conda-forge has. It follows Loki's reference of its HTTP API, for label
// look-ups and for queries of a stream selector with at most one `|~` filter. Its errors have Loki's own words.
import { selectorsIn, type Labels, type Matcher } from '@bowline/kit/metrics';
import { startStandIn, type Canned, type Received } from './stand-in.ts';

export interface LokiEntry {
  labels: Labels;
  /** In milliseconds. */
  time: number;
  line: string;
}

export interface LokiOptions {
  /** Requires this in X-Scope-OrgID. Any other tenant has no logs. */
  tenant?: string;
  /** Loki's `max_entries_limit_per_query`. */
  maxEntries?: number;
  routePrefix?: string;
  tls?: { key: string; cert: string };
}

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const MATCHER = String.raw`[A-Za-z_]\w*(?:=~|!~|!=|=)${STRING}`;
const QUERY = new RegExp(String.raw`^(\{${MATCHER}(?:, ?${MATCHER})*\})(?: \|~ (${STRING}))?$`);
const HOUR_NS = 3_600_000_000_000n;

class BadRequest extends Error {}

const plain = (status: number, body: string): Canned => ({ status, body, headers: { 'content-type': 'text/plain' } });
const nanosecondsOf = (milliseconds: number): bigint => BigInt(milliseconds) * 1_000_000n;

function matches({ label, operator, value }: Matcher, labels: Labels): boolean {
  const own = labels[label] ?? '';
  const isSame = operator.endsWith('~') ? new RegExp(`^(?:${value})$`).test(own) : own === value;
  return isSame === operator.startsWith('=');
}

function testOf(query: string): (entry: LokiEntry) => boolean {
  const [, streams, filter = '""'] = QUERY.exec(query) ?? [];
  if (streams === undefined) throw new BadRequest('parse error at line 1, col 1: syntax error');
  const matchers = selectorsIn(streams)[0]?.matchers ?? [];
  if (matchers.every((matcher) => matches(matcher, {}))) {
    throw new BadRequest(
      'parse error : queries require at least one regexp or equality matcher that does not have an empty-compatible value',
    );
  }
  const pattern = JSON.parse(filter) as string;
  const lineFilter = new RegExp(pattern.replace(/^\(\?i\)/, ''), pattern.startsWith('(?i)') ? 'i' : '');
  return ({ labels, line }) => matchers.every((matcher) => matches(matcher, labels)) && lineFilter.test(line);
}

/** `start` is within the span, and `end` is not. */
function chosenBy(parameters: URLSearchParams, entries: readonly LokiEntry[], defaultHours: bigint): LokiEntry[] {
  const end = BigInt(parameters.get('end') ?? nanosecondsOf(Date.now()));
  const start = BigInt(parameters.get('start') ?? end - defaultHours * HOUR_NS);
  if (end < start) throw new BadRequest('end timestamp must not be before or equal to start time');
  const query = parameters.get('query');
  const test = query === null ? () => true : testOf(query);
  return entries.filter(
    (entry) => nanosecondsOf(entry.time) >= start && nanosecondsOf(entry.time) < end && test(entry),
  );
}

function queryRange(parameters: URLSearchParams, entries: readonly LokiEntry[], maxEntries: number): object {
  const limit = Number(parameters.get('limit') ?? 100);
  if (limit > maxEntries)
    throw new BadRequest(
      `max entries limit per query exceeded, limit > max_entries_limit_per_query (${limit} > ${maxEntries})`,
    );
  const chosen = chosenBy(parameters, entries, 1n);
  if (parameters.get('direction') !== 'forward') chosen.reverse();
  const streams = new Map<string, { stream: Labels; values: string[][] }>();
  for (const { labels, time, line } of chosen.slice(0, limit)) {
    const key = JSON.stringify(labels);
    const stream = streams.get(key) ?? { stream: labels, values: [] };
    stream.values.push([String(nanosecondsOf(time)), line]);
    streams.set(key, stream);
  }
  return { resultType: 'streams', result: [...streams.values()] };
}

/** Its `url` includes the route prefix. */
export async function startLoki(stored: readonly LokiEntry[], options: LokiOptions = {}) {
  const { tenant, maxEntries = 5000, routePrefix = '', tls } = options;
  const oldestFirst = stored.toSorted((a, b) => a.time - b.time);

  function dataFor(path: string, parameters: URLSearchParams, entries: readonly LokiEntry[]): object | undefined {
    if (path === 'query_range') return queryRange(parameters, entries, maxEntries);
    const label = /^label\/(\w+)\/values$/.exec(path)?.[1];
    if (path !== 'labels' && label === undefined) return undefined;
    const chosen = chosenBy(parameters, entries, 6n);
    const texts = chosen.flatMap(({ labels }) => (label === undefined ? Object.keys(labels) : (labels[label] ?? [])));
    return [...new Set(texts)].sort();
  }

  function respond({ url, headers }: Received): Canned {
    const given = headers['x-scope-orgid'];
    if (tenant !== undefined && given === undefined) return plain(401, 'no org id\n');
    const path = url.pathname.replace(`${routePrefix}/loki/api/v1/`, '');
    try {
      const data = dataFor(path, url.searchParams, tenant === undefined || given === tenant ? oldestFirst : []);
      return data ? { body: { status: 'success', data } } : plain(404, '404 page not found\n');
    } catch (error) {
      if (error instanceof BadRequest) return plain(400, error.message);
      throw error;
    }
  }

  const server = await startStandIn(tls);
  server.answer(respond);
  return { url: server.url + routePrefix, requests: server.requests, stop: server.stop };
}

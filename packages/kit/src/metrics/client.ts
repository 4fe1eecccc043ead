import { readBody, TooLargeError } from '../http/reply.ts';
import { isJsonObject, type JsonObject } from '../json.ts';
import { formatBytes } from '../text/units.ts';
import { PointsReader } from './points-reader.ts';
import { readSeries, ResultSplitter, seriesOf, textsIn, textsOf } from './result-reader.ts';
import { alertingRulesOf, alertsOf, type AlertingRule, type PrometheusAlert } from './rules.ts';
import { type PackedSeries, type Period, type Sample, type Series, type Steps, unpacked } from './series.ts';

/** The most series that one query may give. */
export const MOST_SERIES = 20_000;
/** For a reply that is read one series at a time. */
const MAX_SCANNED_BYTES = 512 * 1024 * 1024;
/** For a reply that is held in memory, or one series of a scanned reply. */
const MAX_HELD_BYTES = 32 * 1024 * 1024;

/**
 * Sends a GET for a path such as `/api/v1/query`, below whatever prefix the server has. It gives the reply whatever its
 * status, with the body decompressed. The client may stop reading a body early, which must end the request.
 */
export type PrometheusTransport = (
  path: string,
  query: URLSearchParams,
  signal: AbortSignal,
) => Promise<{ status: number; body: AsyncIterable<Uint8Array> | Iterable<Uint8Array> }>;

/** The server refused a request, or its reply was not that of a Prometheus. */
export class PrometheusError extends Error {
  readonly status: number;
  /** `bad_data`, `execution`, `timeout` and so on. Undefined if the reply was not that of a Prometheus. */
  readonly type: string | undefined;

  constructor(message: string, status: number, type?: string) {
    super(message);
    this.status = status;
    this.type = type;
  }
}

export interface Warned {
  /** What the server said about its answer, such as that it is partial. Pass these on. */
  warnings: string[];
}

export interface Scanned extends Warned {
  /** The value of a query that is a string literal. */
  text?: string;
}

/** Which series a look-up of names or labels is about. */
export interface SeriesChoice extends Partial<Period> {
  /** A selector. All series by default. */
  match?: string | undefined;
  /** Gets what the server said about its answer, such as that it is partial. */
  onWarning?: (warning: string) => void;
}

export interface MetricDescription {
  type: string;
  help: string;
}

const seconds = (milliseconds: number): string => String(milliseconds / 1000);

function warningsOf(envelope: JsonObject): string[] {
  // VictoriaMetrics has a flag where Thanos has a warning.
  const partial = envelope.isPartial === true ? ['The answer is partial: some storage nodes did not answer.'] : [];
  return [...partial, ...textsIn(envelope.warnings), ...textsIn(envelope.infos)];
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function notOfPrometheus(status: number): PrometheusError {
  return new PrometheusError(`The reply, with HTTP status ${status}, is not that of a Prometheus API.`, status);
}

/** The envelope of a successful reply. Any other reply is thrown, without its body, which may be anything. */
function envelopeOf(status: number, text: string): JsonObject {
  const envelope = parseJson(text);
  if (isJsonObject(envelope) && envelope.status === 'success') return envelope;
  const { error, errorType = 'error' } = textsOf(envelope);
  if (error !== undefined) throw new PrometheusError(`Prometheus answered: ${error}`, status, errorType);
  throw notOfPrometheus(status);
}

function queryOf({ match, start, end }: SeriesChoice): URLSearchParams {
  const query = new URLSearchParams();
  if (match !== undefined) query.set('match[]', match);
  if (start !== undefined) query.set('start', seconds(start));
  if (end !== undefined) query.set('end', seconds(end));
  return query;
}

/** Reads the HTTP API of Prometheus, Thanos, Mimir or VictoriaMetrics, by GET alone. Past a limit it throws `TooLargeError`. */
export class Prometheus {
  readonly #transport: PrometheusTransport;

  constructor(transport: PrometheusTransport) {
    this.#transport = transport;
  }

  /** The value of each series now, or at `time`. A scalar is one sample with no labels. */
  async instant(promql: string, signal: AbortSignal, time?: number): Promise<Warned & { samples: Sample[] }> {
    const samples: Sample[] = [];
    const { warnings } = await this.scan(promql, time, signal, ({ labels, values }) => {
      samples.push({ labels, value: values.at(-1) ?? Number.NaN });
    });
    return { samples, warnings };
  }

  /** Each series over time, held in memory. */
  async range(promql: string, steps: Steps, signal: AbortSignal): Promise<Warned & { series: Series[] }> {
    const series: Series[] = [];
    const { warnings } = await this.scan(promql, steps, signal, (one) => series.push(unpacked(one)), MAX_HELD_BYTES);
    return { series, warnings };
  }

  /** Runs a query over steps, or at one time, and hands over each series as it arrives. */
  async scan(
    promql: string,
    when: Steps | number | undefined,
    signal: AbortSignal,
    onSeries: (series: PackedSeries) => void,
    maxBytes = MAX_SCANNED_BYTES,
  ): Promise<Scanned> {
    const isRange = typeof when === 'object';
    const query = isRange ? queryOf({ start: when.start, end: when.end }) : new URLSearchParams();
    query.set('query', promql);
    if (isRange) query.set('step', seconds(when.step));
    if (typeof when === 'number') query.set('time', seconds(when));
    const { status, body } = await this.#transport(isRange ? '/api/v1/query_range' : '/api/v1/query', query, signal);

    let count = 0;
    let size = 0;
    const points = new PointsReader(isRange ? when.step : undefined);
    const splitter = new ResultSplitter((bytes) => {
      count++;
      if (count > MOST_SERIES) throw new TooLargeError(`The answer has more than the limit of ${MOST_SERIES} series.`);
      onSeries(readSeries(bytes, points));
    });
    for await (const chunk of body) {
      size += chunk.length;
      splitter.write(Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length));
      const passed = splitter.heldBytes > MAX_HELD_BYTES ? MAX_HELD_BYTES : size > maxBytes && maxBytes;
      if (passed) throw new TooLargeError(`The answer is larger than the limit of ${formatBytes(passed)}.`);
    }

    const envelope = envelopeOf(status, splitter.envelope());
    const warnings = warningsOf(envelope);
    const { resultType, result } = isJsonObject(envelope.data) ? envelope.data : {};
    if (typeof resultType !== 'string') throw notOfPrometheus(status);
    if (resultType === 'string') return { warnings, text: textsIn(result)[0] ?? '' };
    if (resultType === 'scalar') onSeries(seriesOf({ value: result }));
    return { warnings };
  }

  /** The alerts that are firing or pending. It does not know which are silenced. */
  async alerts(signal: AbortSignal): Promise<Warned & { alerts: PrometheusAlert[] }> {
    const { data, warnings } = await this.#get('/api/v1/alerts', new URLSearchParams(), signal);
    return { alerts: alertsOf(isJsonObject(data) && data.alerts), warnings };
  }

  /** The alerting rules, each with its alerts. */
  async alertingRules(signal: AbortSignal): Promise<Warned & { rules: AlertingRule[] }> {
    const { data, warnings } = await this.#get('/api/v1/rules', new URLSearchParams({ type: 'alert' }), signal);
    return { rules: alertingRulesOf(isJsonObject(data) && data.groups), warnings };
  }

  /** The names of the chosen series' labels. The server may count series from a few hours outside the period. */
  labelNames(choice: SeriesChoice, signal: AbortSignal): Promise<string[]> {
    return this.#lookUp('/api/v1/labels', choice, signal);
  }

  /** The values of one label among the chosen series. Those of `NAME_LABEL` are the names of the metrics. */
  labelValues(label: string, choice: SeriesChoice, signal: AbortSignal): Promise<string[]> {
    return this.#lookUp(`/api/v1/label/${encodeURIComponent(label)}/values`, choice, signal);
  }

  /** The type and help of the metrics that are scraped now, by name. A histogram's name has no `_bucket` here. */
  async descriptions(signal: AbortSignal): Promise<Map<string, MetricDescription>> {
    const { data } = await this.#get('/api/v1/metadata', new URLSearchParams(), signal);
    const descriptions = new Map<string, MetricDescription>();
    for (const [name, versions] of Object.entries(isJsonObject(data) ? data : {})) {
      const { type = 'unknown', help = '' } = textsOf(Array.isArray(versions) && versions[0]);
      descriptions.set(name, { type, help });
    }
    return descriptions;
  }

  async #lookUp(path: string, choice: SeriesChoice, signal: AbortSignal): Promise<string[]> {
    const { data, warnings } = await this.#get(path, queryOf(choice), signal);
    for (const warning of warnings) choice.onWarning?.(warning);
    return textsIn(data);
  }

  async #get(path: string, query: URLSearchParams, signal: AbortSignal): Promise<Warned & { data: unknown }> {
    const { status, body } = await this.#transport(path, query, signal);
    const bytes = await readBody(body, MAX_HELD_BYTES);
    const envelope = envelopeOf(status, bytes.toString());
    return { data: envelope.data, warnings: warningsOf(envelope) };
  }
}

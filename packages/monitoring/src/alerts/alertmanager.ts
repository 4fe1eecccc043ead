// Alertmanager's API, version 2. Its /status is never read: that has the whole config, with webhook URLs in clear.
import { isJsonObject, objectsIn, type JsonObject } from '@bowline/kit';
import { textsOf, type Alert, type Matcher } from '@bowline/kit/metrics';
import type { Endpoint } from '../endpoint.ts';
import { asFilter, matcherOf } from './matchers.ts';

export interface ManagedAlert extends Alert {
  fingerprint: string;
  /** `muted` is by a route's time intervals. */
  state: 'firing' | 'silenced' | 'inhibited' | 'muted';
  /** From the link that Prometheus sends with an alert. */
  expression: string | undefined;
}

export interface NewSilence {
  matchers: readonly Matcher[];
  startsAt: string;
  endsAt: string;
  createdBy: string;
  comment: string;
}

export interface Silence extends NewSilence {
  id: string;
  isExpired: boolean;
}

const hasItems = (list: unknown): boolean => Array.isArray(list) && list.length > 0;

function stateOf(status: unknown): ManagedAlert['state'] {
  if (!isJsonObject(status) || status.state !== 'suppressed') return 'firing';
  if (hasItems(status.silencedBy)) return 'silenced';
  return hasItems(status.inhibitedBy) ? 'inhibited' : 'muted';
}

function alertOf(alert: JsonObject): ManagedAlert {
  const { fingerprint = '', startsAt = '', generatorURL = '' } = textsOf(alert);
  const [, query] = generatorURL.split('?');
  return {
    labels: textsOf(alert.labels),
    annotations: textsOf(alert.annotations),
    activeAt: Date.parse(startsAt) || undefined,
    fingerprint,
    state: stateOf(alert.status),
    expression: new URLSearchParams(query).get('g0.expr') ?? undefined,
  };
}

function silenceOf(silence: JsonObject): Silence {
  const { id = '', startsAt = '', endsAt = '', createdBy = '', comment = '' } = textsOf(silence);
  const matchers = objectsIn(silence.matchers).map(matcherOf);
  return { id, matchers, startsAt, endsAt, createdBy, comment, isExpired: textsOf(silence.status).state === 'expired' };
}

export class Alertmanager {
  /** With its tenant, since each has alerts and silences of its own. */
  readonly address: string;
  readonly #endpoint: Endpoint;

  constructor(endpoint: Endpoint) {
    const { address, tenant } = endpoint;
    this.address = tenant === undefined ? address : `${address} (tenant ${tenant})`;
    this.#endpoint = endpoint;
  }

  /** The alerts that have not ended, suppressed ones too. Alertmanager itself applies the matchers. */
  async alerts(matchers: readonly Matcher[], signal: AbortSignal): Promise<ManagedAlert[]> {
    const query = new URLSearchParams(matchers.map((matcher): [string, string] => ['filter', asFilter(matcher)]));
    return (await this.#list('/api/v2/alerts', query, signal)).map(alertOf);
  }

  async silences(signal: AbortSignal): Promise<Silence[]> {
    return (await this.#list('/api/v2/silences', new URLSearchParams(), signal)).map(silenceOf);
  }

  /** Returns the new silence's ID. */
  async addSilence(silence: NewSilence, signal: AbortSignal): Promise<string> {
    const matchers = silence.matchers.map(({ label, operator, value }) => ({
      name: label,
      value,
      isRegex: operator.endsWith('~'),
      isEqual: operator.startsWith('='),
    }));
    const reply = await this.#endpoint.send({ path: '/api/v2/silences', body: { ...silence, matchers } }, signal);
    const { silenceID } = textsOf(reply);
    if (silenceID === undefined) throw this.#endpoint.notAnApiOf('an Alertmanager');
    return silenceID;
  }

  async expireSilence(id: string, signal: AbortSignal): Promise<void> {
    await this.#endpoint.send({ path: `/api/v2/silence/${encodeURIComponent(id)}`, method: 'DELETE' }, signal);
  }

  async #list(path: string, query: URLSearchParams, signal: AbortSignal): Promise<JsonObject[]> {
    const list = await this.#endpoint.send({ path, query }, signal);
    if (!Array.isArray(list)) throw this.#endpoint.notAnApiOf('an Alertmanager');
    return list.filter(isJsonObject);
  }
}

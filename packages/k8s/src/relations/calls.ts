// Whom a container is set to call, from its settings.
import { groupBy } from '@bowline/kit';
import { isLoopback } from './ip-ranges.ts';
import { parseAddress, type Address } from './address.ts';
import type { Excerpt, Setting } from './settings.ts';
import { addressesIn, HOST, isHost, spanOf } from './written-addresses.ts';

export interface Call {
  address: Address;
  /** Where the host and the port are written, which may be two settings. */
  host: Excerpt;
  port: Excerpt | undefined;
}

/** A name with a value of one word: a whole setting, a flag, or a line of a file. */
export interface NamedValue extends Excerpt {
  name: string;
  value: string;
}

/** Of a longer setting, only the start is searched. */
const LONGEST_SETTING = 256 * 1024;
/** Of each of the two forms. A list longer than this is data, such as a crawler's or a proxy's. */
const MOST_CALLS = 100;
const HOST_NAME = /(?:host|hostname|addr|address|server|endpoint|upstream|backend|service|svc|broker|target|url)$/i;
const WHOLE_VALUE = new RegExp(String.raw`^\s*(${HOST})\.?\s*$`, 'di');
const ASSIGNMENT = new RegExp(
  String.raw`(?<![\w.])([a-z][\w.-]{0,60})["']?[ \t]{0,3}[=:][ \t]{0,3}["']?(${HOST})(?![\w:/@.-])`,
  'dgi',
);

export function namedValuesIn(setting: Setting): NamedValue[] {
  const whole = WHOLE_VALUE.exec(setting.text);
  const wholeSpan = whole && spanOf(whole, 1);
  if (wholeSpan) return [{ setting, ...wholeSpan, name: setting.name, value: whole[1] ?? '' }];
  return [...setting.text.slice(0, LONGEST_SETTING).matchAll(ASSIGNMENT)].flatMap((match) => {
    const span = spanOf(match, 2);
    return span ? [{ setting, ...span, name: match[1] ?? '', value: match[2] ?? '' }] : [];
  });
}

/** DB_PORT belongs to DB_HOST. In a file, `port` belongs to the nearest `host`. */
function portBeside(host: NamedValue, ports: ReadonlyMap<string, NamedValue[]>): NamedValue | undefined {
  const candidates = ports.get(host.name.replace(HOST_NAME, 'port').toLowerCase()) ?? [];
  const distance = (port: NamedValue): number =>
    port.setting === host.setting ? Math.abs(port.start - host.end) : LONGEST_SETTING;
  return candidates.reduce<NamedValue | undefined>(
    (nearest, port) => (nearest && distance(nearest) <= distance(port) ? nearest : port),
    undefined,
  );
}

function hostsByName(settings: readonly Setting[]): Call[] {
  const values = settings.flatMap(namedValuesIn);
  const portValues = values.filter(({ name, value }) => /port$/i.test(name) && /^\d{1,5}$/.test(value));
  const ports = groupBy(portValues, ({ name }) => name.toLowerCase());
  const hosts = values.filter(({ name, value }) => isHost(value) && (HOST_NAME.test(name) || /\.svc\b/.test(value)));
  return hosts.slice(0, MOST_CALLS).flatMap((host) => {
    const port = portBeside(host, ports);
    const address = parseAddress(port ? `${host.value}:${port.value}` : host.value);
    return address ? [{ address, host, port }] : [];
  });
}

function fullAddresses(setting: Setting): Call[] {
  return addressesIn(setting.text.slice(0, LONGEST_SETTING)).map(({ address, host, port }) => ({
    address,
    host: { setting, ...host },
    port: port && { setting, ...port },
  }));
}

/** In the order of the settings. Some of the hosts may be no hosts at all, so none is at fault until an error says so. */
export function callsIn(settings: readonly Setting[]): Call[] {
  const calls = [...settings.flatMap(fullAddresses).slice(0, MOST_CALLS), ...hostsByName(settings)];
  const placeOf = ({ host }: Call): number => settings.indexOf(host.setting);
  return calls.filter(({ address }) => !isLoopback(address.host)).sort((a, b) => placeOf(a) - placeOf(b));
}

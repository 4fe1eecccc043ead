// Writes PromQL in which a text stays a text. LogQL's stream selectors are written the same way.
import { NAME_LABEL } from './series.ts';

export type MatchOperator = '=' | '!=' | '=~' | '!~';

export interface Matcher {
  label: string;
  operator: MatchOperator;
  value: string;
}

/** A string literal. JSON's escapes are all Go's too, but for a lone surrogate, which is replaced first. */
export const quote = (text: string): string => JSON.stringify(text.replace(/\p{Surrogate}/gu, '\uFFFD'));

/** A regular expression, in RE2's syntax, that matches just this text. */
export const escapeRegex = (text: string): string => text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&');

export const equals = (label: string, value: string): Matcher => ({ label, operator: '=', value });

/** Matches a label that is exactly one of these texts. */
export function oneOf(label: string, values: readonly string[]): Matcher {
  return { label, operator: '=~', value: values.map(escapeRegex).join('|') };
}

/** As `job="api"`. A label such as `k8s.pod.name` is quoted, which Prometheus takes from version 3. */
export function formatMatcher({ label, operator, value }: Matcher): string {
  const name = /^[A-Za-z_]\w*$/.test(label) ? label : quote(label);
  return `${name}${operator}${quote(value)}`;
}

/** As `up{job="api"}`. The name may be left out. */
export function selector(name: string | undefined, matchers: readonly Matcher[] = []): string {
  if (name !== undefined && !/^[A-Za-z_:][\w:]*$/.test(name))
    return selector(undefined, [equals(NAME_LABEL, name), ...matchers]);
  if (name !== undefined && matchers.length === 0) return name;
  return `${name ?? ''}{${matchers.map(formatMatcher).join(', ')}}`;
}

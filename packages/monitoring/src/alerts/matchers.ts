// Matchers on an alert's labels, as people write them for Alertmanager.
import { matchesAnyGlob, UsageError } from '@bowline/kit';
import { type Labels, type Matcher, type MatchOperator } from '@bowline/kit/metrics';

const EXAMPLE = 'alertname="DiskFull", instance=~"db.*"';
/** A matcher or a bare name, and the comma or space after it. */
const MATCHER =
  /([A-Za-z_][\w.:-]*)(?:\s*(=~|!~|!=|=)\s*("(?:[^"\\]|\\.)*"|'[^']*'|[^\s,"'=~][^\s,"=]*))?(?:[\s,]+|$)/y;
/** An alternative of a simple regular expression: text, dots, and `.*` or `.+`. */
const SIMPLE_ALTERNATIVE = /^(?:\.[*+]?|\\[^\w*?]|[^\\.*+?()[\]{}^$])*$/;
const FEWEST_LETTERS = 2;

/** Alertmanager knows three escapes, and keeps any other backslash, as in `"db\.example"`. */
function valueOf(written: string): string {
  if (written.startsWith("'")) return written.slice(1, -1);
  if (!written.startsWith('"')) return written;
  return written.slice(1, -1).replace(/\\(["\\n])/g, (_, escaped: string) => (escaped === 'n' ? '\n' : escaped));
}

/** Reads `a="b", c=~"d.*"`. Braces and quotes may be left out, and a bare name at the start is an alert's name. */
export function parseMatchers(text: string): Matcher[] {
  const braced = /^([\w.:-]*)\s*\{(.*)\}$/s.exec(text.trim());
  const list = (braced ? `${braced[1]} ${braced[2]}` : text).trim();
  const matchers: Matcher[] = [];
  const pattern = new RegExp(MATCHER);
  while (pattern.lastIndex < list.length) {
    const rest = list.slice(pattern.lastIndex);
    const [, label, operator, value = ''] = pattern.exec(list) ?? [];
    if (label === undefined || (operator === undefined && matchers.length > 0))
      throw new UsageError(`The matchers cannot be read at: ${rest}\nWrite them as ${EXAMPLE}.`);
    if (operator === undefined) matchers.push({ label: 'alertname', operator: '=', value: label });
    else matchers.push({ label, operator: operator as MatchOperator, value: valueOf(value) });
  }
  return matchers;
}

/** As Alertmanager's `filter` parameter takes it. */
export function asFilter({ label, operator, value }: Matcher): string {
  return `${label}${operator}"${value.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}

/** A simple regular expression, such as `api|web-.*`, as globs. Undefined for any other. */
function globsOf(regex: string): string[] | undefined {
  const bare = regex.replace(/^\^|\$$/g, '').replace(/^\((?:\?:)?([^()]*)\)$/, '$1');
  const alternatives = bare.split('|');
  if (!alternatives.every((alternative) => SIMPLE_ALTERNATIVE.test(alternative))) return undefined;
  const wildcards: Record<string, string> = { '.*': '*', '.+': '?*', '.': '?' };
  return alternatives.map((one) => one.replace(/\\.|\.[*+]?/g, (part) => wildcards[part] ?? part.slice(1)));
}

/** Whether a matcher, by its form alone, can only match alerts with certain values. */
export function isNarrowing({ operator, value }: Matcher): boolean {
  if (operator === '=') return value !== '';
  const globs = operator === '=~' ? globsOf(value) : undefined;
  return globs?.every((glob) => glob.replace(/[*?]/g, '').length >= FEWEST_LETTERS) ?? false;
}

/** A test for labels. It takes only simple regular expressions, which cannot run for long. */
export function testOf({ label, operator, value }: Matcher): (labels: Labels) => boolean {
  const isNegated = operator.startsWith('!');
  if (!operator.endsWith('~')) return (labels) => ((labels[label] ?? '') === value) !== isNegated;
  const globs = globsOf(value);
  if (!globs) throw new UsageError('In filter, a regular expression may have only text, | and .*, as in "api|web-.*".');
  return (labels) => matchesAnyGlob(globs, labels[label] ?? '') !== isNegated;
}

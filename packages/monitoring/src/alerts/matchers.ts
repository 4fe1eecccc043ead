// Matchers on an alert's labels, as people write them for Alertmanager.
import { isJsonObject, matchesAnyGlob, UsageError, type JsonObject } from '@bowline/kit';
import { jsonOf } from '@bowline/kit/http';
import { equals, textsOf, type Labels, type Matcher, type MatchOperator } from '@bowline/kit/metrics';
import { z } from 'zod';

const LABEL = /^[A-Za-z_][\w.:-]*$/;
const EXAMPLE = 'alertname="DiskFull", instance=~"db.*"';
/** A matcher or a bare name, and the comma or space after it. */
const MATCHER =
  /([A-Za-z_][\w.:-]*)(?:\s*(=~|!~|!=|=)\s*("(?:[^"\\]|\\.)*"|'[^']*'|[^\s,"'=~][^\s,"=]*))?(?:[\s,]+|$)/y;
/** An alternative of a simple regular expression: text, dots, and `.*` or `.+`. */
const SIMPLE_ALTERNATIVE = /^(?:\.[*+]?|\\[^\w*?]|[^\\.*+?()[\]{}^$])*$/;
/** How much text a pattern must have. Two letters that may stand anywhere are in a great many names. */
const FEWEST_LETTERS = { atTheStart: 2, anywhere: 4 };
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

/** Reads the escapes with which labels are shown. Like Alertmanager, it keeps any other backslash, as in `"db\.example"`. */
function valueOf(written: string): string {
  if (written.startsWith("'")) return written.slice(1, -1);
  if (!written.startsWith('"')) return written;
  return written.slice(1, -1).replace(/\\(["\\nrt])/g, (_, escaped: string) => ESCAPES[escaped] ?? escaped);
}

/** Reads `a="b", c=~"d.*"`. Braces and quotes may be left out, and a bare name at the start is an alert's name. */
function fromText(text: string): Matcher[] {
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

/** Reads a matcher as Alertmanager's API has it. */
export function matcherOf(matcher: JsonObject): Matcher {
  const { name = '', value = '' } = textsOf(matcher);
  const isEqual = matcher.isEqual !== false;
  if (matcher.isRegex === true) return { label: name, operator: isEqual ? '=~' : '!~', value };
  return { label: name, operator: isEqual ? '=' : '!=', value };
}

const apiMatcher = z.strictObject({
  name: z.string().regex(LABEL),
  value: z.string(),
  isRegex: z.boolean().optional(),
  isEqual: z.boolean().optional(),
});
const exactLabels = z.record(z.string().regex(LABEL), z.string());

function fromJson(json: unknown): Matcher[] {
  if (typeof json === 'string') return fromText(json);
  const matcher = apiMatcher.safeParse(json).data;
  if (matcher) return [matcherOf(matcher)];
  const labels = exactLabels.safeParse(json).data;
  // With a name and a value it was meant as one matcher, and has a key that is not known.
  if (labels && !('name' in labels && 'value' in labels))
    return Object.entries(labels).map(([label, value]) => equals(label, value));
  throw new UsageError(`The matchers cannot be read at: ${JSON.stringify(json)}\nWrite them as ${EXAMPLE}.`);
}

/** Reads matchers as text, or as JSON: a map of labels, or a list of texts or of the API's matchers. */
export function parseMatchers(text: string): Matcher[] {
  const json = jsonOf({ body: Buffer.from(text) });
  if (Array.isArray(json)) return json.flatMap(fromJson);
  return isJsonObject(json) ? fromJson(json) : fromText(text);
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
export function isNarrowing({ label, operator, value }: Matcher): boolean {
  if (operator === '=') return value !== '';
  const globs = operator === '=~' ? globsOf(value) : undefined;
  // There are so few severities that a list of them can be all of them.
  if (!globs || (label === 'severity' && globs.length > 1)) return false;
  return globs.every((glob) => {
    const fewest = /^[*?]/.test(glob) ? FEWEST_LETTERS.anywhere : FEWEST_LETTERS.atTheStart;
    return glob.replace(/[*?]/g, '').length >= fewest;
  });
}

/** Whether a matcher spells out the name of each alert that it can match. */
export function namesAlerts({ label, operator, value }: Matcher): boolean {
  if (label !== 'alertname') return false;
  return operator === '=' || (operator === '=~' && globsOf(value)?.every((glob) => !glob.includes('*')) === true);
}

/** A test for labels. It takes only simple regular expressions, which cannot run for long. */
export function testOf({ label, operator, value }: Matcher): (labels: Labels) => boolean {
  const isNegated = operator.startsWith('!');
  if (!operator.endsWith('~')) return (labels) => ((labels[label] ?? '') === value) !== isNegated;
  const globs = globsOf(value);
  if (!globs) throw new UsageError('In filter, a regular expression may have only text, | and .*, as in "api|web-.*".');
  return (labels) => matchesAnyGlob(globs, labels[label] ?? '') !== isNegated;
}

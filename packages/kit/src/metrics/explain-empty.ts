// Prometheus answers a misspelt name as it does a healthy system: with nothing. This tells the two apart.
import { messageOf } from '../errors.ts';
import type { Redactor } from '../redaction/redactor.ts';
import { didYouMean } from '../text/nearest.ts';
import { listSome } from '../text/units.ts';
import type { Prometheus } from './client.ts';
import { explainExpression, hasOffset } from './explain-expression.ts';
import { formatLabels } from './labels.ts';
import { nearNames } from './names.ts';
import { formatMatcher, selector, type Matcher } from './promql.ts';
import { selectorsIn, type Selector } from './selectors.ts';
import { NAME_LABEL, type Period } from './series.ts';

export const NO_METRICS = 'The server has no metrics at all. Check its URL, and the tenant if it has tenants.';

const MOST_SELECTORS = 6;
const MOST_MATCHERS = 12;
const LOOKBACK_SECONDS = 300;
/** A selector must have one matcher that an empty label does not match. */
const ANY_NAME: Matcher = { label: NAME_LABEL, operator: '=~', value: '.+' };

interface Inquiry {
  prometheus: Prometheus;
  period: Period;
  signal: AbortSignal;
  redactor: Redactor;
}

const written = ({ name, matchers }: Selector): string =>
  selector(name, name === undefined ? [ANY_NAME, ...matchers] : matchers);

/** Asks the server's index, which is quick, and may count series from a few hours outside the period. */
async function isIndexed({ prometheus, period, signal }: Inquiry, chosen: Selector): Promise<boolean> {
  const names = await prometheus.labelValues(NAME_LABEL, { match: written(chosen), ...period }, signal);
  return names.length > 0;
}

async function countInPeriod({ prometheus, period, signal }: Inquiry, chosen: Selector): Promise<number> {
  const seconds = Math.ceil((period.end - period.start) / 1000) + LOOKBACK_SECONDS;
  const query = `count(last_over_time(${written(chosen)}[${seconds}s]))`;
  const { samples } = await prometheus.instant(query, signal, period.end);
  return samples[0]?.value ?? 0;
}

async function explainName({ prometheus, signal }: Inquiry, name: string): Promise<string> {
  let isPartial = false;
  const names = await prometheus.labelValues(NAME_LABEL, { onWarning: () => (isPartial = true) }, signal);
  if (isPartial && !names.includes(name))
    return `${name} was not found, but the server's list of names may be partial.`;
  if (names.length === 0) return NO_METRICS;
  if (names.includes(name)) return `The metric ${name} exists, but has no samples in this period.`;
  const near = nearNames(name, names);
  const advice = near.length > 0 ? `Near names: ${near.join(', ')}.` : `None of the ${names.length} names is near.`;
  return `There is no metric named ${name}. ${advice}`;
}

/** `within` has series, and has none left once `matcher` is added. */
async function explainMatcher(inquiry: Inquiry, within: Selector, matcher: Matcher): Promise<string> {
  const { prometheus, period, signal, redactor } = inquiry;
  const isEverything = within.name === undefined && within.matchers.length === 0;
  const choice = { match: isEverything ? undefined : written(within), ...period };
  const subject = isEverything ? 'The server' : selector(within.name, within.matchers);
  const cause = `${subject} has series, but ${formatMatcher(matcher)} removes them all.`;
  const labels = (await prometheus.labelNames(choice, signal)).filter((label) => label !== NAME_LABEL);
  if (matcher.label !== NAME_LABEL && !labels.includes(matcher.label)) {
    const known = `Their labels: ${listSome(labels, 20) || 'none'}.${didYouMean(matcher.label, labels)}`;
    return `${cause} None has the label ${matcher.label}. ${known}`;
  }
  const values = await prometheus.labelValues(matcher.label, choice, signal);
  const nearestFirst = [...new Set([...nearNames(matcher.value, values), ...values])];
  const shown = nearestFirst.slice(0, 8).map((value) => formatLabels({ [matcher.label]: value }, redactor));
  const more = values.length > shown.length ? ` and ${values.length - shown.length} more` : '';
  const anchored = matcher.operator === '=~' ? ' A regular expression must match the whole value.' : '';
  return `${cause} They have ${shown.join(', ')}${more}.${anchored}`;
}

async function explainSelector(inquiry: Inquiry, chosen: Selector): Promise<{ text: string; hasSeries?: true }> {
  const { name, matchers } = chosen;
  const shown = selector(name, matchers);
  if (await isIndexed(inquiry, chosen)) {
    const count = await countInPeriod(inquiry, chosen);
    if (count > 0) return { text: `${shown} has ${count} series.`, hasSeries: true };
    return { text: `${shown} exists, but has no samples in this period.` };
  }
  if (name !== undefined && !(await isIndexed(inquiry, { name, matchers: [] })))
    return { text: await explainName(inquiry, name) };

  for (const [index, matcher] of matchers.slice(0, MOST_MATCHERS).entries()) {
    if (await isIndexed(inquiry, { name, matchers: matchers.slice(0, index + 1) })) continue;
    return { text: await explainMatcher(inquiry, { name, matchers: matchers.slice(0, index) }, matcher) };
  }
  return { text: `${shown} matches no series.` };
}

/** Says why a query gave no series: a wrong name, a matcher that removed everything, or the rest of the expression. */
export async function explainEmpty(promql: string, inquiry: Inquiry): Promise<string> {
  const all = [...new Map(selectorsIn(promql).map((one) => [written(one), one])).values()];
  const checked = all.slice(0, MOST_SELECTORS);
  try {
    const answers = await Promise.all(checked.map((one) => explainSelector(inquiry, one)));
    const lines = [...new Set(answers.map(({ text }) => text))];
    if (all.length > checked.length) lines.push(`${all.length - checked.length} more selectors were not checked.`);
    else if (hasOffset(promql)) lines.push('That is for this period. The time that offset or @ names was not checked.');
    else if (answers.every(({ hasSeries }) => hasSeries))
      lines.push(await explainExpression(inquiry.prometheus, promql, inquiry.period, inquiry.signal));
    return lines.join('\n');
  } catch (error) {
    inquiry.signal.throwIfAborted();
    return `Why it is empty could not be checked: ${messageOf(error)}`;
  }
}

import {
  byteLength,
  type CallContext,
  didYouMean,
  listSome,
  matcherFor,
  matchesBesideMarks,
  plural,
  type Redactor,
} from '@bowline/kit';
import { alertSummary, textsOf } from '@bowline/kit/metrics';
import { formatGroups, formatNames, inOneLine } from './format.ts';
import { gatherAlerts, type AlertSources, type ListedAlert } from './gather.ts';
import { parseMatchers, testOf } from './matchers.ts';

const COUNTED_APART = [
  ['silenced', 'Silenced'],
  ['inhibited', 'Inhibited by other alerts'],
  ['muted', 'Muted at this time of day'],
  ['pending', 'Pending, not firing yet'],
] as const;

/** A filter is matchers if it has an operator or is JSON, and otherwise a text. */
const isMatchers = (filter: string): boolean => /=|!~|^\s*[[{]\s*["{]/.test(filter);

/** The filter sees only masked values, so it cannot guess one. */
function testFor(filter: string, redactor: Redactor): (alert: ListedAlert) => boolean {
  const maskedLabels = ({ labels }: ListedAlert) => textsOf(redactor.redactData(labels));
  if (isMatchers(filter)) {
    const tests = parseMatchers(filter).map(testOf);
    return (alert) => {
      const labels = maskedLabels(alert);
      return tests.every((test) => test(labels));
    };
  }
  const matches = matcherFor(filter);
  return (alert) => {
    const texts = [...Object.values(maskedLabels(alert)), redactor.redact(alertSummary(alert) ?? '')];
    return texts.some((text) => matchesBesideMarks(text, matches));
  };
}

/** A misspelt label keeps nothing, as if all were well. */
function noteOnLabels(filter: string, alerts: readonly ListedAlert[], redactor: Redactor): string[] {
  if (!isMatchers(filter) || alerts.length === 0) return [];
  const known = [...new Set(alerts.flatMap(({ labels }) => Object.keys(labels)))].sort();
  const unknown = parseMatchers(filter).find(({ label }) => !known.includes(label));
  if (!unknown) return [];
  const advice = `Their labels: ${listSome(known, 20)}.${didYouMean(unknown.label, known)}`;
  return [inOneLine(`No alert has the label ${unknown.label}. ${advice}`, 600, redactor)];
}

/** The answer of `alerts_list`. */
export async function listAlerts(
  sources: AlertSources,
  filter: string | undefined,
  context: CallContext,
): Promise<string> {
  const { redactor, maxBytes } = context;
  const test = filter === undefined ? undefined : testFor(filter, redactor);
  const { alerts, notes, isWhole } = await gatherAlerts(sources, context);
  const chosen = test ? alerts.filter(test) : alerts;
  const firing = chosen.filter(({ state }) => state === 'firing');

  const total = alerts.filter(({ state }) => state === 'firing').length;
  let count = `${plural(total, 'alert')} firing`;
  if (!isWhole) count += ' as far as could be checked';
  if (test) count += `, of which the filter keeps ${firing.length}`;
  const heading = [`${count}.`];
  for (const [state, title] of COUNTED_APART) {
    const apart = chosen.filter((alert) => alert.state === state);
    if (apart.length > 0) heading.push(`${title}: ${apart.length} (${formatNames(apart, redactor)}).`);
  }
  if (filter !== undefined && chosen.length === 0) heading.push(...noteOnLabels(filter, alerts, redactor));
  const top = [...heading, ...notes].join('\n');
  if (firing.length === 0) return top;
  return [top, '', ...formatGroups(firing, { redactor, maxBytes: maxBytes - byteLength(top) })].join('\n');
}

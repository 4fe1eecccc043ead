import { byteLength, matcherFor, plural, REDACTED, type CallContext, type Redactor } from '@bowline/kit';
import { alertSummary, textsOf } from '@bowline/kit/metrics';
import { formatGroups, formatNames } from './format.ts';
import { gatherAlerts, type AlertSources, type ListedAlert } from './gather.ts';
import { parseMatchers, testOf } from './matchers.ts';

const COUNTED_APART = [
  ['silenced', 'Silenced'],
  ['inhibited', 'Inhibited by other alerts'],
  ['muted', 'Muted at this time of day'],
  ['pending', 'Pending, not firing yet'],
] as const;

/** A filter is matchers if it has an operator, and otherwise a text. It sees only masked values, so it cannot guess one. */
function testFor(filter: string, redactor: Redactor): (alert: ListedAlert) => boolean {
  const maskedLabels = ({ labels }: ListedAlert) => textsOf(redactor.redactData(labels));
  if (/=|!~/.test(filter)) {
    const tests = parseMatchers(filter).map(testOf);
    return (alert) => {
      const labels = maskedLabels(alert);
      return tests.every((test) => test(labels));
    };
  }
  const matches = matcherFor(filter);
  return (alert) => {
    const texts = [...Object.values(maskedLabels(alert)), redactor.redact(alertSummary(alert) ?? '')];
    return texts.some((text) => text.split(REDACTED).some(matches));
  };
}

/** The answer of `alerts_list`. */
export async function listAlerts(
  sources: AlertSources,
  filter: string | undefined,
  context: CallContext,
): Promise<string> {
  const { redactor, maxBytes } = context;
  const test = filter === undefined ? undefined : testFor(filter, redactor);
  const { alerts, notes } = await gatherAlerts(sources, context);
  const chosen = test ? alerts.filter(test) : alerts;
  const firing = chosen.filter(({ state }) => state === 'firing');

  const total = alerts.filter(({ state }) => state === 'firing').length;
  let count = `${plural(total, 'alert')} firing`;
  if (test) count += `, of which the filter keeps ${firing.length}`;
  const heading = [`${count}.`];
  for (const [state, title] of COUNTED_APART) {
    const apart = chosen.filter((alert) => alert.state === state);
    if (apart.length > 0) heading.push(`${title}: ${apart.length} (${formatNames(apart, redactor)}).`);
  }
  const top = [...heading, ...notes].join('\n');
  if (firing.length === 0) return top;
  return [top, '', ...formatGroups(firing, { redactor, maxBytes: maxBytes - byteLength(top) })].join('\n');
}

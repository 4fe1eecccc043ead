// The words that the questions about a silence share.
import { plural, type Redactor } from '@bowline/kit';
import { alertName, formatLabels, formatMatcher, groupAlerts, labelsBesides, type Matcher } from '@bowline/kit/metrics';
import type { ManagedAlert } from '../alerts/alertmanager.ts';
import { formatNames, inOneLine } from '../alerts/format.ts';

const MOST_LISTED = 40;

export const formatMatchers = (matchers: readonly Matcher[]): string => matchers.map(formatMatcher).join(', ');

/** The alerts that a silence matches, worst first, one line each. */
export function formatMatched(alerts: readonly ManagedAlert[], redactor: Redactor): string[] {
  if (alerts.length === 0) return ['It matches no alert now.'];
  const ordered = groupAlerts(alerts).flatMap((group) => group.alerts);
  const lines = ordered.slice(0, MOST_LISTED).map((alert) => {
    const labels = formatLabels(labelsBesides(alert.labels, { alertname: '' }), redactor);
    const state = alert.state === 'firing' ? '' : ` (${alert.state})`;
    return `  ${inOneLine(alertName(alert), 120, redactor)} ${labels}`.trimEnd() + state;
  });
  const rest = ordered.slice(MOST_LISTED);
  if (rest.length > 0) lines.push(`  and ${rest.length} more: ${formatNames(rest, redactor)}`);
  return [`It matches ${plural(alerts.length, 'alert')} now:`, ...lines];
}

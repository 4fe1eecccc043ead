// Alerts as text: every group in brief if there is room, and the worst in full.
import { byteLength, formatDuration, formatTime, listSome, oneLine, plural, shorten, visible } from '@bowline/kit';
import type { Redactor, ResultContext } from '@bowline/kit';
import {
  alertRunbook,
  alertSummary,
  commonLabels,
  formatLabels,
  formatValue,
  groupAlerts,
  labelsBesides,
  type AlertGroup,
} from '@bowline/kit/metrics';
import type { ListedAlert } from './gather.ts';

const FOOTER_BYTES = 120;
const LONGEST_LABELS_BYTES = 400;
const FEW_ALERTS = 3;
const MOST_ALERTS = 25;
const IN_THE_TITLE = { alertname: '', severity: '' };

type Group = AlertGroup<ListedAlert>;

/** Somebody else's text on one line: masked, and then cut. */
export function inOneLine(text: string, maxBytes: number, redactor: Redactor): string {
  return shorten(visible(oneLine(redactor.redact(text))), maxBytes);
}

const ageOf = (time: number): string => formatDuration(Math.max(Date.now() - time, 0));

function titleOf({ name, severity, alerts, activeAt }: Group, redactor: Redactor): string {
  const level = severity === undefined ? '' : `[${inOneLine(severity, 30, redactor)}] `;
  const count = alerts.length > 1 ? ` ×${alerts.length}` : '';
  const since = activeAt === undefined ? '' : `, since ${formatTime(activeAt)} (${ageOf(activeAt)})`;
  return `${level}${inOneLine(name, 120, redactor)}${count}${since}`;
}

function formatGroup(group: Group, mostAlerts: number, redactor: Redactor): string {
  const { alerts } = group;
  const lines: string[] = [];
  const add = (name: string, textOf: (alert: ListedAlert) => string | undefined, maxBytes: number): void => {
    const texts = [...new Set(alerts.flatMap((alert) => textOf(alert) ?? []))];
    const others = texts.length > 1 ? ` (the first of ${texts.length})` : '';
    if (texts[0] !== undefined) lines.push(`${name}${others}: ${inOneLine(texts[0], maxBytes, redactor)}`);
  };
  add('summary', alertSummary, 300);
  add('description', ({ annotations }) => (annotations.summary ? annotations.description : undefined), 300);
  add('expression', ({ expression }) => expression, 700);
  add('runbook', alertRunbook, 300);

  const common = commonLabels(alerts.map(({ labels }) => labels));
  const shared = formatLabels(labelsBesides(common, IN_THE_TITLE), redactor, LONGEST_LABELS_BYTES);
  if (shared) lines.push(`labels: ${shared}`);
  for (const { labels, value, activeAt } of alerts.slice(0, mostAlerts)) {
    const own = formatLabels(labelsBesides(labels, common), redactor, LONGEST_LABELS_BYTES);
    const facts = value === undefined ? [] : [`value ${formatValue(value)}`];
    if (own && activeAt !== undefined) facts.push(`for ${ageOf(activeAt)}`);
    if (own || facts.length > 0) lines.push(own ? `- ${[own, ...facts].join(', ')}` : facts.join(', '));
  }
  if (alerts.length > mostAlerts) lines.push(`- and ${alerts.length - mostAlerts} more`);
  return [titleOf(group, redactor), ...lines].join('\n  ');
}

/** The alerts by name, worst first. As many groups as fit are named, and the room that is left goes to details. */
export function formatGroups(alerts: readonly ListedAlert[], { maxBytes, redactor }: ResultContext): string[] {
  const groups = groupAlerts(alerts);
  const shown = new Map<Group, string>();
  let room = maxBytes - FOOTER_BYTES;
  const show = (group: Group, text: string, keptFree = 0): boolean => {
    const growth = byteLength(text) - byteLength(shown.get(group) ?? '') + 1;
    if (growth > room - keptFree) return false;
    room -= growth;
    shown.set(group, text);
    return true;
  };
  for (const group of groups) if (!show(group, titleOf(group, redactor), maxBytes / 2)) break;
  const detailed: Group[] = [];
  for (const group of shown.keys()) {
    if (!show(group, formatGroup(group, FEW_ALERTS, redactor))) break;
    detailed.push(group);
  }
  for (const group of detailed) show(group, formatGroup(group, MOST_ALERTS, redactor));

  const lines = [...shown.values()];
  const unnamed = groups.length > shown.size ? `, or for ${plural(groups.length - shown.size, 'more group')}` : '';
  if (detailed.length < groups.length) lines.push(`[No room for all details${unnamed}. Narrow with filter.]`);
  return lines;
}

/** As "DiskFull ×3, Watchdog". */
export function formatNames(alerts: readonly ListedAlert[], redactor: Redactor): string {
  const counted = groupAlerts(alerts).map(({ name, alerts: { length } }) => (length > 1 ? `${name} ×${length}` : name));
  return inOneLine(listSome(counted, 6), 400, redactor);
}

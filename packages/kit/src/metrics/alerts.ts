// What an alert's labels and annotations mean by convention, whether Prometheus or Alertmanager gave it.
import type { Labels } from './series.ts';

/** Its labels and annotations are anyone's text, and are not masked yet. */
export interface Alert {
  labels: Labels;
  annotations: Labels;
  /** When it began, in milliseconds. */
  activeAt: number | undefined;
}

/** The alerts that share a name and a severity, oldest first. */
export interface AlertGroup<One extends Alert = Alert> {
  name: string;
  severity: string | undefined;
  alerts: One[];
  /** When the oldest began. */
  activeAt: number | undefined;
}

/** Worst first. Any other severity, or none, ranks with a warning. */
const SEVERITIES = [
  /^(?:critical|crit|page|emergency|fatal|disaster|p[01]|sev[01])$/i,
  /^(?:error|high|major|p2|sev2)$/i,
  /^(?:warning|warn|medium|p3|sev3)$/i,
  /^(?:minor|low|ticket|p4|sev4)$/i,
  /^(?:info|informational|notice|p5|sev5)$/i,
  /^none$/i,
];
const RANK_OF_WARNING = 2;

export const alertName = ({ labels }: Alert): string => labels.alertname ?? '(unnamed)';

/** 0 is the worst. */
export function severityRank(severity: string | undefined): number {
  const rank = SEVERITIES.findIndex((pattern) => pattern.test(severity ?? ''));
  return rank < 0 ? RANK_OF_WARNING : rank;
}

/** What the alert says of itself. */
export function alertSummary({ annotations }: Alert): string | undefined {
  return annotations.summary || annotations.description || annotations.message || undefined;
}

export function alertRunbook({ annotations, labels }: Alert): string | undefined {
  return annotations.runbook_url || annotations.runbook || labels.runbook_url || labels.runbook || undefined;
}

/** Groups alerts by name and severity. The worst come first, and among equals the one that began last. */
export function groupAlerts<One extends Alert>(alerts: readonly One[]): AlertGroup<One>[] {
  const groups = new Map<string, AlertGroup<One>>();
  for (const alert of alerts.toSorted((a, b) => (a.activeAt ?? 0) - (b.activeAt ?? 0))) {
    const name = alertName(alert);
    const { severity } = alert.labels;
    const key = JSON.stringify([name, severity]);
    const group = groups.get(key) ?? { name, severity, alerts: [], activeAt: alert.activeAt };
    group.alerts.push(alert);
    groups.set(key, group);
  }
  return [...groups.values()].sort(
    (a, b) => severityRank(a.severity) - severityRank(b.severity) || (b.activeAt ?? 0) - (a.activeAt ?? 0),
  );
}

// Joins what Alertmanager knows of alerts (whether they are silenced) to what Prometheus knows (their rules and values).
import { listSome, messageOf, plural, shorten, type CallContext } from '@bowline/kit';
import { alertName, formatWarnings, type Alert, type AlertingRule, type Prometheus } from '@bowline/kit/metrics';
import type { Alertmanager, ManagedAlert } from './alertmanager.ts';

export interface ListedAlert extends Alert {
  state: ManagedAlert['state'] | 'pending';
  expression: string | undefined;
  value?: number | undefined;
}

export interface AlertSources {
  alertmanager: Alertmanager | undefined;
  prometheus: Prometheus | undefined;
}

export interface Gathered {
  alerts: ListedAlert[];
  /** What could not be checked, and what keeps alerts from firing or arriving. */
  notes: string[];
  /** False if alerts may be firing that no backend could tell of. */
  isWhole: boolean;
}

function alertsOfRules(rules: readonly AlertingRule[]): ListedAlert[] {
  return rules.flatMap(({ alerts, expression }) => alerts.map((alert) => ({ ...alert, expression })));
}

/** Finds the alert in Prometheus that became one in Alertmanager, which may have gained external labels on its way. */
function twinFinder(evaluated: readonly ListedAlert[]): (alert: Alert) => ListedAlert | undefined {
  const keyOf = (names: string[], { labels }: Alert): string =>
    JSON.stringify(names.map((name) => [name, labels[name]]));
  const byKey = new Map<string, ListedAlert>();
  const namesByAlertName = new Map<string, Map<string, string[]>>();
  for (const alert of evaluated) {
    const names = Object.keys(alert.labels).sort();
    byKey.set(keyOf(names, alert), alert);
    const known = namesByAlertName.get(alertName(alert)) ?? new Map<string, string[]>();
    namesByAlertName.set(alertName(alert), known.set(names.join(), names));
  }
  return (alert) => {
    const choices = [...(namesByAlertName.get(alertName(alert))?.values() ?? [])];
    const longestFirst = choices.sort((a, b) => b.length - a.length);
    return longestFirst.map((names) => byKey.get(keyOf(names, alert))).find((twin) => twin !== undefined);
  };
}

function join(managed: readonly ManagedAlert[], evaluated: readonly ListedAlert[]): Omit<Gathered, 'isWhole'> {
  const firing = evaluated.filter(({ state }) => state === 'firing');
  const twins = managed.map(twinFinder(firing));
  const claims = new Map<ListedAlert | undefined, number>();
  for (const twin of twins) claims.set(twin, (claims.get(twin) ?? 0) + 1);

  const alerts = managed.map((alert, index): ListedAlert => {
    const twin = twins[index];
    // Alerts of several clusters may differ only in external labels, and nothing tells which is this Prometheus's.
    if (!twin || claims.get(twin) !== 1) return { ...alert, expression: alert.expression ?? twin?.expression };
    return { ...alert, expression: twin.expression, value: twin.value };
  });
  // Relabelling can change labels, so an alert with no twin may be any other of its name.
  const maybeRelabelled = new Set(managed.filter((_, index) => !twins[index]).map(alertName));
  const missing = firing.filter((alert) => !claims.has(alert) && !maybeRelabelled.has(alertName(alert)));
  const names = listSome([...new Set(missing.map(alertName))], 5);
  const notes = missing.length > 0 ? [`Firing in Prometheus, but not in this Alertmanager: ${names}.`] : [];
  return { alerts: [...alerts, ...missing, ...evaluated.filter(({ state }) => state === 'pending')], notes };
}

function noteOnRules(rules: readonly AlertingRule[], { redactor }: CallContext): string[] {
  if (rules.length === 0) return ['Prometheus has no alerting rules.'];
  const broken = rules.filter(({ error }) => error !== undefined);
  const [first] = broken;
  if (!first) return [];
  const names = listSome([...new Set(broken.map(({ name }) => name))], 5);
  const reason = shorten(redactor.redact(first.error ?? ''), 200);
  return [
    `${plural(broken.length, 'rule')} cannot be evaluated, and so cannot fire: ${names}. ${first.name}: ${reason}`,
  ];
}

/** Asks both. One of them is enough, and a note then says what is missing. */
export async function gatherAlerts(
  { alertmanager, prometheus }: AlertSources,
  context: CallContext,
): Promise<Gathered> {
  const { signal, redactor } = context;
  const failures: string[] = [];
  const noting = (missing: string) => (error: unknown) => {
    if (!alertmanager || !prometheus) throw error;
    failures.push(`${missing}: ${messageOf(error)}`);
    return undefined;
  };
  const [managed, ruled] = await Promise.all([
    alertmanager?.alerts([], signal).catch(noting('Alertmanager could not be read, so silences were not checked')),
    prometheus?.alertingRules(signal).catch(noting('Prometheus could not be read, so there are no current values')),
  ]);
  if (!managed && !ruled) throw new Error(failures.join('\n'));

  const evaluated = alertsOfRules(ruled?.rules ?? []);
  const { alerts, notes } = managed ? join(managed, evaluated) : { alerts: evaluated, notes: [] };
  if (!alertmanager) notes.push('No Alertmanager is configured, so silences were not checked.');
  if (ruled) notes.push(...formatWarnings(ruled.warnings, redactor), ...noteOnRules(ruled.rules, context));
  const hasAllRules = ruled !== undefined && ruled.rules.length > 0 && ruled.warnings.length === 0;
  const isWhole = failures.length === 0 && (managed !== undefined || hasAllRules);
  return { alerts, notes: [...failures, ...notes], isWhole };
}

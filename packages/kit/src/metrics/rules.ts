// Prometheus's alerts and alerting rules, as its API and those of Thanos, Mimir and vmalert give them.
import { objectsIn } from '../json.ts';
import type { Alert } from './alerts.ts';
import { textsOf } from './result-reader.ts';
import { parseValue, type Labels } from './series.ts';

/** Its `activeAt` is when its expression began to hold. */
export interface PrometheusAlert extends Alert {
  /** A pending alert's expression holds, but not yet for as long as its rule asks. */
  state: 'firing' | 'pending';
  /** Of its expression, at the last evaluation. */
  value: number | undefined;
}

export interface AlertingRule {
  name: string;
  expression: string;
  /** How long the expression must hold before an alert fires. */
  forSeconds: number;
  labels: Labels;
  /** As written in the rule, with templates not filled in. */
  annotations: Labels;
  /** Why its last evaluation failed. Such a rule cannot fire. */
  error: string | undefined;
  alerts: PrometheusAlert[];
}

/** Reads a list of alerts, and leaves out the inactive ones. */
export function alertsOf(list: unknown): PrometheusAlert[] {
  return objectsIn(list).flatMap((alert) => {
    const { state, activeAt, value } = textsOf(alert);
    if (state !== 'firing' && state !== 'pending') return [];
    return {
      labels: textsOf(alert.labels),
      annotations: textsOf(alert.annotations),
      state,
      activeAt: Date.parse(activeAt ?? '') || undefined,
      value: value ? parseValue(value) : undefined,
    };
  });
}

/** Reads a list of rule groups, and leaves out the recording rules. */
export function alertingRulesOf(groups: unknown): AlertingRule[] {
  const rules = objectsIn(groups).flatMap((group) => objectsIn(group.rules));
  return rules
    .filter((rule) => rule.type === 'alerting')
    .map((rule) => {
      const { name = '', query = '', lastError } = textsOf(rule);
      return {
        name,
        expression: query,
        forSeconds: Number(rule.duration) || 0,
        labels: textsOf(rule.labels),
        annotations: textsOf(rule.annotations),
        error: lastError || undefined,
        alerts: alertsOf(rule.alerts),
      };
    });
}

// Which object an alert is about, by the labels of kube-state-metrics, the kubelet and the usual scrape configs, and
// which findings can explain it.
import { UNEXPLAINED_ALERT, type Severity } from '../tools/diagnosis.ts';
import { severityRank } from './alerts.ts';
import type { Labels } from './series.ts';

/** The most telling first: `pod`, `service` and `job` often name only the exporter that was scraped. */
const OBJECT_LABELS = [
  ['deployment', 'Deployment'],
  ['statefulset', 'StatefulSet'],
  ['daemonset', 'DaemonSet'],
  ['job_name', 'Job'],
  ['cronjob', 'CronJob'],
  ['persistentvolumeclaim', 'PersistentVolumeClaim'],
  ['horizontalpodautoscaler', 'HorizontalPodAutoscaler'],
  ['poddisruptionbudget', 'PodDisruptionBudget'],
  ['resourcequota', 'ResourceQuota'],
  ['ingress', 'Ingress'],
  ['pod', 'Pod'],
  ['service', 'Service'],
  ['app', 'Deployment'],
  ['job', 'Service'],
] as const;

export interface NamedObject {
  kind: (typeof OBJECT_LABELS)[number][1];
  name: string;
  /** The label that names it. */
  label: string;
  /** Whether that label is the scraped target's, and so says less about what is wrong. */
  isOfTarget: boolean;
}

/** Those that Prometheus adds to every series of a target. */
const TARGET_LABELS = ['pod', 'service', 'app', 'job'];

/** Prometheus renames a label to `exported_…` where the scraped target has one of the same name. */
const valueOf = (labels: Labels, name: string): string | undefined =>
  labels[`exported_${name}`] ?? labels[name] ?? labels[`kubernetes_${name}`];

export const alertNamespaceOf = (labels: Labels): string | undefined => valueOf(labels, 'namespace');

/** Such an alert has the namespace of the exporter, if it has any. */
export function isAboutNode({ alertname = '', job = '', service = '', node, instance }: Labels): boolean {
  if (/^Kube(?:Node|let)/.test(alertname)) return true;
  if (/node[-_]exporter/.test(`${job} ${service}`)) return (node ?? instance) !== undefined;
  return node !== undefined && /^Node(?!JS|Js|js)/.test(alertname);
}

/** What its labels give as the name or address of a node. */
export function nodeNamedBy({ node, instance }: Labels): string | undefined {
  return node ?? instance?.replace(/:\d+$/, '').replace(/^\[(.*)\]$/, '$1');
}

/** Whether the label `pod` may name the exporter that was scraped, as kube-state-metrics, which runs elsewhere. */
export function mayNameExporter({ pod = '', exported_pod: exported, service, job }: Labels): boolean {
  return exported === undefined && [service, job].some((name) => name && pod.includes(name));
}

/** The objects of its namespace that an alert names, the likeliest first. */
export function objectsNamedBy(labels: Labels): NamedObject[] {
  const isScrapedElsewhere = labels.namespace !== undefined && labels.namespace !== alertNamespaceOf(labels);
  return OBJECT_LABELS.flatMap(([label, kind]) => {
    const isOfTarget = TARGET_LABELS.includes(label);
    const name = isOfTarget && isScrapedElsewhere ? labels[`exported_${label}`] : valueOf(labels, label);
    return name !== undefined && /^[a-z0-9][a-z0-9.-]*$/.test(name) ? [{ kind, name, label, isOfTarget }] : [];
  });
}

/** They fire by design: to show that alerting works, or to hold other alerts back. */
const ALWAYS_FIRING = /^(?:Watchdog|DeadMansSwitch|InfoInhibitor)$/i;

/** Whether an alert says nothing about a fault. */
export function firesByDesign({ alertname = '', severity }: Labels): boolean {
  return severityRank(severity) >= severityRank('none') || ALWAYS_FIRING.test(alertname);
}

/** An alert whose name says what it watches is explained only by a finding about the same thing. The first row counts. */
const TOPICS = [
  { alert: /throttl|cpu/i, rules: /^cpu-throttled$/ },
  { alert: /memory|oom(?![a-z])|oomkill|heap/i, rules: /^(?:out-of-memory|memory-|evicted|node-pressure)/ },
  {
    alert: /volume|disk|pvc|filesystem|storage/i,
    rules: /^(?:volume-filling|resize-failed|claim-unbound|node-pressure)/,
  },
  { alert: /cert/i, rules: /^certificate-/ },
  { alert: /quota/i, rules: /^quota$/ },
];
/** Any other alert is explained by something that fails, and these also by such a warning. */
const WARNINGS = [
  { alert: /latency|slow|timeout|duration/i, rules: /^cpu-throttled$/ },
  { alert: /crash|restart/i, rules: /^(?:crash|out-of-memory|probe-kills)$/ },
  { alert: /rollout|generation/i, rules: /^rollout-/ },
  { alert: /job/i, rules: /job-/ },
  { alert: /hpa|autoscal/i, rules: /^autoscaler-/ },
  { alert: /pdb|budget/i, rules: /^budget-blocks$/ },
];

/** Whether a cause that touches an alert's object is of a kind that can make this alert fire. */
export function mayExplainAlert(
  name: string,
  cause: { rule: string; severity: Severity | undefined; logsErrors: boolean },
): boolean {
  if (cause.rule === UNEXPLAINED_ALERT) return false;
  const topic = TOPICS.find(({ alert }) => alert.test(name));
  if (topic) return topic.rules.test(cause.rule);
  if (cause.severity !== 'warning' || cause.logsErrors) return true;
  return WARNINGS.some(({ alert, rules }) => alert.test(name) && rules.test(cause.rule));
}

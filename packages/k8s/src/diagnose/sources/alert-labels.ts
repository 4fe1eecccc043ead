// Which object an alert is about, by the labels of kube-state-metrics, the kubelet and the usual scrape configs.
import type { Labels } from '@bowline/kit/metrics';
import { allowsNamespace } from '../../cluster/scope.ts';
import type { Scope } from '../../config.ts';
import {
  AUTOSCALERS,
  BUDGETS,
  CLAIMS,
  CRON_JOBS,
  DAEMON_SETS,
  DEPLOYMENTS,
  INGRESSES,
  JOBS,
  PODS,
  QUOTAS,
  SERVICES,
  STATEFUL_SETS,
} from '../../objects/kinds.ts';
import type { KubeObject } from '../../objects/object.ts';
import type { Resource } from '../../objects/resource.ts';

/** The most telling first: `pod`, `service` and `job` often name only the exporter that was scraped. */
const OBJECT_LABELS: [string, Resource<KubeObject>][] = [
  ['deployment', DEPLOYMENTS],
  ['statefulset', STATEFUL_SETS],
  ['daemonset', DAEMON_SETS],
  ['job_name', JOBS],
  ['cronjob', CRON_JOBS],
  ['persistentvolumeclaim', CLAIMS],
  ['horizontalpodautoscaler', AUTOSCALERS],
  ['poddisruptionbudget', BUDGETS],
  ['resourcequota', QUOTAS],
  ['ingress', INGRESSES],
  ['pod', PODS],
  ['service', SERVICES],
  ['app', DEPLOYMENTS],
  ['job', SERVICES],
];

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

/** Whether a diagnosis of this namespace, or else of the whole cluster, may report it. */
export function isWantedAlert(labels: Labels, asked: string | undefined, scope: Scope): boolean {
  const namespace = alertNamespaceOf(labels);
  if (asked !== undefined) return namespace === asked;
  return namespace === undefined || isAboutNode(labels) || allowsNamespace(scope, namespace);
}

/** Whether the label `pod` may name the exporter that was scraped, as kube-state-metrics, which runs elsewhere. */
export function mayNameExporter({ pod = '', exported_pod: exported, service, job }: Labels): boolean {
  return exported === undefined && [service, job].some((name) => name && pod.includes(name));
}

/** The objects of its namespace that an alert names, the likeliest first. */
export function objectsNamedBy(labels: Labels): { resource: Resource<KubeObject>; name: string }[] {
  const isScrapedElsewhere = labels.namespace !== undefined && labels.namespace !== alertNamespaceOf(labels);
  return OBJECT_LABELS.flatMap(([label, resource]) => {
    const isOfTarget = isScrapedElsewhere && TARGET_LABELS.includes(label);
    const name = isOfTarget ? labels[`exported_${label}`] : valueOf(labels, label);
    return name !== undefined && /^[a-z0-9][a-z0-9.-]*$/.test(name) ? [{ resource, name }] : [];
  });
}

// Which object an alert is about, by the labels of kube-state-metrics, the kubelet and the usual scrape configs.
import type { Labels } from '@bowline/kit/metrics';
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
  ['ingress', INGRESSES],
  ['pod', PODS],
  ['service', SERVICES],
  ['app', DEPLOYMENTS],
  ['job', SERVICES],
];

/** Prometheus renames a label to `exported_…` where the scraped target has one of the same name. */
const valueOf = (labels: Labels, name: string): string | undefined =>
  labels[`exported_${name}`] ?? labels[name] ?? labels[`kubernetes_${name}`];

export const alertNamespaceOf = (labels: Labels): string | undefined => valueOf(labels, 'namespace');

/** The objects of its namespace that an alert names, the likeliest first. */
export function objectsNamedBy(labels: Labels): { resource: Resource<KubeObject>; name: string }[] {
  return OBJECT_LABELS.flatMap(([label, resource]) => {
    const name = valueOf(labels, label);
    return name !== undefined && /^[a-z0-9][a-z0-9.-]*$/.test(name) ? [{ resource, name }] : [];
  });
}

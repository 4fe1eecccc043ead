// What an alert's labels mean for one cluster: the resources that they name, and whether the scope allows them.
import { alertNamespaceOf, isAboutNode, objectsNamedBy, type Labels, type NamedObject } from '@bowline/kit/metrics';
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

const RESOURCES: Record<NamedObject['kind'], Resource<KubeObject>> = {
  Deployment: DEPLOYMENTS,
  StatefulSet: STATEFUL_SETS,
  DaemonSet: DAEMON_SETS,
  Job: JOBS,
  CronJob: CRON_JOBS,
  PersistentVolumeClaim: CLAIMS,
  HorizontalPodAutoscaler: AUTOSCALERS,
  PodDisruptionBudget: BUDGETS,
  ResourceQuota: QUOTAS,
  Ingress: INGRESSES,
  Pod: PODS,
  Service: SERVICES,
};

/** Whether a diagnosis of this namespace, or else of the whole cluster, may report it. */
export function isWantedAlert(labels: Labels, asked: string | undefined, scope: Scope): boolean {
  const namespace = alertNamespaceOf(labels);
  if (asked !== undefined) return namespace === asked;
  return namespace === undefined || isAboutNode(labels) || allowsNamespace(scope, namespace);
}

/** The objects of its namespace that an alert names, the likeliest first. */
export function resourcesNamedBy(labels: Labels): { resource: Resource<KubeObject>; name: string }[] {
  return objectsNamedBy(labels).map(({ kind, name }) => ({ resource: RESOURCES[kind], name }));
}

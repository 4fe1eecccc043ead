// The kinds that the code itself asks for, which need no discovery.
import type { ValidatingWebhookConfiguration } from 'kubernetes-types/admissionregistration/v1.d.ts';
import type * as apps from 'kubernetes-types/apps/v1.d.ts';
import type { HorizontalPodAutoscaler } from 'kubernetes-types/autoscaling/v2.d.ts';
import type * as batch from 'kubernetes-types/batch/v1.d.ts';
import type { Lease } from 'kubernetes-types/coordination/v1.d.ts';
import type * as core from 'kubernetes-types/core/v1.d.ts';
import type { EndpointSlice } from 'kubernetes-types/discovery/v1.d.ts';
import type * as networking from 'kubernetes-types/networking/v1.d.ts';
import type { PodDisruptionBudget } from 'kubernetes-types/policy/v1.d.ts';
import type * as rbac from 'kubernetes-types/rbac/v1.d.ts';
import type { StorageClass } from 'kubernetes-types/storage/v1.d.ts';
import { groupOf, type Condition, type KubeObject, type Stored } from './object.ts';
import type { Resource } from './resource.ts';

export type Pod = Stored<core.Pod>;
export type Node = Stored<core.Node>;
export type Secret = Stored<core.Secret>;
export type Service = Stored<core.Service>;
export type Event = Stored<core.Event>;
export type Job = Stored<batch.Job>;
export type Deployment = Stored<apps.Deployment>;
export type StatefulSet = Stored<apps.StatefulSet>;
export type DaemonSet = Stored<apps.DaemonSet>;
export type NetworkPolicy = Stored<networking.NetworkPolicy>;
/** Or a ClusterRole. */
export type Role = Stored<rbac.Role>;
/** Or a ClusterRoleBinding. */
export type Binding = Stored<rbac.RoleBinding>;

export interface GatewayReference {
  group?: string;
  kind?: string;
  name: string;
  namespace?: string;
  port?: number;
}

export type Claim = Stored<core.PersistentVolumeClaim>;
export type Ingress = Stored<networking.Ingress>;
export type Budget = Stored<PodDisruptionBudget>;
export type Webhooks = Stored<ValidatingWebhookConfiguration>;
export type ApiService = Stored<{ spec?: { service?: { name: string; namespace: string } } }>;
export type Gateway = Stored<{ spec?: { listeners?: { tls?: { certificateRefs?: GatewayReference[] } }[] } }>;
export type HttpRoute = Stored<{
  spec?: { rules?: { backendRefs?: (GatewayReference & { weight?: number })[] }[] };
  status?: { parents?: { parentRef?: GatewayReference; conditions?: Condition[] }[] };
}>;

export function builtin<Type = KubeObject>(
  apiVersion: string,
  kind: string,
  plural: string,
  namespaced = true,
): Resource<Type> {
  return { group: groupOf(apiVersion), version: apiVersion.replace(/.*\//, ''), kind, plural, namespaced };
}

export const PODS = builtin<Pod>('v1', 'Pod', 'pods');
export const NODES = builtin<Node>('v1', 'Node', 'nodes', false);
export const NAMESPACES = builtin('v1', 'Namespace', 'namespaces', false);
export const SECRETS = builtin<Secret>('v1', 'Secret', 'secrets');
export const SERVICES = builtin<Service>('v1', 'Service', 'services');
export const EVENTS = builtin<Event>('v1', 'Event', 'events');
export const CLAIMS = builtin<Stored<core.PersistentVolumeClaim>>(
  'v1',
  'PersistentVolumeClaim',
  'persistentvolumeclaims',
);
export const VOLUMES = builtin<Stored<core.PersistentVolume>>('v1', 'PersistentVolume', 'persistentvolumes', false);
export const DEPLOYMENTS = builtin<Deployment>('apps/v1', 'Deployment', 'deployments');
export const STATEFUL_SETS = builtin<StatefulSet>('apps/v1', 'StatefulSet', 'statefulsets');
export const DAEMON_SETS = builtin<DaemonSet>('apps/v1', 'DaemonSet', 'daemonsets');
export const REPLICA_SETS = builtin<Stored<apps.ReplicaSet>>('apps/v1', 'ReplicaSet', 'replicasets');
export const REPLICATION_CONTROLLERS = builtin<Stored<core.ReplicationController>>(
  'v1',
  'ReplicationController',
  'replicationcontrollers',
);
export const CONTROLLER_REVISIONS = builtin<Stored<apps.ControllerRevision>>(
  'apps/v1',
  'ControllerRevision',
  'controllerrevisions',
);
export const JOBS = builtin<Job>('batch/v1', 'Job', 'jobs');
export const CRON_JOBS = builtin<Stored<batch.CronJob>>('batch/v1', 'CronJob', 'cronjobs');
export const ENDPOINT_SLICES = builtin<Stored<EndpointSlice>>('discovery.k8s.io/v1', 'EndpointSlice', 'endpointslices');
export const AUTOSCALERS = builtin<Stored<HorizontalPodAutoscaler>>(
  'autoscaling/v2',
  'HorizontalPodAutoscaler',
  'horizontalpodautoscalers',
);
export const LEASES = builtin<Stored<Lease>>('coordination.k8s.io/v1', 'Lease', 'leases');
export const DEFINITIONS = builtin(
  'apiextensions.k8s.io/v1',
  'CustomResourceDefinition',
  'customresourcedefinitions',
  false,
);

const ADMISSION = 'admissionregistration.k8s.io/v1';
const RBAC = 'rbac.authorization.k8s.io/v1';
const GATEWAY_API = 'gateway.networking.k8s.io/v1';

export const CONFIG_MAPS = builtin<Stored<core.ConfigMap>>('v1', 'ConfigMap', 'configmaps');
/** The ConfigMap with the API server's CA, which every namespace has and every pod mounts. */
export const ROOT_CA = 'kube-root-ca.crt';
export const SERVICE_ACCOUNTS = builtin<Stored<core.ServiceAccount>>('v1', 'ServiceAccount', 'serviceaccounts');
export const STORAGE_CLASSES = builtin<Stored<StorageClass>>(
  'storage.k8s.io/v1',
  'StorageClass',
  'storageclasses',
  false,
);
export const INGRESSES = builtin<Ingress>('networking.k8s.io/v1', 'Ingress', 'ingresses');
export const INGRESS_CLASSES = builtin<Stored<networking.IngressClass>>(
  'networking.k8s.io/v1',
  'IngressClass',
  'ingressclasses',
  false,
);
export const HTTP_ROUTES = builtin<HttpRoute>(GATEWAY_API, 'HTTPRoute', 'httproutes');
export const GATEWAYS = builtin<Gateway>(GATEWAY_API, 'Gateway', 'gateways');
export const QUOTAS = builtin<Stored<core.ResourceQuota>>('v1', 'ResourceQuota', 'resourcequotas');
export const BUDGETS = builtin<Budget>('policy/v1', 'PodDisruptionBudget', 'poddisruptionbudgets');
export const API_SERVICES = builtin<ApiService>('apiregistration.k8s.io/v1', 'APIService', 'apiservices', false);
export const WEBHOOKS = ['Validating', 'Mutating'].map((type) =>
  builtin<Webhooks>(ADMISSION, `${type}WebhookConfiguration`, `${type.toLowerCase()}webhookconfigurations`, false),
);
export const NETWORK_POLICIES = builtin<NetworkPolicy>('networking.k8s.io/v1', 'NetworkPolicy', 'networkpolicies');
export const ROLES = builtin<Role>(RBAC, 'Role', 'roles');
export const CLUSTER_ROLES = builtin<Role>(RBAC, 'ClusterRole', 'clusterroles', false);
export const ROLE_BINDINGS = builtin<Binding>(RBAC, 'RoleBinding', 'rolebindings');
export const CLUSTER_ROLE_BINDINGS = builtin<Binding>(RBAC, 'ClusterRoleBinding', 'clusterrolebindings', false);

/** By group too: a Knative Service is no Service. */
export function isA<Type>(resource: Resource<Type>, object: KubeObject): object is KubeObject & Type {
  return object.kind === resource.kind && groupOf(object.apiVersion) === resource.group;
}

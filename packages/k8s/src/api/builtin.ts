// The kinds that the code itself asks for, which need no discovery.
import type * as apps from 'kubernetes-types/apps/v1.d.ts';
import type { HorizontalPodAutoscaler } from 'kubernetes-types/autoscaling/v2.d.ts';
import type * as batch from 'kubernetes-types/batch/v1.d.ts';
import type * as core from 'kubernetes-types/core/v1.d.ts';
import type { EndpointSlice } from 'kubernetes-types/discovery/v1.d.ts';
import { groupOf, type KubeObject, type Stored } from '../objects/object.ts';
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
export const DEFINITIONS = builtin(
  'apiextensions.k8s.io/v1',
  'CustomResourceDefinition',
  'customresourcedefinitions',
  false,
);

/** By group too: a Knative Service is no Service. */
export function isA<Type>(resource: Resource<Type>, object: KubeObject): object is KubeObject & Type {
  return object.kind === resource.kind && groupOf(object.apiVersion) === resource.group;
}

import type { ServedKind } from './api/catalogue.ts';
import type { Resource } from '../objects/resource.ts';
import { hasStatus } from './api/errors.ts';
import type { Cluster, Selectors } from './cluster.ts';
import type { KubeObject } from '../objects/object.ts';

export const API_VERSION = 'argoproj.io/v1alpha1';
/** Who Argo CD's history says started our syncs. */
export const INITIATOR = 'bowline';

export interface ApplicationSource {
  repoURL?: string;
  path?: string;
  chart?: string;
  targetRevision?: string;
}

export interface TrackedResource {
  kind: string;
  namespace?: string;
  name: string;
  status?: string;
  requiresPruning?: boolean;
  hook?: boolean;
}

interface Operation {
  initiatedBy?: { username?: string };
}

export interface OperationState {
  operation?: Operation;
  phase?: string;
  message?: string;
  finishedAt?: string;
  syncResult?: { resources?: (TrackedResource & { message?: string; hookType?: string })[] };
}

/** The fields of Argo CD's Application that are read here. */
export interface Application extends KubeObject {
  operation?: Operation;
  spec?: {
    project?: string;
    source?: ApplicationSource;
    sources?: ApplicationSource[];
    destination?: { server?: string; name?: string; namespace?: string };
    syncPolicy?: { syncOptions?: string[]; retry?: { refresh?: boolean } };
  };
  status?: {
    reconciledAt?: string;
    controllerNamespace?: string;
    sync?: { status?: string; revision?: string; revisions?: string[] };
    health?: { status?: string };
    resources?: TrackedResource[];
    conditions?: { type: string; message: string }[];
    operationState?: OperationState;
  };
}

export async function applicationsOf(cluster: Cluster): Promise<Resource<Application>> {
  const isServed = async (maxAgeMs?: number): Promise<ServedKind | undefined> =>
    (await cluster.catalogue(maxAgeMs)).findExact(API_VERSION, 'Application');
  const resource = (await isServed()) ?? (await isServed(0));
  if (resource) return resource as Resource<Application>;
  throw new Error(`Argo CD is not installed in the context ${cluster.context.name}: it has no kind Application.`);
}

/** Whether it deploys to the cluster in which Argo CD itself runs. */
export function deploysInCluster({ spec }: Application): boolean {
  const { name, server } = spec?.destination ?? {};
  return server ? server === 'https://kubernetes.default.svc' : name === 'in-cluster';
}

export function destinationOf(application: Application): string {
  const { name, server, namespace } = application.spec?.destination ?? {};
  const cluster = deploysInCluster(application) ? 'in-cluster' : (name ?? server ?? 'unknown');
  return namespace ? `${cluster} ${namespace}` : cluster;
}

export function revisionsOf({ status }: Application): string[] {
  return status?.sync?.revisions ?? (status?.sync?.revision ? [status.sync.revision] : []);
}

export const errorsOf = ({ status }: Application): string[] =>
  (status?.conditions ?? [])
    .filter(({ type }) => type.endsWith('Error'))
    .map(({ type, message }) => `${type}: ${message}`);

/** The controller keeps such an operation, and runs it as soon as the window allows. */
export function isHeldBack({ status }: Application): boolean {
  const { phase, message = '' } = status?.operationState ?? {};
  return phase === 'Running' && message.includes('blocked by sync window');
}

export const hasFailed = (phase: string | undefined): boolean => phase === 'Failed' || phase === 'Error';

/** Pages are small, since an application lists every object that it tracks. */
const APPLICATIONS_A_PAGE = 100;

/**
 * Applications live in Argo CD's namespace and not with the workloads, so with none given all are searched, if that is
 * allowed.
 */
export async function searchApplications<Item>(
  cluster: Cluster,
  resource: Resource<Application>,
  { namespace, ...selectors }: Selectors & { namespace?: string | undefined },
  keep: (application: Application) => Item,
): Promise<{ items: Item[]; namespace: string | undefined }> {
  const read = async (within: string | undefined) => {
    const items: Item[] = [];
    for await (const page of cluster.pages({ resource, namespace: within }, selectors, APPLICATIONS_A_PAGE))
      items.push(...page.map(keep));
    return { items, namespace: within };
  };
  if (namespace !== undefined || cluster.config.scope.namespaces) return read(namespace ?? cluster.defaultNamespace);
  return read(undefined).catch((error: unknown) => {
    if (hasStatus(error, 403)) return read(cluster.defaultNamespace);
    throw error;
  });
}

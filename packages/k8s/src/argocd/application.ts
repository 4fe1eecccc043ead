import type { Served } from '../api/catalogue.ts';
import type { Resource } from '../api/resource.ts';
import type { Cluster } from '../clusters/cluster.ts';
import type { KubeObject } from '../objects/object.ts';

export interface Source {
  repoURL?: string;
  path?: string;
  chart?: string;
  targetRevision?: string;
}

export interface Tracked {
  kind: string;
  namespace?: string;
  name: string;
  status?: string;
  requiresPruning?: boolean;
}

/** The fields of Argo CD's Application that are read here. */
export interface Application extends KubeObject {
  operation?: unknown;
  spec?: {
    source?: Source;
    sources?: Source[];
    destination?: { server?: string; name?: string; namespace?: string };
    syncPolicy?: { syncOptions?: string[]; retry?: unknown };
  };
  status?: {
    reconciledAt?: string;
    sync?: { status?: string; revision?: string; revisions?: string[] };
    health?: { status?: string };
    resources?: Tracked[];
    conditions?: { type: string; message: string }[];
    operationState?: {
      phase?: string;
      message?: string;
      syncResult?: { resources?: (Tracked & { message?: string })[] };
    };
  };
}

export async function applicationsOf(cluster: Cluster): Promise<Resource<Application>> {
  const isServed = async (maxAgeMs?: number): Promise<Served | undefined> =>
    (await cluster.catalogue(maxAgeMs)).findExact('argoproj.io/v1alpha1', 'Application');
  const resource = (await isServed()) ?? (await isServed(0));
  if (resource) return resource as Resource<Application>;
  throw new Error(`Argo CD is not installed in the context ${cluster.context.name}: it has no kind Application.`);
}

export function destinationOf({ spec }: Application): string {
  const { name, server, namespace } = spec?.destination ?? {};
  const cluster = server === 'https://kubernetes.default.svc' ? 'in-cluster' : (name ?? server ?? 'unknown');
  return namespace ? `${cluster} ${namespace}` : cluster;
}

export function revisionsOf({ status }: Application): string[] {
  return status?.sync?.revisions ?? (status?.sync?.revision ? [status.sync.revision] : []);
}

export const errorsOf = ({ status }: Application): string[] =>
  (status?.conditions ?? [])
    .filter(({ type }) => type.endsWith('Error'))
    .map(({ type, message }) => `${type}: ${message}`);

export const hasFailed = (phase: string | undefined): boolean => phase === 'Failed' || phase === 'Error';

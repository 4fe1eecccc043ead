import { loadAll } from 'js-yaml';
import { connectRaw, type RawRequest } from './api.ts';
import type { Cluster } from './cluster.ts';

const DISCOVERY = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList';
/** Objects are left as `kubectl apply --server-side --force-conflicts --validate=false` leaves them. */
const APPLY = '?fieldManager=kubectl&force=true&fieldValidation=Ignore';

interface DiscoveredResource {
  resource: string;
  scope: string;
  shortNames?: string[];
  responseKind?: { kind: string };
}

interface Discovery {
  items: {
    metadata: { name?: string };
    versions: {
      version: string;
      resources?: DiscoveredResource[];
    }[];
  }[];
}

interface Manifest {
  apiVersion: string;
  kind: string;
  metadata: { name: string; namespace?: string };
  spec?: { storageClassName?: string };
}

interface Resource {
  /** In lower case. */
  spellings: string[];
  pathOf(name: string, namespace: string): string;
}

function resourceOf(
  root: string,
  group: string | undefined,
  version: string,
  discovered: DiscoveredResource,
): Resource {
  const { resource, scope, shortNames = [], responseKind } = discovered;
  const apiVersion = group ? `${group}/${version}` : version;
  const kind = responseKind?.kind.toLowerCase() ?? resource;
  const plural = group ? `${resource}.${group}` : resource;
  return {
    spellings: [`${apiVersion}/${kind}`, kind, plural, ...shortNames],
    pathOf(name, namespace) {
      const namespacePath = scope === 'Namespaced' ? `/namespaces/${namespace}` : '';
      return `${root}/${apiVersion}${namespacePath}/${resource}/${name}`;
    },
  };
}

async function discover(request: RawRequest, root: string): Promise<Resource[]> {
  const { items } = JSON.parse(await request(root, { accept: DISCOVERY })) as Discovery;
  const found: Resource[] = [];
  for (const { metadata, versions } of items) {
    for (const { version, resources = [] } of versions) {
      found.push(...resources.map((resource) => resourceOf(root, metadata.name, version, resource)));
    }
  }
  return found;
}

/** Applies, reads and deletes objects as the admin. It calls the API directly, because kubectl is slow to start. */
export class Objects {
  readonly #request: RawRequest;
  #resources: Resource[] = [];

  constructor(cluster: Cluster) {
    // An idle connection closes by itself, and keeps no process alive.
    this.#request = connectRaw(cluster, cluster.admin.token, () => {});
  }

  /** Applies objects, or YAML text, in order and on the server side. */
  async apply(objects: object | object[] | string, namespace = 'default'): Promise<void> {
    const manifests = (typeof objects === 'string' ? loadAll(objects).filter(Boolean) : [objects].flat()) as Manifest[];
    for (const body of manifests) {
      const { apiVersion, kind, metadata, spec } = body;
      if (kind === 'PersistentVolume' && !spec?.storageClassName) {
        throw new Error(`Give ${metadata.name} a storage class of its own, or another test's claim may take it.`);
      }
      const path = await this.#pathOf(`${apiVersion}/${kind}`, metadata.name, metadata.namespace ?? namespace);
      await this.#request(path + APPLY, { method: 'PATCH', body, type: 'application/apply-patch+yaml' });
    }
  }

  /** An object as the API server has it, or undefined. */
  async live(kind: string, name: string, namespace = 'default'): Promise<unknown> {
    const text = await this.#request(await this.#pathOf(kind, name, namespace), { allowedStatus: 404 });
    const object = JSON.parse(text) as { kind: string };
    return object.kind === 'Status' ? undefined : object;
  }

  /** Asks for the deletion, and does not wait for it. */
  async remove(kind: string, name: string, namespace = 'default'): Promise<void> {
    await this.#request(await this.#pathOf(kind, name, namespace), { method: 'DELETE', allowedStatus: 404 });
  }

  async #pathOf(kind: string, name: string, namespace: string): Promise<string> {
    const find = () => this.#resources.find(({ spellings }) => spellings.includes(kind.toLowerCase()));
    if (!find()) {
      const byRoot = await Promise.all([discover(this.#request, '/api'), discover(this.#request, '/apis')]);
      this.#resources = byRoot.flat();
    }
    const resource = find();
    if (!resource) throw new Error(`The lab's cluster has no kind "${kind}".`);
    return resource.pathOf(encodeURIComponent(name), namespace);
  }
}

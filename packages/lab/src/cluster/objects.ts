import { loadAll } from 'js-yaml';
import { connectRaw, type RawRequest } from './api.ts';
import type { Cluster } from './cluster.ts';

const DISCOVERY = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList';
/** Objects are left as `kubectl apply --server-side --force-conflicts --validate=false` leaves them. */
const APPLY = '?fieldManager=kubectl&force=true&fieldValidation=Ignore';

interface Discovery {
  items: {
    metadata: { name?: string };
    versions: {
      version: string;
      resources?: { resource: string; scope: string; shortNames?: string[]; responseKind?: { kind: string } }[];
    }[];
  }[];
}

interface Manifest {
  apiVersion: string;
  kind: string;
  metadata: { name: string; namespace?: string };
}

interface Resource {
  /** In lower case. */
  spellings: string[];
  pathOf(name: string, namespace: string): string;
}

async function discover(request: RawRequest, root: string): Promise<Resource[]> {
  const { items } = JSON.parse(await request(root, { accept: DISCOVERY })) as Discovery;
  return items.flatMap(({ metadata: { name: group }, versions }) =>
    versions.flatMap(({ version, resources = [] }) =>
      resources.map(({ resource, scope, shortNames = [], responseKind }): Resource => {
        const apiVersion = group ? `${group}/${version}` : version;
        const kind = responseKind?.kind.toLowerCase() ?? resource;
        const within = (namespace: string) => (scope === 'Namespaced' ? `/namespaces/${namespace}` : '');
        return {
          spellings: [`${apiVersion}/${kind}`, kind, group ? `${resource}.${group}` : resource, ...shortNames],
          pathOf: (name, namespace) => `${root}/${apiVersion}${within(namespace)}/${resource}/${name}`,
        };
      }),
    ),
  );
}

/** What tests do most, as the admin. It is done without kubectl, whose start costs far more than the request. */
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
      const { apiVersion, kind, metadata } = body;
      const path = await this.#pathOf(`${apiVersion}/${kind}`, metadata.name, metadata.namespace ?? namespace);
      await this.#request(path + APPLY, { method: 'PATCH', body, type: 'application/apply-patch+yaml' });
    }
  }

  /** An object as the API server has it, or undefined. */
  async live(kind: string, name: string, namespace = 'default'): Promise<unknown> {
    const text = await this.#request(await this.#pathOf(kind, name, namespace), { tolerates: 404 });
    const object = JSON.parse(text) as { kind: string };
    return object.kind === 'Status' ? undefined : object;
  }

  /** Asks for the deletion, and does not wait for it. */
  async remove(kind: string, name: string, namespace = 'default'): Promise<void> {
    await this.#request(await this.#pathOf(kind, name, namespace), { method: 'DELETE', tolerates: 404 });
  }

  async #pathOf(kind: string, name: string, namespace: string): Promise<string> {
    const find = () => this.#resources.find(({ spellings }) => spellings.includes(kind.toLowerCase()));
    if (!find())
      this.#resources = (await Promise.all(['/api', '/apis'].map((root) => discover(this.#request, root)))).flat();
    const resource = find();
    if (!resource) throw new Error(`The lab's cluster has no kind "${kind}".`);
    return resource.pathOf(encodeURIComponent(name), namespace);
  }
}

import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Cluster } from '../cluster/cluster.ts';
import { Objects } from '../cluster/objects.ts';
import { scriptPath } from '../paths.ts';
import { tempFolder } from '../process/cleanup.ts';
import { eventually } from '../process/eventually.ts';
import { OWN_NETWORK, requireOwnNetwork, SYSTEM_PATH } from '../process/own-network.ts';
import { run } from '../process/run.ts';
import { supervise } from '../process/supervise.ts';
import { withTeardown } from '../process/teardown.ts';
import { fromConda } from '../programs/conda.ts';
import { goSettings } from '../programs/go.ts';

const NAMESPACE = 'argocd';
const API_VERSION = 'argoproj.io/v1alpha1';

export async function argocdPrefix(): Promise<string> {
  await requireOwnNetwork('Argo CD');
  return fromConda('argocd', ['argocd-cli=3.4.3', 'redis-server=8.8.0']);
}

/** A CRD that accepts any field. As in Argo CD's own, the status is not a subresource. */
function definitionOf(kind: string, plural: string): object {
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.argoproj.io` },
    spec: {
      group: 'argoproj.io',
      scope: 'Namespaced',
      names: { kind, plural },
      versions: [{ name: 'v1alpha1', served: true, storage: true, schema }],
    },
  };
}

/** A project that may deploy from anywhere to anywhere. `spec` adds to that. */
export function appProject(name: string, spec: object = {}, labels: object = {}): object {
  return {
    apiVersion: API_VERSION,
    kind: 'AppProject',
    metadata: { name, namespace: NAMESPACE, labels },
    spec: { sourceRepos: ['*'], destinations: [{ server: '*', namespace: '*' }], ...spec },
  };
}

export function application(name: string, spec: object): object {
  return {
    apiVersion: API_VERSION,
    kind: 'Application',
    metadata: { name, namespace: NAMESPACE },
    spec: { project: 'default', ...spec },
  };
}

async function install(objects: Objects, settings: Record<string, string>): Promise<void> {
  const metadataOf = (name: string) => ({
    name,
    namespace: NAMESPACE,
    labels: { 'app.kubernetes.io/part-of': 'argocd' },
  });
  await objects.apply([
    definitionOf('Application', 'applications'),
    definitionOf('AppProject', 'appprojects'),
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: NAMESPACE } },
    { apiVersion: 'v1', kind: 'ConfigMap', metadata: metadataOf('argocd-cm'), data: settings },
    {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: metadataOf('argocd-secret'),
      stringData: { 'server.secretkey': 'lab' },
    },
  ]);
  // A new kind is served a moment after its definition.
  await eventually(() => objects.apply(appProject('default')));
}

export interface Repository {
  url: string;
  /** Replaces the folder `app` with these objects, and commits that to `main`. Gives the commit's hash. */
  push(objects: object[]): Promise<string>;
}

async function createRepository(path: string): Promise<Repository> {
  const author = ['-c', 'user.name=lab', '-c', 'user.email=lab@example.com'];
  const git = (...args: string[]) => run('git', [...author, ...args], { cwd: path, env: { PATH: SYSTEM_PATH } });
  await mkdir(path, { recursive: true });
  await git('init', '--initial-branch=main');
  return {
    url: `file://${path}`,
    async push(objects) {
      const folder = join(path, 'app');
      await rm(folder, { recursive: true, force: true });
      await mkdir(folder);
      await writeFile(join(folder, 'objects.yaml'), objects.map((object) => JSON.stringify(object)).join('\n---\n'));
      await git('add', '--all');
      await git('commit', '--allow-empty', '--message=Change the objects');
      return (await git('rev-parse', 'HEAD')).trim();
    },
  };
}

/**
 * Argo CD's controller and repo server, in the namespace `argocd` of a cluster, with `settings` in `argocd-cm`.
 * The controller watches every object, so give it a cluster of its own.
 */
export const startArgocd = (cluster: Cluster, settings: Record<string, string> = {}) =>
  withTeardown(async (defer) => {
    const prefix = await argocdPrefix();
    const { path: folder, remove } = tempFolder('argocd');
    defer(remove);
    const objects = new Objects(cluster);
    await install(objects, settings);

    const apiPort = new URL(cluster.server).port;
    const relayArgs = [scriptPath('relay.js'), 'api.sock', apiPort];
    defer(supervise(process.execPath, relayArgs, { cwd: folder, log: join(folder, 'relay.log') }).stop);
    const argocd = supervise('unshare', [...OWN_NETWORK, scriptPath('argocd.sh')], {
      cwd: folder,
      log: join(folder, 'argocd.log'),
      env: {
        PATH: `${join(prefix, 'bin')}:${SYSTEM_PATH}`,
        ...goSettings(),
        HOME: folder,
        TMPDIR: folder,
        NODE: process.execPath,
        API_PORT: apiPort,
        KUBECONFIG: cluster.kubeconfig,
        // "In-cluster" then means the cluster of KUBECONFIG.
        ARGOCD_FAKE_IN_CLUSTER: 'true',
        ARGOCD_GPG_ENABLED: 'false',
        ARGOCD_ASK_PASS_SOCK: join(folder, 'ask-pass.sock'),
        ARGOCD_PLUGINSOCKFILEPATH: join(folder, 'plugins'),
        ARGOCD_SSH_DATA_PATH: join(folder, 'ssh'),
        ARGOCD_TLS_DATA_PATH: join(folder, 'tls'),
      },
    });
    defer(argocd.stop);

    // The controller is ready once it has written a status for an application. An empty one will do.
    await eventually(() => objects.apply(application('probe', { destination: {} })));
    await argocd.ready(async () => 'status' in ((await objects.live('application', 'probe', NAMESPACE)) as object));
    await objects.remove('application', 'probe', NAMESPACE);
    return { folder, newRepository: (name: string) => createRepository(join(folder, 'repositories', name)) };
  });

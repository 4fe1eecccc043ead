import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { tempFolder } from '../process/cleanup.ts';
import { step } from '../process/steps.ts';
import { type Defer, type Stop, withTeardown } from '../process/teardown.ts';
import { kubectlPath } from '../programs/kubectl.ts';
import { messageOf } from '../unavailable.ts';
import { kubernetesPrograms, startApiServer, startControllers } from './control-plane.ts';
import { type Endpoint, type Kubectl, kubectlFor } from './kubectl.ts';
import { NODE_IMAGE, startNode, whyNoNode } from './node.ts';
import { createUsers, type Users } from './users.ts';

const DESCRIPTION_FILE = 'lab.json';

/** Plain data, so that it can be handed to other processes. */
export interface Cluster extends Endpoint, Users {
  folder: string;
  /** The admin's. */
  kubeconfig: string;
  /** A busybox image that pods can run. Give it a command. */
  image: string;
  /** The node that runs real pods, or why there is none. */
  node: { name: string; missing?: undefined } | { name?: undefined; missing: string };
}

export type RunningCluster = Cluster & { stop: Stop };

export const kubectlOf = ({ kubeconfig, folder }: Pick<Cluster, 'kubeconfig' | 'folder'>): Kubectl =>
  kubectlFor(kubeconfig, join(folder, 'kubectl-cache'));

function createLabFolder(defer: Defer): string {
  const folder = tempFolder('lab');
  defer(folder.remove);
  return folder.path;
}

async function saveDescription(parts: Omit<Cluster, 'kubeconfig'>): Promise<Cluster> {
  const cluster = { ...parts, kubeconfig: parts.admin.kubeconfig };
  await writeFile(join(cluster.folder, DESCRIPTION_FILE), JSON.stringify(cluster, null, 2), { mode: 0o600 });
  return cluster;
}

/** A new cluster: a control plane and, where the machine allows, a node. Its kubelet measures containers every `measureSeconds`. */
export function startCluster({ node: wantsNode = true, measureSeconds = 10 } = {}): Promise<RunningCluster> {
  return withTeardown(async (defer) => {
    await kubectlPath();
    await kubernetesPrograms();
    const folder = createLabFolder(defer);
    const api = await step('Starting etcd and the API server', () => startApiServer(folder, defer));
    const kubectl = kubectlOf(api);
    await startControllers(api, defer);

    async function tryNode(): Promise<Cluster['node']> {
      if (!wantsNode) return { missing: 'none was asked for' };
      const missing = whyNoNode();
      if (missing) return { missing };
      try {
        const start = () => withTeardown((deferNode) => startNode(api, kubectl, measureSeconds, deferNode));
        const { name, stop } = await step('Starting the node', start);
        defer(stop);
        return { name };
      } catch (error) {
        return { missing: messageOf(error) };
      }
    }
    const [users, node] = await Promise.all([createUsers(folder, api, kubectl), tryNode()]);
    return saveDescription({ folder, server: api.server, caFile: api.caFile, image: NODE_IMAGE, node, ...users });
  });
}

/** Sets the lab's users up in a throwaway cluster from elsewhere. Its kubeconfig is only read. */
function useExistingCluster(kubeconfig: string): Promise<RunningCluster> {
  return withTeardown(async (defer) => {
    const folder = createLabFolder(defer);
    const kubectl = kubectlOf({ kubeconfig, folder });
    const setting = (key: string) =>
      kubectl(['config', 'view', '--minify', '--flatten', `--output=jsonpath={.clusters[0].cluster.${key}}`]);
    const endpoint = { server: await setting('server'), caFile: join(folder, 'ca.crt') };
    await writeFile(endpoint.caFile, await setting('certificate-authority-data'), 'base64');

    const names = await kubectl(['get', 'nodes', '--output=jsonpath={.items[*].metadata.name}']);
    const [first] = names.split(' ');
    const node = first ? { name: first } : { missing: 'the cluster of BOWLINE_LAB_KUBECONFIG has no node' };
    const image = process.env.BOWLINE_LAB_IMAGE || 'busybox:1.37';
    const users = await createUsers(folder, endpoint, kubectl);
    return saveDescription({ folder, ...endpoint, image, node, ...users });
  });
}

/** The cluster that the environment names, or else a new one. `stop` ends only what this call started. */
export async function openCluster(): Promise<RunningCluster> {
  const { BOWLINE_LAB, BOWLINE_LAB_KUBECONFIG } = process.env;
  if (!BOWLINE_LAB) return BOWLINE_LAB_KUBECONFIG ? useExistingCluster(BOWLINE_LAB_KUBECONFIG) : startCluster();
  const description = await readFile(join(BOWLINE_LAB, DESCRIPTION_FILE), 'utf8').catch(() => {
    throw new Error(`BOWLINE_LAB names ${BOWLINE_LAB}, where no lab is running. Unset it, or start one with up.js.`);
  });
  return { ...(JSON.parse(description) as Cluster), stop: async () => {} };
}

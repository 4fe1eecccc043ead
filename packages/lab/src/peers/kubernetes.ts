import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { TestClient } from '@bowline/kit/testing';
import type { SeededCluster } from '../seed/seed.ts';
import { kubectlPath } from '../programs/kubectl.ts';
import { installPeer } from './package.ts';
import { bowline, type Server } from './server.ts';

export type KubernetesJob = 'onePod' | 'list' | 'unhealthy';
type KubernetesServer = Server<KubernetesJob>;

/** Writes are on, since the peers list theirs too. */
const ours = ({ kubeconfig, namespace, healthyPod: name }: SeededCluster): KubernetesServer => ({
  ...bowline('k8s', { kubeconfig, allow_writes: true }),
  jobs: {
    onePod: (client) => client.text('k8s_get', { kind: 'pod', namespace, name, view: 'yaml' }),
    list: (client) => client.text('k8s_get', { kind: 'pods', namespace }),
    unhealthy: (client) => client.text('k8s_diagnose', { namespace }),
  },
});

/**
 * The Go peer, with its default tools or only those named. Its config is written to `folder`. Its binary is started
 * directly: the package's launcher would add Node's start-up and memory.
 */
export async function goPeerProgram(
  kubeconfig: string,
  folder: string,
  tools?: string[],
): Promise<Omit<Server, 'jobs'>> {
  const installed = await installPeer('kubernetes-mcp-server', '0.0.67');
  const binary = `kubernetes-mcp-server-${process.platform}-${process.arch === 'x64' ? 'amd64' : process.arch}`;
  const config = join(folder, 'go-peer.toml');
  const toolList = tools ? `enabled_tools = ${JSON.stringify(tools)}\n` : '';
  writeFileSync(config, `${toolList}[telemetry]\nenabled = false\n`);
  const flags = ['--config', config, '--kubeconfig', kubeconfig, '--cluster-provider', 'kubeconfig'];
  return { ...installed.peer, command: [join(installed.folder, '..', binary, 'bin', binary), ...flags], env: {} };
}

async function goPeer({ kubeconfig, namespace, healthyPod: name, folder }: SeededCluster): Promise<KubernetesServer> {
  return {
    ...(await goPeerProgram(kubeconfig, folder)),
    jobs: {
      onePod: (client) => client.text('pods_get', { namespace, name }),
      list: (client) => client.text('pods_list_in_namespace', { namespace }),
      async unhealthy({ mcp }) {
        const { messages } = await mcp.getPrompt({ name: 'cluster-health-check', arguments: { namespace } });
        return messages.map(({ content }) => (content.type === 'text' ? content.text : '')).join('\n');
      },
    },
  };
}

async function nodePeer({ kubeconfig, namespace, healthyPod: name }: SeededCluster): Promise<KubernetesServer> {
  const { peer, folder } = await installPeer('mcp-server-kubernetes', '4.1.7');
  // Its kubectl_get, left to its defaults, fails on a list this long. It has no tool that picks out what is unhealthy.
  const list = (client: TestClient) =>
    client.text('kubectl_generic', { command: 'get', resourceType: 'pods', namespace });
  return {
    ...peer,
    command: [process.execPath, join(folder, 'dist/index.js')],
    env: { KUBECONFIG_PATH: kubeconfig, PATH: dirname(await kubectlPath()), ENABLE_TELEMETRY: 'false' },
    jobs: {
      onePod: (client) => client.text('kubectl_get', { resourceType: 'pods', namespace, name, output: 'yaml' }),
      list,
      unhealthy: list,
    },
  };
}

export async function kubernetesServers(cluster: SeededCluster): Promise<KubernetesServer[]> {
  return [ours(cluster), await goPeer(cluster), await nodePeer(cluster)];
}

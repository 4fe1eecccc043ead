// What the host's model is told at the handshake. It reads the kubeconfig, and reaches no cluster.
import { quoteForPrompt } from '@bowline/kit';
import type { Clusters } from '../cluster/reachable-clusters.ts';
import { defaultNamespaceOf } from '../cluster/cluster.ts';
import type { K8sConfig } from '../config.ts';
import { mayWriteSomewhere } from '../cluster/scope.ts';

async function defaultPlace(clusters: Clusters): Promise<string[]> {
  // The first call reports a kubeconfig that cannot be read.
  const listed = await clusters.list().catch(() => undefined);
  const context = listed?.contexts.find(({ name }) => name === listed.current);
  if (!context) return [];
  const namespace = defaultNamespaceOf(context, clusters.config);
  return [
    `Kubernetes defaults at the start: context ${quoteForPrompt(context.name)}, namespace ${quoteForPrompt(namespace)}.`,
  ];
}

function adviceFor(config: K8sConfig): string[] {
  const lines = ['When something is wrong in a cluster, call k8s_diagnose first.'];
  if (config.toolset === 'granular') {
    lines.push(
      'There is no k8s_get or k8s_apply here. Where a description or a result names one of them, use the tool that is named for that operation.',
    );
  }
  if (!mayWriteSomewhere(config)) lines.push('Changing a cluster is switched off: propose a fix in words.');
  else if (config.toolset === 'compact') lines.push('Make a fix with k8s_apply, then check it with k8s_wait.');
  return lines;
}

/** How to begin with this config's tools, and where a call goes that names no context or namespace. */
export async function instructionsFor(clusters: Clusters): Promise<string> {
  const { config } = clusters;
  // This toolset gives out no free text, and so no context's name.
  if (config.toolset === 'health') return 'k8s_get_resources gives the health of one Kubernetes cluster.';
  if (config.from !== undefined) return 'k8s_diagnose reads a saved Kubernetes dump. No cluster is reached.';
  return [...(await defaultPlace(clusters)), ...adviceFor(config)].join('\n');
}

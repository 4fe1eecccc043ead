// Where the config leaves Kubernetes off, naming a context is asking for reads of that one, as `--context` is.
import type { K8sConfig } from '@bowline/k8s/config';
import type { App } from '../app.ts';
import { defaultContext, requireContext } from '../config/contexts.ts';
import { withOverrides } from '../config/run-overrides.ts';

export async function k8sSettings(app: App): Promise<K8sConfig> {
  return (await app.config()).settings.k8s as K8sConfig;
}

/** The contexts that were asked for by name, if only those may be read. Undefined if Kubernetes is on as a whole. */
export async function requestedContexts(app: App): Promise<string[] | undefined> {
  const inFile = (await app.configInFiles()).settings.k8s as K8sConfig;
  const { k8s, context, 'allow-writes': allowWrites } = app.flags;
  if (inFile.enabled || k8s || (allowWrites && context === undefined)) return undefined;
  const { enabled, scope } = await k8sSettings(app);
  return enabled ? (scope.contexts ?? []) : [];
}

/** Starts the Kubernetes server with reads of one more context. Where changes are allowed stays as it is. */
export async function requestContext(app: App, name: string, requested: string[]): Promise<void> {
  const inFiles = await app.configInFiles();
  const config = withOverrides(inFiles, { context: name, namespace: app.flags.namespace });
  await requireContext(inFiles, name);
  const before = await k8sSettings(app);
  const asked = config.settings.k8s as K8sConfig;
  await app.restartK8s({
    ...asked,
    // BOWLINE_K8S_TOKEN goes to this context, so it stays the same through every restart.
    context: await defaultContext(before),
    allow_writes: before.enabled && before.allow_writes,
    scope: { ...asked.scope, contexts: [...requested, name] },
  });
}

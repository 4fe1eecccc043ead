// Where the config leaves Kubernetes off, naming a context is asking for reads of that one, as `--context` is.
import { createAgent, type PlaceList } from '@bowline/agent';
import type { K8sConfig } from '@bowline/k8s/config';
import { didYouMean, LIFETIME_VARIABLE, listSome, UsageError } from '@bowline/kit';
import type { App } from '../app.ts';
import { withOverrides } from '../config/run-overrides.ts';
import { sourcesOf } from '../config/sources.ts';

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

/** The contexts that could be asked for. A server is started for this alone, and no model gets its tools. */
export async function contextsOnOffer(app: App, signal?: AbortSignal): Promise<PlaceList> {
  const config = withOverrides(await app.configInFiles(), { k8s: true });
  const sources = sourcesOf(config, { ...process.env, [LIFETIME_VARIABLE]: 'command' });
  const agent = await createAgent({ sources: sources.filter(({ name }) => name === 'k8s'), loopTools: false });
  try {
    return await agent.listPlaces('context', signal);
  } finally {
    await agent.close();
  }
}

/** Starts the Kubernetes server with reads of one more context. Where changes are allowed stays as it is. */
export async function requestContext(app: App, name: string, requested: string[], signal: AbortSignal): Promise<void> {
  const config = withOverrides(await app.configInFiles(), { context: name, namespace: app.flags.namespace });
  const { names } = await contextsOnOffer(app, signal);
  if (!names.includes(name)) {
    const known = `There are: ${listSome(names, 20) || 'none'}.`;
    throw new UsageError(`There is no context "${name}".${didYouMean(name, names)} ${known}`);
  }
  const before = await k8sSettings(app);
  const asked = config.settings.k8s as K8sConfig;
  await app.restartK8s({
    ...asked,
    // Should the switch fail, calls still go where they went.
    context: before.enabled ? before.context : name,
    allow_writes: before.enabled && before.allow_writes,
    scope: { ...asked.scope, contexts: [...requested, name] },
  });
}

// What the user asks for at the keyboard, laid over the config for one run.
import type { K8sConfig } from '@bowline/k8s/config';
import { matchesAnyGlob, UsageError } from '@bowline/kit';
import type { Config } from './load.ts';

export interface RunOverrides {
  /** Switches reads on. So do `context` and `allowWrites`. */
  k8s?: boolean | undefined;
  /** For calls that name none. */
  context?: string | undefined;
  namespace?: string | undefined;
  allowWrites?: boolean | undefined;
}

/** An unset variable in a deploy script must not quietly lead to another namespace or cluster. */
export function refuseEmptyPlace({ context, namespace }: RunOverrides): void {
  if (namespace === '') throw new UsageError('-n needs a namespace.');
  if (context === '') throw new UsageError('--context needs a name.');
}

/** A running server has settings of its own, so these would be ignored without a word. */
function refuseForRemoteServer({ context, namespace, allowWrites }: RunOverrides): void {
  const flag = (context && '--context') ?? (namespace && '--namespace') ?? (allowWrites && '--allow-writes');
  if (flag) throw new UsageError(`${flag} cannot change the running server that k8s.url names.`);
}

/** The contexts that may be read. If `--context` is all that switches Kubernetes on, that is the only one. */
function readableContexts({ enabled, scope }: K8sConfig, { k8s, context }: RunOverrides): string[] | undefined {
  if (context === undefined) return scope.contexts;
  if (scope.contexts && !matchesAnyGlob(scope.contexts, context))
    throw new UsageError(`The context "${context}" is outside k8s.scope.contexts.`);
  return enabled || k8s ? scope.contexts : [context];
}

/** The contexts that may be changed. Switching reads on does not wake the `allow_writes` of a section that is off. */
function writableContexts(own: K8sConfig, { context, allowWrites }: RunOverrides): boolean | string[] {
  const configured = own.enabled && own.allow_writes;
  if (!allowWrites || configured === true) return configured;
  return context === undefined ? true : [...(configured || []), context];
}

function k8sWith(own: K8sConfig, overrides: RunOverrides): K8sConfig {
  const { k8s, context, namespace, allowWrites } = overrides;
  refuseEmptyPlace(overrides);
  if (context !== undefined && /[*?]/.test(context)) throw new UsageError('--context takes one name, not a glob.');
  if (!own.enabled && !k8s && !allowWrites && context === undefined) {
    if (namespace !== undefined) throw new UsageError('Kubernetes is off, so -n needs --k8s or --context beside it.');
    return own;
  }
  if (own.url) refuseForRemoteServer(overrides);
  return {
    ...own,
    enabled: true,
    context: context ?? own.context,
    namespace: namespace ?? own.namespace,
    allow_writes: writableContexts(own, overrides),
    scope: { ...own.scope, contexts: readableContexts(own, overrides) },
  };
}

/** The config with these overrides. Nothing is written to its file. */
export function withOverrides(config: Config, overrides: RunOverrides): Config {
  const k8s = k8sWith(config.settings.k8s as K8sConfig, overrides);
  return { ...config, settings: { ...config.settings, k8s } };
}

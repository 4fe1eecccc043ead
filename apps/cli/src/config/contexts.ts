import type { K8sConfig } from '@bowline/k8s/config';
import { didYouMean, listSome, matchesAnyGlob, UsageError } from '@bowline/kit';
import type { Config } from './load.ts';

/** The kubeconfig's contexts that the config's scope allows. It reaches no cluster. */
export async function contextNames({ settings }: Config): Promise<string[]> {
  const k8s = settings.k8s as K8sConfig;
  const { findContexts } = await import('@bowline/k8s/setup');
  const { contexts } = await findContexts(process.env, k8s);
  return contexts.map(({ name }) => name).filter((name) => matchesAnyGlob(k8s.scope.contexts ?? ['*'], name));
}

/** Fails on a mistyped `--context`, before a model spends a turn on finding that out. */
export async function requireContext(config: Config, name: string): Promise<void> {
  const names = await contextNames(config);
  if (names.includes(name)) return;
  const advice = didYouMean(name, names) || ` The kubeconfig has: ${listSome(names) || 'none'}.`;
  throw new UsageError(`There is no context "${name}".${advice}`);
}

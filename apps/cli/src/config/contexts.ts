import { TOKEN_VARIABLE, type K8sConfig } from '@bowline/k8s/config';
import type { FoundContexts } from '@bowline/k8s/setup';
import { didYouMean, listSome, matchesAnyGlob, UsageError } from '@bowline/kit';
import type { Config } from './load.ts';

async function readKubeconfig(k8s: K8sConfig): Promise<FoundContexts> {
  const { findContexts } = await import('@bowline/k8s/setup');
  return findContexts(process.env, k8s);
}

/** The kubeconfig's contexts that the config's scope allows. It reaches no cluster. */
export async function contextNames({ settings }: Config): Promise<string[]> {
  const k8s = settings.k8s as K8sConfig;
  const { contexts } = await readKubeconfig(k8s);
  return contexts.map(({ name }) => name).filter((name) => matchesAnyGlob(k8s.scope.contexts ?? ['*'], name));
}

/** The context to which the server would send BOWLINE_K8S_TOKEN. */
export async function defaultContext(k8s: K8sConfig): Promise<string | undefined> {
  return k8s.context ?? (await readKubeconfig(k8s)).current;
}

/** The server sends the token to its default context, so another default would take it to another cluster. */
export async function requireOwnerOfToken({ settings }: Config, name: string): Promise<void> {
  const k8s = settings.k8s as K8sConfig;
  if (!process.env[TOKEN_VARIABLE] || k8s.credentials_ref) return;
  const owner = await defaultContext(k8s);
  if (owner === undefined || owner === name) return;
  throw new UsageError(
    `${TOKEN_VARIABLE} is for the context "${owner}", and is not sent to "${name}". Unset it, or set k8s.context.`,
  );
}

/** Fails on a mistyped name. `config` is as the files have it. */
export async function requireContext(config: Config, name: string): Promise<void> {
  const names = await contextNames(config);
  if (!names.includes(name)) {
    const advice = didYouMean(name, names) || ` The kubeconfig has: ${listSome(names) || 'none'}.`;
    throw new UsageError(`There is no context "${name}".${advice}`);
  }
}

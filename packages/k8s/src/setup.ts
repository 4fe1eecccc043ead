// What `bowline init` needs of this server, so that it sees what the server will see.
import { messageOf, Redactor, schemaParts, untilAborted, type Environment } from '@bowline/kit';
import { Contexts } from './cluster/contexts.ts';
import { kubeconfigSource } from './cluster/kubeconfig/source.ts';
import { findPrometheus, NoPrometheus } from './cluster/metrics/find-prometheus.ts';
import { Clusters } from './cluster/reachable-clusters.ts';
import { SeenSecrets } from './cluster/seen-secrets.ts';
import { k8sSection, type K8sConfig } from './config.ts';

export interface FoundContexts {
  /** The files that were looked at. */
  origin: string;
  current: string | undefined;
  /** `fault` says why one cannot be used. */
  contexts: { name: string; fault: string | undefined }[];
}

export type PrometheusSearch =
  | { outcome: 'found'; name: string }
  | { outcome: 'none'; why: string }
  /** The cluster or its Prometheus could not be asked. */
  | { outcome: 'unknown'; why: string };

const settingsWith = (section: object, env: Environment): K8sConfig =>
  k8sSection.schema(schemaParts(process.cwd(), env)).parse(section);

/** The contexts of the user's kubeconfig. It reaches no cluster, and runs no credential helper. */
export async function findContexts(env: Environment, settings = settingsWith({}, env)): Promise<FoundContexts> {
  const { origin, current, contexts } = await kubeconfigSource(settings, env)();
  return { origin, current, contexts: [...contexts.values()].map(({ name, fault }) => ({ name, fault })) };
}

/** Looks for the Prometheus that a diagnosis in this context would use. */
export async function searchPrometheus(
  context: string,
  env: Environment,
  timeoutMs: number,
  stop: AbortSignal,
): Promise<PrometheusSearch> {
  const redactor = new Redactor();
  const closing = new AbortController();
  const dependencies = { env, redactor, closing: closing.signal, seenSecrets: new SeenSecrets() };
  // With no `context` in the settings, BOWLINE_K8S_TOKEN stays with the context that it was given for.
  const contexts = new Contexts(settingsWith({}, env), dependencies);
  const timeout = AbortSignal.timeout(timeoutMs);
  const signal = AbortSignal.any([stop, timeout]);
  try {
    const cluster = await untilAborted(new Clusters(contexts).open(context, signal), signal);
    const { name } = await findPrometheus(cluster, cluster.defaultNamespace);
    return { outcome: 'found', name };
  } catch (error) {
    stop.throwIfAborted();
    if (error instanceof NoPrometheus) return { outcome: 'none', why: error.message };
    const why = timeout.aborted ? `no answer came within ${timeoutMs / 1000} s` : redactor.redact(messageOf(error));
    return { outcome: 'unknown', why };
  } finally {
    closing.abort();
    contexts.links.close();
  }
}

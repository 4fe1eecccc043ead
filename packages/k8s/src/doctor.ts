import { listSome, messageOf, plural, type Check } from '@bowline/kit';
import type { Cluster } from './cluster/cluster.ts';
import { historyChecks } from './cluster/history/describe.ts';
import type { History } from './cluster/history/history.ts';
import { findPrometheus, NoPrometheus } from './cluster/metrics/find-prometheus.ts';
import type { Clusters } from './cluster/reachable-clusters.ts';
import { allowsNamespace, mayWrite } from './cluster/scope.ts';
import { whoAmI } from './cluster/who-am-i.ts';
import type { K8sConfig } from './config.ts';
import { readDumpFiles } from './diagnose/sources/dump-files.ts';

const PROMETHEUS_MS = 5000;

function modeOf({ allow_writes: allowed }: K8sConfig): string {
  if (Array.isArray(allowed) && allowed.length > 0) return `writes allowed in ${listSome(allowed)}, each after a yes`;
  return allowed === true ? 'writes allowed, each after a yes' : 'read-only';
}

async function scopeChecks(cluster: Cluster): Promise<Check[]> {
  const { scope } = cluster.config;
  const checks: Check[] = Object.entries(scope).map(([key, value]) => ({
    status: 'ok',
    text: `scope.${key}: ${JSON.stringify(value)}`,
  }));
  if (!allowsNamespace(scope, cluster.defaultNamespace)) {
    checks.push({
      status: 'warn',
      text: `the namespace ${cluster.defaultNamespace} is out of scope, so each call must name another. Set k8s.namespace.`,
    });
  }
  for (const kind of scope.enabled_resource_kinds ?? []) {
    try {
      await cluster.resolve(kind);
    } catch (error) {
      checks.push({ status: 'warn', text: `scope.enabled_resource_kinds: ${messageOf(error)}` });
    }
  }
  return checks;
}

async function metricsCheck(cluster: Cluster): Promise<Check> {
  const signal = AbortSignal.any([cluster.signal, AbortSignal.timeout(PROMETHEUS_MS)]);
  try {
    const { name } = await findPrometheus(cluster.withSignal(signal), cluster.defaultNamespace);
    return { status: 'ok', text: `metrics: ${name}` };
  } catch (error) {
    if (error instanceof NoPrometheus) return { status: 'ok', text: `metrics: none, since ${error.message}` };
    return {
      status: 'warn',
      text: `metrics: ${signal.aborted ? 'Prometheus gave no answer in time' : messageOf(error)}`,
    };
  }
}

export async function checkDump(path: string, signal: AbortSignal): Promise<Check[]> {
  const { objects, gaps } = await readDumpFiles(path, signal);
  return [
    { status: 'ok', text: `mode: diagnosis of the dump ${path}, which holds ${plural(objects.length, 'object')}` },
    ...gaps.map(({ what, why }): Check => ({ status: 'warn', text: `${what}: ${why}` })),
  ];
}

export async function doctor(clusters: Clusters, history: History, signal: AbortSignal): Promise<Check[]> {
  const checks: Check[] = [{ status: 'ok', text: `mode: ${modeOf(clusters.config)}` }];
  try {
    const cluster = await clusters.open(undefined, signal);
    const { context, link, defaultNamespace, server } = cluster;
    const access = mayWrite(clusters.config, context.name) ? 'writable' : 'read-only';
    checks.push({
      status: 'ok',
      text: `context: ${context.name} (${access})  namespace: ${defaultNamespace}  server: ${server}`,
    });
    if (context.cluster['insecure-skip-tls-verify'])
      checks.push({ status: 'warn', text: "the kubeconfig skips the check of this server's certificate" });
    checks.push({
      status: 'ok',
      text: `user: ${await whoAmI(link.connection, signal)}, by ${link.connection.credentials.kind}`,
    });
    checks.push(...(await scopeChecks(cluster)));
    if (clusters.config.toolset === 'health') return checks;
    checks.push(await metricsCheck(cluster));
    checks.push(...(await historyChecks(history, clusters, signal)));
  } catch (error) {
    checks.push({ status: 'fail', text: messageOf(error) });
  }
  return checks;
}

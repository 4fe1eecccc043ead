import { UsageError, type Redactor, type ToolResult } from '@bowline/kit';
import { isAllKinds } from '../cluster/api/catalogue.ts';
import type { History } from '../cluster/history/history.ts';
import type { Clusters } from '../cluster/reachable-clusters.ts';
import { mayWrite, requireNamespace } from '../cluster/scope.ts';
import { SURVEYED } from './checks.ts';
import { diagnose } from './diagnose.ts';
import type { Report } from './finding.ts';
import { fitReport } from './report/json.ts';
import { formatText } from './report/text.ts';
import { DumpSource } from './sources/dump.ts';
import { LiveSource } from './sources/live.ts';
import type { Source } from './sources/source.ts';

export interface DiagnoseArguments {
  namespace?: string | undefined;
  all_namespaces?: boolean | undefined;
  kind?: string | undefined;
  name?: string | undefined;
  context?: string | undefined;
  format?: 'text' | 'json' | undefined;
}

interface Call {
  clusters: Clusters;
  history: History;
  redactor: Redactor;
  signal: AbortSignal;
  maxBytes: number;
  dataBytes: number;
}

async function openSource(
  args: DiagnoseArguments,
  { clusters, history, redactor, signal }: Call,
): Promise<{ source: Source; namespace: string | undefined; canApply: boolean }> {
  const { from, scope } = clusters.config;
  if (from !== undefined) {
    if (args.context !== undefined) throw new UsageError('A dump has no contexts. Leave context out.');
    if (args.namespace !== undefined) requireNamespace(scope, args.namespace);
    const source = await DumpSource.open(from, { scope, redactor, knownKinds: SURVEYED }, signal);
    return { source, namespace: args.namespace, canApply: false };
  }
  const cluster = await clusters.open(args.context, signal);
  const namespace = args.all_namespaces ? undefined : (args.namespace ?? cluster.defaultNamespace);
  const resource = args.kind === undefined ? undefined : await cluster.resolve(args.kind);
  if (resource?.namespaced !== false) requireNamespace(scope, namespace);
  else if (resource.kind === 'Namespace' && args.name !== undefined) requireNamespace(scope, args.name);
  const canApply = clusters.config.toolset === 'compact' && mayWrite(clusters.config, cluster.context.name);
  return { source: new LiveSource(cluster, await history.stored(cluster)), namespace, canApply };
}

/** A fix must go to the cluster in which its fault was found. */
function pinFixes({ findings }: Report, context: string): void {
  for (const fix of findings.flatMap(({ fixes }) => fixes)) {
    fix.arguments.context = context;
    if (fix.wait) fix.wait.context = context;
  }
}

/** Everything that `k8s_diagnose` does. */
export async function handleDiagnoseCall(given: DiagnoseArguments, call: Call): Promise<ToolResult> {
  const args = isAllKinds(given.kind) ? { ...given, kind: undefined } : given;
  if (args.kind?.includes(',')) throw new UsageError('A diagnosis takes one kind. Leave kind out to cover them all.');
  if (args.all_namespaces && args.namespace !== undefined)
    throw new UsageError('Give namespace or all_namespaces, not both.');
  const { source, namespace, canApply } = await openSource(args, call);
  const report = await diagnose(source, { namespace, kind: args.kind, name: args.name }, call.redactor);
  call.signal.throwIfAborted();
  if (args.context !== undefined) pinFixes(report, args.context);
  const text =
    args.format === 'json'
      ? JSON.stringify(fitReport(report, call.maxBytes))
      : formatText(report, namespace, { maxBytes: call.maxBytes, canApply });
  return { text, data: call.dataBytes > 0 ? { report: fitReport(report, call.dataBytes) } : undefined };
}

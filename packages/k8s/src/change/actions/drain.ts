import { groupBy, listSome, mapInParallel, plural, RefusedError, UsageError } from '@bowline/kit';
import { PODS, type Pod } from '../../objects/kinds.ts';
import { allowsNamespace } from '../../cluster/scope.ts';
import { evict, evictAll } from '../drain/evict.ts';
import { isFinished, qualifiedNameOf, podsOn, staysOnNode, workloadTitleOf } from '../drain/node-pods.ts';
import { controllerOf } from '../../objects/object.ts';
import type { Proposal } from '../plan/plan.ts';
import type { WriteContext } from '../steps/step.ts';
import { proposeCordon } from './edits.ts';
import type { NamedArguments } from './named.ts';
import { DRAIN_SECONDS } from './arguments.ts';

/** What an approval covers: any pod of the same workload or, for a pod with no controller, only that very pod. */
const approvalOf = (pod: Pod): string => `${workloadTitleOf(pod)} ${controllerOf(pod) ? '' : pod.metadata.uid}`;

const namedLine = (pods: readonly Pod[], what: string): string[] =>
  pods.length > 0 ? [`${what}: ${listSome(pods.map(qualifiedNameOf), 20)}`] : [];

function evictionLines(pods: readonly Pod[]): string[] {
  const byWorkload = groupBy(pods, workloadTitleOf);
  const workloadLines = [...byWorkload].map(([workload, own]) => {
    const names = own.map(({ metadata }) => metadata.name);
    return `- ${workload}: ${listSome(names, 3)}`;
  });
  return [`evict ${plural(pods.length, 'pod')}`, ...workloadLines.sort()];
}

export async function proposeDrain(
  writeContext: WriteContext,
  args: NamedArguments & { force?: boolean | undefined; timeout_seconds?: number | undefined },
): Promise<Proposal> {
  const { cluster } = writeContext;
  const cordon = await proposeCordon(writeContext, args);
  const node = args.name ?? '';
  await cluster.requireKind(PODS);
  const all = await podsOn(cluster, node);
  const pods = all.filter((pod) => !staysOnNode(pod));
  const outside = pods.filter(({ metadata }) => !allowsNamespace(cluster.config.scope, metadata.namespace ?? ''));
  if (outside.length > 0)
    throw new RefusedError(`Refused: Node ${node} runs ${plural(outside.length, 'pod')} outside k8s.scope.namespaces.`);

  const running = pods.filter((pod) => !isFinished(pod) && !pod.metadata.deletionTimestamp);
  const [bare] = namedLine(
    running.filter((pod) => !controllerOf(pod)),
    'pods with no controller, which nothing would replace',
  );
  if (bare && !args.force)
    throw new UsageError(`Nothing was written. The node has ${bare}. Pass force to evict them too.`);
  const obstacles = await mapInParallel(running, async (pod) => {
    const obstacle = await evict(cluster, pod, { dryRun: true });
    return obstacle ? [`${qualifiedNameOf(pod)} cannot be evicted now: ${obstacle.why}`] : [];
  });

  const approved = new Set(running.map(approvalOf));
  const isApproved = (pod: Pod): boolean => isFinished(pod) || approved.has(approvalOf(pod));
  const staying =
    all.length > pods.length ? [`  ${plural(all.length - pods.length, 'DaemonSet or mirror pod')} will stay`] : [];
  const withEmptyDir = running.filter(({ spec }) => spec?.volumes?.some(({ emptyDir }) => emptyDir));
  return {
    ...cordon,
    actionOf: (steps) => `${cordon.actionOf(steps)} and evict ${plural(pods.length, 'pod')}`,
    warnings: [
      ...obstacles.flat(),
      ...(bare ? [bare] : []),
      ...namedLine(withEmptyDir, 'pods that lose the data in an emptyDir'),
    ],
    followUp: {
      approved: { workloads: [...approved].sort() },
      lines: [...evictionLines(pods), ...staying],
      irreversible: pods.length > 0 ? 'the evictions' : undefined,
      run: (progress) =>
        evictAll(cluster, { node, isApproved, seconds: args.timeout_seconds ?? DRAIN_SECONDS }, progress),
    },
  };
}

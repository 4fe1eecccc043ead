import type { PodSpec } from 'kubernetes-types/core/v1.d.ts';
import { QUOTAS } from '../../objects/kinds.ts';
import type { KubeObject } from '../../objects/object.ts';
import { parseQuantity } from '../../objects/quantity.ts';
import { resourceRequestOf } from '../../objects/workloads/requests.ts';
import type { Cause } from '../finding.ts';
import { refusalOf, unmadePodOf } from '../facts/refusals.ts';
import type { Snapshot } from '../snapshot.ts';

interface Verdict {
  name: string;
  isUsedUp: boolean;
  figures: string;
}

/** How much one more pod adds to an entry of a quota, such as `requests.cpu`. */
function usageOf(spec: PodSpec, entry: string): number {
  if (entry === 'pods' || entry === 'count/pods') return 1;
  if (!entry.startsWith('limits.')) return resourceRequestOf(spec, entry.replace(/^requests\./, ''));
  const resource = entry.slice('limits.'.length);
  return spec.containers.reduce((sum, { resources }) => sum + parseQuantity(resources?.limits?.[resource]), 0);
}

function verdictByState(workload: KubeObject, snapshot: Snapshot): Verdict | undefined {
  const unmade = unmadePodOf(workload, snapshot);
  if (!unmade) return undefined;
  for (const { metadata, spec, status } of snapshot.within(QUOTAS, workload.metadata.namespace) ?? []) {
    // A quota with scopes may not count this pod.
    if (spec?.scopes ?? spec?.scopeSelector) continue;
    for (const [entry, limit] of Object.entries(status?.hard ?? {})) {
      const used = status?.used?.[entry] ?? '0';
      const more = usageOf(unmade, entry);
      if (more === 0 || parseQuantity(used) + more <= parseQuantity(limit)) continue;
      return { name: metadata.name, isUsedUp: true, figures: `used: ${entry}=${used}, limited: ${entry}=${limit}` };
    }
  }
  return undefined;
}

function verdictIn(refusal = ''): Verdict | undefined {
  const [, verdict, name, figures = ''] = /(exceeded|failed) quota: ([^,:]+)[,:] (.*)/s.exec(refusal) ?? [];
  return name ? { name, isUsedUp: verdict === 'exceeded', figures } : undefined;
}

export function quota(workload: KubeObject, snapshot: Snapshot): Cause | undefined {
  const verdict = verdictIn(refusalOf(workload, snapshot)) ?? verdictByState(workload, snapshot);
  if (!verdict) return undefined;
  const { name, isUsedUp, figures } = verdict;
  const problem = isUsedUp
    ? 'the quota has no room for new pods'
    : 'the quota refuses pods that do not state what it counts';
  return {
    rule: 'quota',
    object: { kind: 'ResourceQuota', namespace: workload.metadata.namespace, name },
    detail: isUsedUp ? 'exceeded' : 'failed',
    cause: `${problem}: ${figures}`,
    mayBeRollout: !isUsedUp,
    next: isUsedUp ? 'Raise the quota, or ask for less.' : 'Set those requests and limits, or add a LimitRange.',
  };
}

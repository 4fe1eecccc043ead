// Pods that a change cuts off, by a NetworkPolicy or by labels that put them under one.
import { groupBy } from '@bowline/kit';
import { NETWORK_POLICIES, type NetworkPolicy } from '../../../objects/kinds.ts';
import { isSameResource } from '../../../objects/resource.ts';
import { sameJson } from '../../../objects/json.ts';
import { matchesSelector } from '../../../objects/selector.ts';
import {
  allowancesFor,
  allowsDns,
  formatAllowance,
  isCovered,
  type Allowance,
  type Direction,
} from '../../../relations/network-policies.ts';
import { templateOf } from '../../../relations/owners.ts';
import { ownerNameOf, type PodGroup } from '../../../relations/pod-groups.ts';
import { titleOfEffect, type Effect } from './effects.ts';
import type { BeforeAndAfter, Forecast } from './forecast.ts';
import { listDistinct, ownersAmong } from './wording.ts';

const WORDS = {
  Ingress: { traffic: 'incoming traffic', peer: 'from' },
  Egress: { traffic: 'outgoing traffic', peer: 'to' },
};

function mayCutOff({ resource, before, after }: Effect): boolean {
  if (isSameResource(resource, NETWORK_POLICIES)) return !sameJson(before?.spec, after?.spec);
  if (!before || !after) return false;
  return !sameJson(templateOf(before)?.metadata?.labels, templateOf(after)?.metadata?.labels);
}

/** Whether this traffic is no longer allowed. Traffic with pods of this namespace counts only if such pods exist. */
function isLost(allowance: Allowance, now: readonly Allowance[], neighbours: readonly PodGroup[]): boolean {
  if (isCovered(allowance, now)) return false;
  const { podSelector, namespaceSelector } = allowance.peer ?? {};
  if (!podSelector || namespaceSelector) return true;
  // The peer is pods of this namespace, which are known one by one.
  return neighbours.some(
    ({ labels }) =>
      matchesSelector(podSelector, labels) &&
      !isCovered({ ...allowance, peer: { podSelector: { matchLabels: labels } } }, now),
  );
}

function whatIsCut(
  direction: Direction,
  was: Allowance[],
  now: Allowance[],
  neighbours: readonly PodGroup[],
): string | undefined {
  const lost = was.filter((allowance) => isLost(allowance, now, neighbours));
  if (lost.length === 0) return undefined;
  const { traffic, peer } = WORDS[direction];
  const dns = direction === 'Egress' && allowsDns(was) && !allowsDns(now) ? ', DNS included' : '';
  if (now.length === 0) return `all ${traffic}${dns}`;
  if (isCovered({}, lost)) return `all ${traffic}${dns}, except ${peer} ${listDistinct(now.map(formatAllowance))}`;
  return `${traffic} ${peer} ${listDistinct(lost.map(formatAllowance))}${dns}`;
}

function cutsAmong(policies: BeforeAndAfter<NetworkPolicy>, groups: BeforeAndAfter<PodGroup>) {
  // The policies do not apply to a pod in its node's network.
  const active = groups.after.filter(({ state, spec }) => state !== 'idle' && !spec.hostNetwork);
  const earlier = groupBy(groups.before, ownerNameOf);
  return active.flatMap((group) => {
    const candidates = earlier.get(ownerNameOf(group)) ?? [];
    const was =
      candidates.find(({ labels }) => sameJson(labels, group.labels)) ??
      candidates.find(({ state }) => state === group.state);
    // A new workload has no traffic to lose.
    if (!was) return [];
    return (['Ingress', 'Egress'] as const).flatMap((direction) => {
      const allowedBefore = allowancesFor(was.labels, direction, policies.before);
      const allowedAfter = allowancesFor(group.labels, direction, policies.after);
      const cut = whatIsCut(direction, allowedBefore, allowedAfter, active);
      return cut ? [{ group, cut }] : [];
    });
  });
}

export async function podsCutOff(forecast: Forecast): Promise<string[]> {
  const lines: string[] = [];
  for (const [namespace, causes] of groupBy(forecast.effects.filter(mayCutOff), (effect) => effect.namespace ?? '')) {
    const policies = await forecast.objects(NETWORK_POLICIES, namespace);
    if (policies.after.length === 0) continue;
    const cuts = cutsAmong(policies, await forecast.podGroups(namespace));
    const cause = listDistinct(causes.map(titleOfEffect));
    for (const [cut, hit] of groupBy(cuts, (each) => each.cut))
      lines.push(`${cause}: network policy will cut ${ownersAmong(hit.map(({ group }) => group))} off from ${cut}`);
  }
  return lines;
}

// Running workloads that lose permissions, through a binding or through its role.
import { groupBy } from '@bowline/kit';
import {
  CLUSTER_ROLE_BINDINGS,
  CLUSTER_ROLES,
  NAMESPACES,
  ROLE_BINDINGS,
  ROLES,
  type Binding,
  type Role,
} from '../../../objects/kinds.ts';
import { sameJson } from '../../../objects/json.ts';
import { titleOf } from '../../../objects/object.ts';
import {
  accountsOf,
  binds,
  getsToken,
  isGranted,
  permissionsIn,
  type Account,
  type Permission,
} from '../../../relations/permissions.ts';
import { serviceAccountOf } from '../../../relations/references.ts';
import type { Effect } from './effects.ts';
import type { Forecast } from './forecast.ts';
import { listDistinct, ownersAmong } from './wording.ts';

type Moment = 'before' | 'after';

const bindingsIn = (forecast: Forecast, namespace: string | undefined) =>
  namespace === undefined ? forecast.objects(CLUSTER_ROLE_BINDINGS) : forecast.objects(ROLE_BINDINGS, namespace);

/** The bindings that may grant less after the plan, because it changes or deletes them or their role. */
async function weakenedBindings(forecast: Forecast): Promise<Binding[]> {
  const weakened = new Set<Binding>();
  const bindingEffects = [...forecast.effectsOn(ROLE_BINDINGS), ...forecast.effectsOn(CLUSTER_ROLE_BINDINGS)];
  for (const { namespace, name, before, after } of bindingEffects) {
    if (!before || (after && sameJson(before.subjects, after.subjects))) continue;
    const bindings = await bindingsIn(forecast, namespace);
    const binding = bindings.before.find(({ metadata }) => metadata.name === name);
    if (binding) weakened.add(binding);
  }
  const losesRules = ({ before, after }: Effect<Role>): boolean =>
    before !== undefined && (!after || !sameJson(before.rules, after.rules));
  const roleEffects = [...forecast.effectsOn(ROLES), ...forecast.effectsOn(CLUSTER_ROLES)];
  for (const { resource, namespace, name } of roleEffects.filter(losesRules)) {
    // A ClusterRole can be bound in any namespace.
    const lists = [await forecast.objects(ROLE_BINDINGS, namespace)];
    if (namespace === undefined) lists.push(await forecast.objects(CLUSTER_ROLE_BINDINGS));
    for (const binding of lists.flatMap(({ before }) => before))
      if (binding.roleRef?.kind === resource.kind && binding.roleRef.name === name) weakened.add(binding);
  }
  return [...weakened];
}

async function permissionsBy(
  forecast: Forecast,
  { roleRef, metadata: { namespace } }: Binding,
  moment: Moment,
): Promise<Permission[]> {
  const kind = roleRef.kind === ROLES.kind ? ROLES : CLUSTER_ROLES;
  const roles = await forecast.objects(kind, kind.namespaced ? namespace : undefined);
  const role = roles[moment].find(({ metadata }) => metadata.name === roleRef.name);
  if (role || !forecast.unlisted.has(kind.plural)) return permissionsIn(role?.rules ?? [], namespace);
  // The rules of a role that may not be read are unknown. It counts as one permission, which only the same role grants.
  return [{ namespace, verb: 'use', group: '', resource: `the ${roleRef.kind} ${roleRef.name}`, name: undefined }];
}

async function permissionsLost(forecast: Forecast, binding: Binding, account: Account): Promise<Permission[]> {
  const lists = await Promise.all([bindingsIn(forecast, binding.metadata.namespace), bindingsIn(forecast, undefined)]);
  const remaining = lists.flatMap(({ after }) => after).filter((other) => binds(other, account));
  const heldByBinding = await Promise.all(remaining.map((other) => permissionsBy(forecast, other, 'after')));
  const held = heldByBinding.flat();
  const heldBefore = await permissionsBy(forecast, binding, 'before');
  return heldBefore.filter((permission) => !isGranted(permission, held));
}

async function namespacesBoundBy(forecast: Forecast, binding: Binding): Promise<Set<string>> {
  const accounts = (binding.subjects ?? []).flatMap((subject) => accountsOf(subject, binding) ?? []);
  if (accounts.every(({ namespace }) => namespace !== undefined))
    return new Set(accounts.flatMap(({ namespace }) => namespace ?? []));
  return new Set((await forecast.objects(NAMESPACES)).after.map(({ metadata }) => metadata.name));
}

/** "get/list pods, update deployments.apps" */
function formatPermissions(permissions: readonly Permission[]): string {
  const targetOf = ({ resource, group, name }: Permission): string =>
    `${resource}${group && `.${group}`}${name ? ` ${name}` : ''}`;
  const byTarget = [...groupBy(permissions, targetOf)];
  return listDistinct(
    byTarget.map(([target, own]) => `${[...new Set(own.map(({ verb }) => verb))].join('/')} ${target}`),
  );
}

export async function permissionsInUse(forecast: Forecast): Promise<string[]> {
  const lines: string[] = [];
  for (const binding of await weakenedBindings(forecast)) {
    for (const namespace of await namespacesBoundBy(forecast, binding)) {
      const running = (await forecast.podGroups(namespace)).after.filter(
        ({ state, spec }) => state !== 'idle' && getsToken(spec),
      );
      for (const [name, groups] of groupBy(running, ({ spec }) => serviceAccountOf(spec))) {
        const account = { namespace, name };
        const lost = binds(binding, account) ? await permissionsLost(forecast, binding, account) : [];
        if (lost.length === 0) continue;
        const title = titleOf(binding.kind, binding.metadata);
        lines.push(
          `${title} is in use: ${ownersAmong(groups)} (service account ${namespace}/${name}) may no longer ${formatPermissions(lost)}`,
        );
      }
    }
  }
  return lines;
}

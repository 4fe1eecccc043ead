// ConfigMaps, Secrets, service accounts and claims that change or go while pods use them.
import { groupBy, listSome, plural } from '@bowline/kit';
import {
  CLAIMS,
  CONFIG_MAPS,
  GATEWAYS,
  INGRESSES,
  SECRETS,
  SERVICE_ACCOUNTS,
  type Gateway,
  type Ingress,
} from '../../../objects/kinds.ts';
import { fieldOf, isFields } from '../../../objects/json.ts';
import type { KubeObject } from '../../../objects/object.ts';
import { lookUpBy } from '../../../relations/look-up.ts';
import { ownerNameOf, type PodGroup } from '../../../relations/pod-groups.ts';
import { serviceAccountOf } from '../../../relations/references.ts';
import { certificatesOf } from '../../../relations/traffic.ts';
import { allReferencesOf, type Reference } from '../../../objects/workloads/pod-references.ts';
import { titleOfEffect, type Effect } from './effects.ts';
import type { Forecast } from './forecast.ts';
import { listDistinct, namesAmong, ownersAmong } from './wording.ts';

interface Use {
  group: PodGroup;
  reference: Reference;
}

const byReference = lookUpBy<PodGroup>(({ spec }) => allReferencesOf(spec).map(({ kind, name }) => `${kind}/${name}`));

async function usesOf(forecast: Forecast, { resource, namespace = '', name }: Effect): Promise<Use[]> {
  const { after } = await forecast.podGroups(namespace);
  return byReference(after, `${resource.kind}/${name}`).flatMap((group) =>
    allReferencesOf(group.spec)
      .filter((reference) => reference.kind === resource.kind && reference.name === name)
      .map((reference) => ({ group, reference })),
  );
}

/** "Deployment web (variable PORT, volume settings)" */
function formatUses(uses: readonly Use[]): string {
  const byOwner = [...groupBy(uses, ({ group }) => ownerNameOf(group))];
  return listDistinct(
    byOwner.map(([owner, own]) => `${owner} (${listDistinct(own.map(({ reference }) => reference.use))})`),
  );
}

/** Warnings for the loss of `what`: one for the uses that need it, and one for those that run without it. */
function linesOnLoss(what: string, uses: readonly Use[], isNeeded: (reference: Reference) => boolean): string[] {
  const needing = uses.filter(({ reference }) => isNeeded(reference));
  const others = uses.filter(({ reference }) => !isNeeded(reference));
  const lines: string[] = [];
  if (needing.length > 0) lines.push(`${what} is in use: new pods will not start for ${formatUses(needing)}`);
  if (others.length > 0) lines.push(`${what} is in use: pods will run without it for ${formatUses(others)}`);
  return lines;
}

async function otherUsesOfSecret(forecast: Forecast, effect: Effect): Promise<string[]> {
  const { namespace = '', name } = effect;
  const [groups, accounts, ingresses, gateways] = await Promise.all([
    forecast.podGroups(namespace),
    forecast.objects(SERVICE_ACCOUNTS, namespace),
    forecast.objects(INGRESSES, namespace),
    forecast.objects(GATEWAYS, namespace),
  ]);
  const pullsWithIt = (holder: { imagePullSecrets?: { name?: string }[] }): boolean =>
    holder.imagePullSecrets?.some((secret) => secret.name === name) ?? false;
  const pulling = [
    ...groups.after.filter(({ spec }) => pullsWithIt(spec)).map(({ owner }) => owner),
    ...accounts.after.filter(pullsWithIt),
  ];
  const entries: (Ingress | Gateway)[] = [...ingresses.after, ...gateways.after];
  const serving = entries.filter((entry) =>
    certificatesOf(entry).some((secret) => secret.name === name && (secret.namespace ?? namespace) === namespace),
  );
  const lines: string[] = [];
  if (pulling.length > 0)
    lines.push(`${titleOfEffect(effect)} is in use: images are pulled with it for ${namesAmong(pulling)}`);
  if (serving.length > 0)
    lines.push(`${titleOfEffect(effect)} is in use: it is the TLS certificate of ${namesAmong(serving)}`);
  return lines;
}

function entriesOf(object: KubeObject): Map<string, unknown> {
  const maps = [fieldOf(object, 'data'), fieldOf(object, 'binaryData')].filter(isFields);
  return new Map(maps.flatMap((map) => Object.entries(map)));
}

/** Pods that have read the old value, and will not read it again. */
function staleLines(
  title: string,
  uses: readonly Use[],
  changed: readonly string[],
  added: readonly string[],
): string[] {
  const isStale = ({ group, reference: { isReadOnce, key, isOptional } }: Use): boolean => {
    // A pod that needs a key which is only now added has not started.
    const isAffected = key === undefined || changed.includes(key) || (isOptional && added.includes(key));
    return isReadOnce && isAffected && group.podNames.length > 0;
  };
  const byOwner = groupBy(uses.filter(isStale), ({ group }) => ownerNameOf(group));
  return [...byOwner.values()].map((own) => {
    const pods = [...new Set(own.flatMap(({ group }) => group.podNames))].sort();
    return `${title}: ${plural(pods.length, 'pod')} of ${formatUses(own)} will keep the old value until restarted: ${listSome(pods, 5)}`;
  });
}

function changedKeys(before: KubeObject, after: KubeObject): Record<'removed' | 'added' | 'changed', string[]> {
  const was = entriesOf(before);
  const is = entriesOf(after);
  return {
    removed: [...was.keys()].filter((key) => !is.has(key)),
    added: [...is.keys()].filter((key) => !was.has(key)),
    changed: [...was.keys()].filter((key) => is.has(key) && is.get(key) !== was.get(key)),
  };
}

async function linesOnRemovedKeys(forecast: Forecast, effect: Effect, removed: readonly string[]): Promise<string[]> {
  if (removed.length === 0) return [];
  const title = titleOfEffect(effect);
  const usesOfKey = groupBy(await usesOf(forecast, effect), ({ reference }) => reference.key ?? '');
  const named = removed.flatMap((key) =>
    linesOnLoss(`the key ${key} of ${title}`, usesOfKey.get(key) ?? [], ({ isOptional }) => !isOptional),
  );
  return [...named, ...linesOnLoss(`the key ${listSome(removed)} of ${title}`, usesOfKey.get('') ?? [], () => false)];
}

function effectsOnSettings(forecast: Forecast): Effect<KubeObject>[] {
  return [...forecast.effectsOn<KubeObject>(CONFIG_MAPS), ...forecast.effectsOn<KubeObject>(SECRETS)];
}

export async function podsWithOldValues(forecast: Forecast): Promise<string[]> {
  const lines: string[] = [];
  for (const effect of effectsOnSettings(forecast)) {
    if (!effect.before || !effect.after) continue;
    const { removed, added, changed } = changedKeys(effect.before, effect.after);
    if (removed.length + added.length + changed.length === 0) continue;
    lines.push(...staleLines(titleOfEffect(effect), await usesOf(forecast, effect), changed, added));
  }
  return lines;
}

export async function settingsInUse(forecast: Forecast): Promise<string[]> {
  const lines: string[] = [];
  for (const effect of effectsOnSettings(forecast)) {
    const { before, after, resource } = effect;
    if (before && after)
      lines.push(...(await linesOnRemovedKeys(forecast, effect, changedKeys(before, after).removed)));
    if (after) continue;
    lines.push(...linesOnLoss(titleOfEffect(effect), await usesOf(forecast, effect), ({ isOptional }) => !isOptional));
    if (resource.kind === SECRETS.kind) lines.push(...(await otherUsesOfSecret(forecast, effect)));
  }
  return lines;
}

async function deletedInUse(
  forecast: Forecast,
  effects: readonly Effect<unknown>[],
  isUsedBy: (group: PodGroup, name: string) => boolean,
  harm: string,
): Promise<string[]> {
  const lines: string[] = [];
  for (const effect of effects.filter(({ after }) => !after)) {
    const { after } = await forecast.podGroups(effect.namespace ?? '');
    const users = after.filter((group) => isUsedBy(group, effect.name));
    if (users.length > 0) lines.push(`${titleOfEffect(effect)} is in use by ${ownersAmong(users)}: ${harm}`);
  }
  return lines;
}

export function accountsInUse(forecast: Forecast): Promise<string[]> {
  const runsAs = ({ spec }: PodGroup, name: string): boolean => serviceAccountOf(spec) === name;
  const harm = 'the tokens of running pods stop working, and no pod can be made while it is missing';
  return deletedInUse(forecast, forecast.effectsOn(SERVICE_ACCOUNTS), runsAs, harm);
}

export function claimsInUse(forecast: Forecast): Promise<string[]> {
  const mounts = ({ spec }: PodGroup, name: string): boolean =>
    spec.volumes?.some(({ persistentVolumeClaim }) => persistentVolumeClaim?.claimName === name) ?? false;
  return deletedInUse(
    forecast,
    forecast.effectsOn(CLAIMS),
    mounts,
    'it goes when its last pod does, and no new pod can mount it',
  );
}

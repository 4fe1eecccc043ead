// Edits to the ConfigMaps and Secrets that a pod is given, and whether they have reached it.
import { formatTime, listSome } from '@bowline/kit';
import { dataKeysAmong, keyEditsOf, type KeyEdit } from '../../objects/edits.ts';
import { pathsOf } from '../../objects/history/remembered-change.ts';
import { fieldOf } from '../../objects/json.ts';
import { CONFIG_MAPS, SECRETS, type Pod } from '../../objects/kinds.ts';
import type { KubeObject } from '../../objects/object.ts';
import type { Reference } from '../../objects/workloads/pod-references.ts';
import { runningContainersOf, startOf } from '../../objects/workloads/ready.ts';
import { referencesOf } from '../../relations/settings.ts';
import { keyOf, refOf } from '../../objects/object-ref.ts';
import { earliestTimeOf, formatWhen, isOwnPutBack, pastEditsOf } from '../facts/history.ts';
import { distinct, type PastChange } from '../finding.ts';
import type { Snapshot } from '../snapshot.ts';

export interface ConfigEdit {
  object: KubeObject;
  /** In milliseconds. */
  time: number;
  /** Those among which the edit was. */
  keys: string[];
  /** When the container that gets it started. */
  startedAt: number;
  /** "key TIMEOUT was edited at 2025-01-31T09:00:00Z by kubectl-patch" */
  description: string;
  /** The container started before the edit. */
  isAfterStart: boolean;
  /** It gets the value as a variable or by subPath, and so only when it starts. */
  isReadOnce: boolean;
  /** Set if `k8s.history` has kept it. */
  past?: PastChange;
  /** Bowline made it, to put an earlier edit back. */
  isOwnPutBack?: boolean;
}

export function formatKeyEdit({ keys, time, manager }: KeyEdit): string {
  const which = keys.length === 1 ? `key ${keys[0]}` : `one of the keys ${listSome(keys, 6)}`;
  return `${which} was edited at ${formatTime(Date.parse(time))} by ${manager}`;
}

/** The one edit that the object itself tells of. */
function lastEditOf(object: KubeObject, { key, isReadOnce }: Reference, startedAt: number): ConfigEdit | undefined {
  const edit = keyEditsOf(object).find(({ keys }) => key === undefined || keys.includes(key));
  const time = Date.parse(edit?.time ?? object.metadata.creationTimestamp ?? '');
  const isAfterStart = time > startedAt;
  // With no edit, it is news only if it was deleted and made again under the running container.
  if (!edit && !isAfterStart) return undefined;
  const description = edit ? formatKeyEdit(edit) : `it was created anew at ${formatTime(time)}`;
  const keys = edit?.keys ?? Object.keys(fieldOf(object, 'data') ?? {});
  return { object, time, keys, startedAt, description, isAfterStart, isReadOnce };
}

function rememberedEditsOf(
  object: KubeObject,
  { key, isReadOnce }: Reference,
  startedAt: number,
  all: readonly PastChange[],
): ConfigEdit[] {
  return all.flatMap((past) => {
    const keys = dataKeysAmong(pathsOf(past.change));
    if (!keys.some((changed) => key === undefined || changed === key)) return [];
    const time = earliestTimeOf(past.change);
    const isExact = !past.change.fields.some(({ isUnsure }) => isUnsure);
    const several = isExact ? `keys ${listSome(keys, 6)} were` : `one of the keys ${listSome(keys, 6)} was`;
    const description = `${keys.length === 1 ? `key ${keys[0]} was` : several} edited ${formatWhen(past.change)}`;
    return {
      object,
      time,
      keys,
      startedAt,
      description,
      isAfterStart: time > startedAt,
      isReadOnce,
      past,
      isOwnPutBack: isOwnPutBack(past, all),
    };
  });
}

/** Newest first. */
function editsOf(reference: Reference, pod: Pod, startedAt: number, snapshot: Snapshot): ConfigEdit[] {
  const resource = reference.kind === 'Secret' ? SECRETS : CONFIG_MAPS;
  const { namespace } = pod.metadata;
  const object = snapshot.find<KubeObject>(resource, namespace, reference.name);
  const all = pastEditsOf({ kind: resource.kind, namespace, name: reference.name }, snapshot);
  if (!object) return [];
  const remembered = rememberedEditsOf(object, reference, startedAt, all);
  const last = lastEditOf(object, reference, startedAt);
  // The history knows better which keys a write has changed, also if those are none that the pod gets.
  const isRemembered = all.some(({ change }) => change.writtenAt === last?.time);
  return last && !isRemembered ? [...remembered, last].sort((a, b) => b.time - a.time) : remembered;
}

/** All that are known, the newest first. Without a history, that is the latest of each object. */
export function allConfigEditsOf(pod: Pod, snapshot: Snapshot): ConfigEdit[] {
  const edits = runningContainersOf(pod).flatMap((container) =>
    referencesOf(pod, container).flatMap((reference) =>
      editsOf(reference, pod, startOf(pod, container), snapshot).reverse(),
    ),
  );
  // Times have whole seconds, and only the history knows the order within one.
  const oldestFirst = edits.sort(
    (a, b) => a.time - b.time || (a.past?.change.seenAt ?? 0) - (b.past?.change.seenAt ?? 0),
  );
  const unique = distinct(oldestFirst, ({ object, past }) => past?.change.id ?? keyOf(refOf(object)));
  return unique.reverse().sort((a, b) => b.time - a.time);
}

/** The latest edit of each, the newest first. */
export function configEditsOf(pod: Pod, snapshot: Snapshot): ConfigEdit[] {
  const oldestFirst = allConfigEditsOf(pod, snapshot).reverse();
  return distinct(oldestFirst, ({ object }) => keyOf(refOf(object))).sort((a, b) => b.time - a.time);
}

// The creation, edits and pending deletion of any object, from its metadata.
import { listSome, type ObjectRef } from '@bowline/kit';
import { allowsNamespace } from '../../cluster/scope.ts';
import { CHANGE_CAUSE } from '../../cluster/workloads/revisions.ts';
import {
  dataKeysAmong,
  isByControlPlane,
  isControllersOwn,
  isDefaultAccount,
  pathEditsOf,
  type PathEdit,
} from '../../objects/edits.ts';
import { formatFieldPath, valueAt, type FieldPath } from '../../objects/field-changes.ts';
import { formatJson } from '../../objects/json.ts';
import { CONFIG_MAPS, isA, NAMESPACES, SECRETS, SERVICE_ACCOUNTS } from '../../objects/kinds.ts';
import { showable } from '../../objects/masking/show.ts';
import type { KubeObject } from '../../objects/object.ts';
import { isSameResource, type Resource } from '../../objects/resource.ts';
import { fieldSelector } from '../../objects/selector.ts';
import { managerOf } from '../../objects/workloads/managers.ts';
import { refOf } from '../../objects/object-ref.ts';
import { secondsOf, type Change } from './change.ts';
import { helmChangeOf } from './helm.ts';
import type { ChangeReader } from './reader.ts';

/** Up to this many fields are named in full, with their present values. More are named by their first two steps. */
const FEW_FIELDS = 4;
const MOST_NAMES = 8;

export const isChangeCause = (path: FieldPath): boolean => path.length === 3 && path[2] === CHANGE_CAUSE;

export const holdsKeys = ({ kind }: Pick<ObjectRef, 'kind'>): boolean =>
  kind === CONFIG_MAPS.kind || kind === SECRETS.kind;

/** "edited: key TIMEOUT", or "edited, among: spec.ports, spec.selector" where it is not known which changed. */
export function describeEdit(subject: ObjectRef, paths: readonly FieldPath[], isExact: boolean): string {
  const start = isExact ? 'edited:' : 'edited, among:';
  const keys = holdsKeys(subject) ? dataKeysAmong(paths) : [];
  if (keys.length > 0) return `${start} ${keys.length === 1 ? 'key' : 'keys'} ${listSome(keys, MOST_NAMES)}`;

  const named = paths.length <= FEW_FIELDS ? paths : paths.map((path) => path.slice(0, 2));
  const metadataLast = named.toSorted((a, b) => Number(a[0] === 'metadata') - Number(b[0] === 'metadata'));
  return `${start} ${listSome([...new Set(metadataLast.map(formatFieldPath))], MOST_NAMES)}`;
}

/** The path as far as the object can be followed along it. An item that has no name ends it at its list. */
function reachablePart(object: KubeObject, path: FieldPath): FieldPath {
  const end = path.findIndex((step, at) => typeof step !== 'string' && !valueAt(object, path.slice(0, at + 1)));
  return end < 0 ? path : path.slice(0, end);
}

async function readPresentValues(
  { cluster, redactor }: ChangeReader,
  resource: Resource<KubeObject>,
  { namespace, name }: ObjectRef,
  paths: readonly FieldPath[],
): Promise<string[]> {
  const object = showable(await cluster.get({ resource, namespace, name }), redactor);
  const lines = paths
    .map((path) => reachablePart(object, path))
    .map((path) => `now ${formatFieldPath(path)}: ${formatJson(valueAt(object, path))}`);
  return [...new Set(lines)];
}

export function changeOfEdit(
  reader: ChangeReader,
  resource: Resource<KubeObject>,
  object: KubeObject,
  { time, manager, paths, isExact }: PathEdit,
): Change {
  const subject = refOf(object);
  const showsValues = !holdsKeys(subject) && paths.length <= FEW_FIELDS;
  // `kubectl --record` writes the command line there, which for a Secret may hold its values.
  const hasCause = paths.some(isChangeCause) && !isA(SECRETS, object);
  return {
    ...subject,
    time: secondsOf(time),
    type: 'edit',
    what: describeEdit(subject, paths, isExact),
    isExact,
    by: manager,
    cause: hasCause ? object.metadata.annotations?.[CHANGE_CAUSE] : undefined,
    unit: managerOf(object)?.unit,
    readDetails: showsValues ? () => readPresentValues(reader, resource, subject, paths) : undefined,
  };
}

/** Its creation, and its deletion if that is still under way. */
export function lifeChangesOf(object: KubeObject, edits: readonly PathEdit[]): Change[] {
  const { creationTimestamp, deletionTimestamp, deletionGracePeriodSeconds = 0 } = object.metadata;
  const subject = refOf(object);
  const by = edits.find(({ isCreation }) => isCreation)?.manager;
  const creation: Change = { ...subject, time: secondsOf(creationTimestamp), type: 'creation', what: 'created', by };
  if (!deletionTimestamp) return [creation];
  const time = secondsOf(deletionTimestamp) - deletionGracePeriodSeconds;
  return [{ ...subject, time, type: 'deletion', what: 'deleted, and is not gone yet' }, creation];
}

/** A quick test, before the fields are looked at. */
function wasWrittenSince({ metadata }: KubeObject, since: number): boolean {
  const writes = (metadata.managedFields ?? []).filter(({ subresource }) => subresource !== 'status');
  const times = [metadata.creationTimestamp, metadata.deletionTimestamp, ...writes.map(({ time }) => time)];
  return times.some((time) => secondsOf(time) >= since);
}

function changesOf(reader: ChangeReader, resource: Resource<KubeObject>, object: KubeObject): Change[] {
  const edits = pathEditsOf(object);
  const life = lifeChangesOf(object, edits);
  const edited = edits.filter((edit) => !edit.isCreation).map((edit) => changeOfEdit(reader, resource, object, edit));
  // Whoever asks about a kind, such as pods, wants its controller's writes too.
  if (reader.question.kinds && !isControllersOwn(object)) return [...edited, ...life];

  const isRoutine = isControllersOwn(object) || isDefaultAccount(object);
  return [...edited, ...(isRoutine ? [] : life)].filter((change) => !isByControlPlane(change));
}

export function readObjectChanges(reader: ChangeReader, resource: Resource<KubeObject>): Promise<Change[]> {
  const { question, cluster } = reader;
  const isNamespaces = isSameResource(resource, NAMESPACES);
  const name = isNamespaces ? question.namespace : undefined;
  const options = { metadataOnly: true, fieldSelector: name && fieldSelector({ 'metadata.name': name }) };
  return reader.collect(resource, options, (object) => {
    if (isNamespaces && !allowsNamespace(cluster.config.scope, object.metadata.name)) return [];
    // Most service accounts are empty, and stay so.
    if (reader.asksAboutName(object.metadata.name) && object.kind !== SERVICE_ACCOUNTS.kind)
      reader.noteIfUntracked(object);
    if (!wasWrittenSince(object, question.since)) return [];
    const release = question.kinds ? undefined : helmChangeOf(reader, object);
    const changes = release ? [release] : changesOf(reader, resource, object);
    return changes.filter((change) => reader.asksAboutName(change.name));
  });
}

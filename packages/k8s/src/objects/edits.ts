// When an object was edited and by which program, from its `managedFields`. Each entry there has a field manager, the
// fields that it owns, and one time for all of them: that of its last write. Old values are not kept.
//
// Measured on Kubernetes 1.34:
// - An update (`kubectl patch`, `edit`, `replace`, `set`) takes over only the fields whose values it changes.
// - An update that only removes a field leaves no trace. An apply that removes one renews its time.
// - A write to `/scale` has a manager and no time.
// - An object that was created with no fields, such as an empty ConfigMap, has no entries, and updates add none.
import type { ManagedFieldsEntry } from 'kubernetes-types/meta/v1.d.ts';
import { isA, ROOT_CA, SERVICE_ACCOUNTS } from './kinds.ts';
import { formatFieldPath, type FieldPath, type PathStep } from './field-changes.ts';
import { fieldOf, isFields, parseJsonDocument } from './json.ts';
import { LAST_APPLIED, type KubeObject } from './object.ts';

/** One manager's last write. */
export interface Edit {
  time: string;
  /** A program, such as `kubectl-edit` or `helm`. Kubernetes does not record the person. */
  manager: string;
  isCreation: boolean;
  /** All that the manager owns, such as `data.TIMEOUT`. The write changed at least one, or removed another. */
  fields: string[];
}

export interface PathEdit extends Omit<Edit, 'fields'> {
  paths: FieldPath[];
  /** Whether the write is known to have changed the one field of `paths`. */
  isExact: boolean;
}

/** The last write to the data of a ConfigMap or Secret. */
export interface KeyEdit {
  time: string;
  manager: string;
  keys: string[];
  /** False if the manager owns more than one field: then what changed is among `keys`, or was a label or a removal. */
  isExact: boolean;
}

const DATA_FIELDS = new Set<PathStep | undefined>(['data', 'binaryData', 'stringData']);

const BOOKKEEPING_METADATA = new Set<PathStep | undefined>(['finalizers', 'ownerReferences', 'generateName']);

const LEADER_LOCK = 'control-plane.alpha.kubernetes.io/leader';

/** How the keys of annotations begin that programs keep for themselves. */
const BOOKKEEPING_ANNOTATIONS = [
  LAST_APPLIED,
  'deployment.kubernetes.io/',
  'deprecated.daemonset.template.generation',
  'autoscaling.alpha.kubernetes.io/',
  'endpoints.kubernetes.io/',
  'node.alpha.kubernetes.io/',
  'volumes.kubernetes.io/',
  'csi.volume.kubernetes.io/',
  'pv.kubernetes.io/',
  'meta.helm.sh/',
  'argocd.argoproj.io/tracking-id',
  'argocd.argoproj.io/refresh',
  'reconcile.fluxcd.io/',
  'cloud.google.com/neg-status',
  'ingress.kubernetes.io/backends',
  'field.cattle.io/publicEndpoints',
];

/** ConfigMaps that controllers publish, or keep their state in. */
const CONTROLLERS_CONFIG_MAPS = new Set([
  ROOT_CA,
  'openshift-service-ca.crt',
  'istio-ca-root-cert',
  'cluster-autoscaler-status',
  'kube-apiserver-legacy-service-account-token-tracking',
]);

const CONTROL_PLANE = new Set([
  'kube-apiserver',
  'kube-controller-manager',
  'kube-scheduler',
  'clusterrole-aggregation-controller',
]);

/** Commands that cannot create an object. */
const ONLY_EDITS = /^kubectl-(?:annotate|edit|label|patch|replace|rollout|set|taint|cordon|drain)$/;

/** A key of `fieldsV1`: `f:NAME` is a field, `k:{…}` a list's item by its keys, and `v:…` one by its value. */
function stepOf(key: string): PathStep {
  const text = key.slice(2);
  if (key.startsWith('f:')) return text;
  const itemKeys = parseJsonDocument(text);
  if (!isFields(itemKeys)) return { name: text.replaceAll('"', '') };
  const values = Object.values(itemKeys).filter((value) => value !== 'TCP');
  return { name: values.join('-') };
}

function leavesOf(fields: unknown, path: FieldPath): FieldPath[] {
  // The key "." stands for the map or the item itself.
  const keys = isFields(fields) ? Object.keys(fields).filter((key) => key !== '.') : [];
  if (keys.length === 0) return path.length === 0 ? [] : [path];
  return keys.flatMap((key) => leavesOf(fieldOf(fields, key), [...path, stepOf(key)]));
}

export const isBookkeepingAnnotation = (key: string): boolean =>
  BOOKKEEPING_ANNOTATIONS.some((start) => key.startsWith(start));

export function isBookkeeping([top, field, key]: FieldPath): boolean {
  if (top === 'status') return true;
  // An emptied map stays with the manager that made it.
  if (DATA_FIELDS.has(top)) return field === undefined;
  if (top !== 'metadata') return false;
  if (BOOKKEEPING_METADATA.has(field) || typeof key !== 'string') return true;
  return field === 'annotations' && isBookkeepingAnnotation(key);
}

/** Whether a controller keeps the object for itself, so that no write to it is news. */
export function isControllersOwn({ kind, metadata }: KubeObject): boolean {
  if (metadata.annotations?.[LEADER_LOCK] !== undefined) return true;
  if (kind === 'ConfigMap') return CONTROLLERS_CONFIG_MAPS.has(metadata.name);
  if (kind !== 'Secret') return false;
  const isHelmRecord = metadata.name.startsWith('sh.helm.release.');
  return isHelmRecord || metadata.annotations?.['kubernetes.io/service-account.uid'] !== undefined;
}

/** Whether one of Kubernetes' own programs wrote it. What they write follows from another change. */
export const isByControlPlane = ({ by = '' }: { by?: string | undefined }): boolean => CONTROL_PLANE.has(by);

/** It comes and goes with its namespace. */
export const isDefaultAccount = (object: KubeObject): boolean =>
  isA(SERVICE_ACCOUNTS, object) && object.metadata.name === 'default';

interface Write {
  entry: ManagedFieldsEntry;
  time: string;
  /** With bookkeeping. */
  paths: FieldPath[];
}

/** Only the manager that made a top-level map owns the map itself, beside its keys. */
function ownsWholeMap({ entry }: Write): boolean {
  const maps = Object.values(entry.fieldsV1 ?? {}).filter(isFields);
  return maps.some((map) => Object.hasOwn(map, '.') || Object.keys(map).length === 0);
}

/** Times are whole seconds, so several managers may have written in the second of the creation. */
function creationAmong(writes: readonly Write[], created: string): Write | undefined {
  // An entry is stamped before the object is, so it may be a second older.
  const candidates = writes.filter(({ time, entry }) => time <= created && !ONLY_EDITS.test(entry.manager ?? ''));
  const ranked = candidates.toSorted(
    (a, b) =>
      a.time.localeCompare(b.time) ||
      Number(ownsWholeMap(b)) - Number(ownsWholeMap(a)) ||
      b.paths.length - a.paths.length,
  );
  return ranked[0];
}

/** Whether any write but its creation and those of its status is on record. */
export function mayHaveEdits({ metadata: { managedFields = [], creationTimestamp = '' } }: KubeObject): boolean {
  const writes = managedFields.filter(({ subresource }) => subresource !== 'status');
  return (
    writes.length > 1 ||
    writes.some(({ time = '', manager = '' }) => time > creationTimestamp || ONLY_EDITS.test(manager))
  );
}

/** Newest first. In the second of the creation, the creation is the oldest. */
function writesOf(object: KubeObject): (Write & { isCreation: boolean })[] {
  if (isControllersOwn(object)) return [];
  const writes: Write[] = [];
  for (const entry of object.metadata.managedFields ?? []) {
    if (!entry.time || entry.subresource === 'status') continue;
    writes.push({ entry, time: entry.time, paths: leavesOf(entry.fieldsV1, []) });
  }
  const creation = creationAmong(writes, object.metadata.creationTimestamp ?? '');
  return writes
    .map((write) => ({ ...write, isCreation: write === creation }))
    .sort((a, b) => b.time.localeCompare(a.time) || Number(a.isCreation) - Number(b.isCreation));
}

/** As `editsOf`, for those who go on to look at the fields. */
export function pathEditsOf(object: KubeObject): PathEdit[] {
  const edits = writesOf(object).map(({ entry, time, paths, isCreation }) => ({
    time,
    manager: entry.manager ?? 'unknown',
    isCreation,
    paths: paths.filter((path) => !isBookkeeping(path)),
    isExact: entry.operation === 'Update' && paths.length === 1,
  }));
  return edits.filter(({ paths, isCreation }) => isCreation || paths.length > 0);
}

/**
 * Each manager's last write, newest first, without status, bookkeeping and controllers' churn. The creation is among
 * them only while its manager has not written again. Metadata is enough: the object needs no spec or data.
 */
export function editsOf(object: KubeObject): Edit[] {
  return pathEditsOf(object).map(({ time, manager, isCreation, paths }) => ({
    time,
    manager,
    isCreation,
    fields: paths.map(formatFieldPath),
  }));
}

export const isReplicas = ([top, field]: FieldPath): boolean => top === 'spec' && field === 'replicas';

/** The keys of a ConfigMap or Secret that these paths lead to. */
export function dataKeysAmong(paths: readonly FieldPath[]): string[] {
  const keys = paths.filter(([top]) => DATA_FIELDS.has(top)).map(([, key]) => key);
  return [...new Set(keys.filter((key) => typeof key === 'string'))];
}

/** Each manager's last write to the data of a ConfigMap or Secret after its creation, newest first. */
export function keyEditsOf(object: KubeObject): KeyEdit[] {
  return pathEditsOf(object)
    .filter(({ isCreation }) => !isCreation)
    .map(({ time, manager, paths, isExact }) => ({ time, manager, keys: dataKeysAmong(paths), isExact }))
    .filter(({ keys }) => keys.length > 0);
}

/** The edits after its creation that touch its spec, newest first, each with only those fields. */
export function specEditsOf(object: KubeObject): Edit[] {
  const edits = editsOf(object).map((edit) => ({
    ...edit,
    fields: edit.fields.filter((field) => field.startsWith('spec.')),
  }));
  return edits.filter(({ isCreation, fields }) => !isCreation && fields.length > 0);
}

/** The manager that last set the replicas through `/scale`, as `kubectl scale` and autoscalers do. */
export function scalerOf({ metadata }: KubeObject): string | undefined {
  return metadata.managedFields?.find(({ subresource }) => subresource === 'scale')?.manager;
}

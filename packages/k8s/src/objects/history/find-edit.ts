// What differs between two versions of an object, and which program wrote it.
import { isBookkeeping, isReplicas, pathEditsOf, scalerOf, type PathEdit } from '../edits.ts';
import { diffFields, valueAt, type FieldChange, type FieldPath } from '../field-changes.ts';
import { formatJson, parseJsonDocument, sameJson } from '../json.ts';
import type { KubeObject } from '../object.ts';
import { jsonPatchBack } from './json-patch.ts';
import { contentOfKept, type KeptObject } from './kept-object.ts';
import { isMasked, type ChangedField, type RememberedChange } from './remembered-change.ts';

export type FoundEdit = Pick<RememberedChange, 'fields' | 'operations' | 'by' | 'writtenAt'>;

/** How many steps two paths share from their start. */
function sharedSteps(a: FieldPath, b: FieldPath): number {
  const differing = a.findIndex((step, at) => !sameJson(step, b[at]));
  return differing < 0 ? a.length : differing;
}

/** Whether one of the two paths leads into the other, or both are the same. */
export const overlap = (a: FieldPath, b: FieldPath): boolean => sharedSteps(a, b) === Math.min(a.length, b.length);

/** A server-side apply of a Secret owns the keys under `stringData`, while their values end up under `data`. */
function asStored(path: FieldPath): FieldPath {
  return path[0] === 'stringData' ? ['data', ...path.slice(1)] : path;
}

/** The masked values that changed, and look the same as before. */
function hiddenChanges(before: KeptObject, after: KeptObject, writes: readonly PathEdit[]): ChangedField[] {
  const newPaths = writes.filter(({ time }) => time > before.lastWrite).flatMap(({ paths }) => paths);
  const content = after.hidden && contentOfKept(after);
  const fields: ChangedField[] = [];
  for (const [key, digest] of after.hidden ?? []) {
    const path = parseJsonDocument(key) as FieldPath;
    const value = valueAt(content, path);
    const field = { path, before: value, after: value };
    if (before.digest === undefined) {
      // No digest is stored, so after a restart only `managedFields` can tell what was written.
      if (newPaths.some((written) => overlap(written, path))) fields.push({ ...field, isUnsure: true });
    } else if (before.hidden?.has(key) && before.hidden.get(key) !== digest) {
      fields.push(field);
    }
  }
  return fields;
}

/** A writer takes over the fields that it sets. One that only removes fields shows, if at all, by its later time. */
function writerOf(fields: readonly ChangedField[], before: KeptObject, writes: readonly PathEdit[]) {
  const set = fields.find(({ after }) => after !== undefined);
  if (!set) return writes.find(({ time }) => time > before.lastWrite);
  const closeness = ({ paths }: PathEdit): number =>
    paths.reduce((most, path) => Math.max(most, sharedSteps(path, set.path)), 0);
  const recent = writes.filter((write) => write.time >= before.lastWrite && closeness(write) > 0);
  return recent.sort((a, b) => b.time.localeCompare(a.time) || closeness(b) - closeness(a))[0];
}

/** `object` is what `after` was made from. Undefined if nothing but bookkeeping has changed. */
export function findEdit(before: KeptObject, after: KeptObject, object: KubeObject): FoundEdit | undefined {
  const content = contentOfKept(after);
  const writes = pathEditsOf(object).map((write) => ({ ...write, paths: write.paths.map(asStored) }));
  const visible: FieldChange[] = diffFields(contentOfKept(before), content).filter(({ path }) => !isBookkeeping(path));
  const visiblePaths = new Set(visible.map(({ path }) => formatJson(path)));
  const hidden = hiddenChanges(before, after, writes).filter(
    ({ path }) => !isBookkeeping(path) && !visiblePaths.has(formatJson(path)),
  );
  const fields = [...visible.map(({ path, before: was, after: is }) => ({ path, before: was, after: is })), ...hidden];
  if (fields.length === 0) return undefined;

  const isInList = visible.some(({ path }) => path.some((step) => typeof step !== 'string'));
  const mayGoBack = !fields.some((field) => isMasked(field.before));
  const operations = isInList && mayGoBack ? jsonPatchBack(visible, content) : undefined;
  // A write to `/scale` has a manager and no time.
  const scaler = fields.every(({ path }) => isReplicas(path)) ? scalerOf(object) : undefined;
  const writer = scaler ? undefined : writerOf(fields, before, writes);
  return { fields, operations, by: scaler ?? writer?.manager, writtenAt: writer && Date.parse(writer.time) };
}

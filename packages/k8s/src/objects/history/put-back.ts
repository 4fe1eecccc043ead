// "Put this back": plain arguments for `k8s_apply`, which plans them against the live object like any others.
import { listSome, type Fix, type Redactor } from '@bowline/kit';
import { mergePatchBetween } from '../content.ts';
import { dataKeysAmong } from '../edits.ts';
import { formatFieldPath, withValuesAt, withValueAt } from '../field-changes.ts';
import { formatJson, isFields, parseJsonDocument, sameJson } from '../json.ts';
import { CLAIMS, NAMESPACES } from '../kinds.ts';
import { Masker } from '../masking/mask.ts';
import { isSameResource } from '../resource.ts';
import { overlap } from './find-edit.ts';
import { isMasked, isOfSecret, pathsOf, subjectOf } from './remembered-change.ts';
import type { ChangedField, RememberedChange } from './remembered-change.ts';

/** One of the two is set. `whyNot` is a sentence. */
export interface PutBack {
  fix?: Fix;
  whyNot?: string;
}

/** A fix that holds a secret must not be offered: once redacted, it would write the mask into the cluster. */
export function survivesMasking({ arguments: { patch, manifest } }: Fix, redactor: Redactor): boolean {
  const text = patch ?? manifest;
  if (typeof text !== 'string') return true;
  const data = parseJsonDocument(text);
  return redactor.redact(text) === text && sameJson(new Masker(redactor).mask(data), data);
}

const touches = ({ fields }: RememberedChange, { path }: ChangedField): boolean =>
  fields.some((other) => overlap(other.path, path));

/** Whether later edits have given each field its old value again. `later` is newest first, and of the same object. */
export function isBack({ fields, isTooLarge }: RememberedChange, later: readonly RememberedChange[]): boolean {
  const hasOldValue = (field: ChangedField): boolean => {
    const last = later.find((change) => touches(change, field));
    const now = last?.fields.find(({ path }) => sameJson(path, field.path));
    return now !== undefined && !last?.isTooLarge && !isMasked(field.before) && sameJson(now.after, field.before);
  };
  return !isTooLarge && fields.length > 0 && fields.every(hasOldValue);
}

function mergePatchBack({ fields }: RememberedChange): object {
  const editOf = ({ path, before, after }: ChangedField) => {
    // In a merge patch, null removes the key.
    const value = isFields(before) && isFields(after) ? mergePatchBetween(after, before) : (before ?? null);
    return { path, value };
  };
  return withValuesAt({}, fields.map(editOf)) as object;
}

function summaryOf(change: RememberedChange): string {
  const keys = dataKeysAmong(pathsOf(change));
  const names = keys.length > 0 ? keys : pathsOf(change).map(formatFieldPath);
  return `Put back the old ${names.length === 1 ? 'value' : 'values'} of ${listSome(names, 3)}`;
}

function editBack(change: RememberedChange, later: readonly RememberedChange[]): PutBack {
  if (later.some(({ verb }) => verb !== 'edit')) return { whyNot: 'The object has been deleted since.' };
  if (isBack(change, later)) return { whyNot: 'The old value is back already.' };
  const masked = change.fields.find(({ before }) => isMasked(before));
  if (masked)
    return { whyNot: `The old value of ${formatFieldPath(masked.path)} is masked, so it was not kept whole.` };

  const isInList = pathsOf(change).some((path) => path.some((step) => typeof step !== 'string'));
  if (isInList && !change.operations) return { whyNot: 'It changed too many fields for one patch.' };
  if (isInList && later.some((edit) => change.fields.some((field) => touches(edit, field))))
    return { whyNot: 'The same fields have been changed again since.' };
  const patch = formatJson(change.operations ?? mergePatchBack(change));
  const patchType = change.operations ? 'json' : 'merge';
  const args = { action: 'patch', ...subjectOf(change), patch_type: patchType, patch };
  return { fix: { summary: summaryOf(change), arguments: args } };
}

function deletionBack(change: RememberedChange, later: readonly RememberedChange[]): PutBack {
  const { resource, name, object } = change;
  if (later.length > 0) return { whyNot: 'It has been created again since.' };
  if ([CLAIMS, NAMESPACES].some((kind) => isSameResource(kind, resource)))
    return { whyNot: 'A new one would not have what it held.' };
  if (isMasked(object)) return { whyNot: 'It held a value that is masked, so it was not kept whole.' };
  // The controllers that set finalizers do so again.
  const manifest = formatJson(withValueAt(object, ['metadata', 'finalizers'], undefined));
  const args = { action: 'apply', ...subjectOf(change), manifest };
  return { fix: { summary: `Put back the deleted ${resource.kind} ${name}`, arguments: args } };
}

/** `later` are the changes that followed to objects of the same kind and name, newest first. A creation gives neither. */
export function putBackOf(change: RememberedChange, later: readonly RememberedChange[], redactor: Redactor): PutBack {
  if (change.verb === 'create') return {};
  if (isOfSecret(change)) return { whyNot: "A Secret's values are never kept." };
  if (change.isTooLarge) return { whyNot: 'Its values were too large to keep.' };
  if (change.owner) return { whyNot: `It belongs to ${change.owner}, whose controller decides what it holds.` };
  const putBack = change.verb === 'edit' ? editBack(change, later) : deletionBack(change, later);
  const isSafe = !putBack.fix || survivesMasking(putBack.fix, redactor);
  return isSafe ? putBack : { whyNot: 'A part of what it held looks like a secret, and would be masked.' };
}

// The JSON patch (RFC 6902) that takes field changes back. A merge patch would have to repeat each list whole.
import { valueAt, withValuesAt, type FieldChange, type FieldPath } from '../field-changes.ts';
import { asList, fieldOf } from '../json.ts';

/** Each change costs a copy of the object. */
const MOST_CHANGES = 200;

const escapeKey = (key: string): string => key.replaceAll('~', '~0').replaceAll('/', '~1');

/** "/spec/containers/0/image" */
function pointerTo(path: FieldPath, object: unknown): string {
  const parts = path.map((step, at) => {
    if (typeof step === 'string') return escapeKey(step);
    return asList(valueAt(object, path.slice(0, at))).findIndex((item) => fieldOf(item, 'name') === step.name);
  });
  return `/${parts.join('/')}`;
}

/** A pointer names an item by its place. These make the patch fail if another item has moved there. */
function testsOfNames(path: FieldPath, object: unknown): object[] {
  return path.flatMap((step, at) => {
    const itemPath = path.slice(0, at + 1);
    if (typeof step === 'string' || valueAt(object, itemPath) === undefined) return [];
    return { op: 'test', path: `${pointerTo(itemPath, object)}/name`, value: step.name };
  });
}

/** The one operation that turns `from` into `to`, which differ only at `path`. */
function operationAt(path: FieldPath, from: unknown, to: unknown): object {
  if (valueAt(to, path) === undefined) return { op: 'remove', path: pointerTo(path, from) };
  const missingAt = path.findIndex((_, at) => valueAt(from, path.slice(0, at + 1)) === undefined);
  if (missingAt < 0) return { op: 'replace', path: pointerTo(path, from), value: valueAt(to, path) };
  const missing = path.slice(0, missingAt + 1);
  return { op: 'add', path: pointerTo(missing, to), value: valueAt(to, missing) };
}

/** `after` is the object with the changes made. Undefined if they are too many. */
export function jsonPatchBack(changes: readonly FieldChange[], after: unknown): object[] | undefined {
  if (changes.length > MOST_CHANGES) return undefined;
  // What was added goes first, so that what was removed comes back to its own place.
  const additionsFirst = changes.toSorted((a, b) => Number(a.before !== undefined) - Number(b.before !== undefined));
  const operations: object[] = [];
  let object = after;
  for (const { path, before, index } of additionsFirst) {
    const next = withValuesAt(object, [{ path, value: before, index }]);
    operations.push(...testsOfNames(path, object), operationAt(path, object, next));
    object = next;
  }
  return operations;
}

// The difference between two objects, field by field. Plans show it, their IDs hash it, and undo reverses it.
import { fieldOf, isFields, keysOfBoth, sameJson, without, type Fields } from './json.ts';
import { LAST_APPLIED } from './object.ts';

/** A key, or the item of a list that has this name: its place may shift, and its name does not. */
export type PathStep = string | { name: string };
export type FieldPath = readonly PathStep[];

/** An absent value is undefined. */
export interface FieldChange {
  path: FieldPath;
  before?: unknown;
  after?: unknown;
  /** Where a removed item stood in its list. */
  index?: number | undefined;
}

/** kubectl's copy of the manifest, which only repeats the other changes. */
export const isLastApplied = ({ path }: FieldChange): boolean => path.length === 3 && path[2] === LAST_APPLIED;

type Named = Fields & { name: string };

function namedItems(list: unknown): Named[] | undefined {
  if (!Array.isArray(list) || !list.every((item): item is Named => typeof fieldOf(item, 'name') === 'string'))
    return undefined;
  return new Set(list.map(({ name }) => name)).size === list.length ? list : undefined;
}

/** Maps whose keys are each somebody's own, so that the first key added is no change to the whole map. */
function isOpenMap(path: FieldPath): boolean {
  const key = path.at(-1);
  return (
    key === 'labels' ||
    key === 'annotations' ||
    (path.length === 1 && (key === 'data' || key === 'binaryData' || key === 'spec'))
  );
}

function diffItems(before: Named[], after: Named[], path: FieldPath): FieldChange[] | undefined {
  const [earlier, later] = [before, after].map((items) => new Map(items.map((item) => [item.name, item]))) as [
    Map<string, Named>,
    Map<string, Named>,
  ];
  const kept = (a: typeof earlier, b: typeof earlier): string[] => [...a.keys()].filter((name) => b.has(name));
  // Order has a meaning, for init containers and variables.
  if (!sameJson(kept(earlier, later), kept(later, earlier))) return undefined;
  return [
    ...before.flatMap((item, index): FieldChange[] => {
      const itemPath = [...path, { name: item.name }];
      return later.has(item.name)
        ? diffFields(item, later.get(item.name), itemPath)
        : [{ path: itemPath, before: item, index }];
    }),
    ...after
      .filter(({ name }) => !earlier.has(name))
      .map((item) => ({ path: [...path, { name: item.name }], after: item })),
  ];
}

export function diffFields(before: unknown, after: unknown, path: FieldPath = []): FieldChange[] {
  const [was, is] = [before ?? undefined, after ?? undefined];
  const [wasMap, isMap] = isOpenMap(path) ? [was ?? {}, is ?? {}] : [was, is];
  if (isFields(wasMap) && isFields(isMap)) {
    return keysOfBoth(wasMap, isMap).flatMap((key) =>
      diffFields(fieldOf(wasMap, key), fieldOf(isMap, key), [...path, key]),
    );
  }
  if (sameJson(was, is)) return [];
  const [wasItems, isItems] = [namedItems(was ?? []), namedItems(is ?? [])];
  return (wasItems && isItems && diffItems(wasItems, isItems, path)) ?? [{ path, before: was, after: is }];
}

function childOf(value: unknown, step: PathStep): unknown {
  if (typeof step === 'string') return fieldOf(value, step) ?? undefined;
  return Array.isArray(value) ? value.find((item) => fieldOf(item, 'name') === step.name) : undefined;
}

export const valueAt = (value: unknown, path: FieldPath): unknown => path.reduce(childOf, value);

/** A copy with the value at the path set or, if it is undefined, removed. */
export function withValueAt(
  root: unknown,
  path: FieldPath,
  value: unknown,
  index?: number,
  done: FieldPath = [],
): unknown {
  const [step, ...rest] = path;
  if (step === undefined) return value;
  const child = withValueAt(childOf(root, step), rest, value, index, [...done, step]);
  if (typeof step === 'string') {
    const fields = isFields(root) ? root : {};
    const changed = child === undefined ? without(fields, [step]) : { ...fields, [step]: child };
    return Object.keys(changed).length === 0 && isOpenMap(done) && done.at(-1) !== 'spec' ? undefined : changed;
  }
  const items: unknown[] = Array.isArray(root) ? root : [];
  const place = items.findIndex((item) => fieldOf(item, 'name') === step.name);
  const changed = items.toSpliced(
    place < 0 ? (index ?? items.length) : place,
    place < 0 ? 0 : 1,
    ...(child === undefined ? [] : [child]),
  );
  return changed.length === 0 ? undefined : changed;
}

/** spec.containers[web].image, metadata.labels["app.kubernetes.io/name"] */
export function formatFieldPath(path: FieldPath): string {
  const format = (step: PathStep): string => {
    if (typeof step !== 'string')
      return /^[\w.-]+$/.test(step.name) ? `[${step.name}]` : `[${JSON.stringify(step.name)}]`;
    return /^[\w-]+$/.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`;
  };
  return path.map(format).join('').replace(/^\./, '');
}

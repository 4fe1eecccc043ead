// The difference between two objects, field by field. Plans show it, their IDs hash it, and undo reverses it.
import { groupBy } from '@bowline/kit';
import { fieldOf, isFields, keysOfBoth, sameJson, type Fields } from './json.ts';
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

/**
 * Maps in which each key may have another owner. Adding the first key counts as a change to that key, not to the map.
 */
function isOpenMap(path: FieldPath): boolean {
  const key = path.at(-1);
  return (
    key === 'labels' ||
    key === 'annotations' ||
    (path.length === 1 && (key === 'data' || key === 'binaryData' || key === 'spec'))
  );
}

function diffItems(before: Named[], after: Named[], path: FieldPath): FieldChange[] | undefined {
  const earlier = new Map(before.map((item) => [item.name, item]));
  const later = new Map(after.map((item) => [item.name, item]));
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
  // Null counts as absent.
  const was = before ?? undefined;
  const is = after ?? undefined;
  const whenAbsent = isOpenMap(path) ? {} : undefined;
  const wasMap = was ?? whenAbsent;
  const isMap = is ?? whenAbsent;
  if (isFields(wasMap) && isFields(isMap)) {
    return keysOfBoth(wasMap, isMap).flatMap((key) =>
      diffFields(fieldOf(wasMap, key), fieldOf(isMap, key), [...path, key]),
    );
  }
  if (sameJson(was, is)) return [];
  const wasItems = namedItems(was ?? []);
  const isItems = namedItems(is ?? []);
  const itemChanges = wasItems && isItems ? diffItems(wasItems, isItems, path) : undefined;
  return itemChanges ?? [{ path, before: was, after: is }];
}

function childOf(value: unknown, step: PathStep): unknown {
  if (typeof step === 'string') return fieldOf(value, step) ?? undefined;
  return Array.isArray(value) ? value.find((item) => fieldOf(item, 'name') === step.name) : undefined;
}

export const valueAt = (value: unknown, path: FieldPath): unknown => path.reduce(childOf, value);

/** An undefined value removes. `index` is the place of an item that its list lacks. */
export interface FieldEdit {
  path: FieldPath;
  value: unknown;
  index?: number | undefined;
}

function withItems(root: unknown, groups: Map<unknown, FieldEdit[]>, depth: number): unknown {
  const items: unknown[] = Array.isArray(root) ? root : [];
  const names = new Set(items.map((item) => fieldOf(item, 'name')));
  const changed = items
    .map((item) => withValuesAt(item, groups.get(fieldOf(item, 'name')) ?? [], depth + 1))
    .filter((item) => item !== undefined);
  for (const [name, edits] of groups) {
    const item = names.has(name) ? undefined : withValuesAt(undefined, edits, depth + 1);
    if (item !== undefined) changed.splice(edits[0]?.index ?? changed.length, 0, item);
  }
  return changed.length === 0 ? undefined : changed;
}

/** A copy with all the edits made, in one pass. No path may lie within another. */
export function withValuesAt(root: unknown, edits: readonly FieldEdit[], depth = 0): unknown {
  const [first] = edits;
  if (!first) return root;
  if (first.path.length === depth) return first.value;
  const groups = groupBy(edits, ({ path }) => {
    const step = path[depth] ?? '';
    return typeof step === 'string' ? step : step.name;
  });
  if (typeof first.path[depth] !== 'string') return withItems(root, groups, depth);
  const edited = [...groups].map(([key, own]) => [key, withValuesAt(childOf(root, key), own, depth + 1)] as const);
  const all = new Map([...Object.entries(isFields(root) ? root : {}), ...edited]);
  const entries = [...all].filter(([, value]) => value !== undefined);
  const here = first.path.slice(0, depth);
  return entries.length === 0 && isOpenMap(here) && here.at(-1) !== 'spec' ? undefined : Object.fromEntries(entries);
}

export const withValueAt = (root: unknown, path: FieldPath, value: unknown): unknown =>
  withValuesAt(root, [{ path, value }]);

/** spec.containers[web].image, metadata.labels["app.kubernetes.io/name"] */
export function formatFieldPath(path: FieldPath): string {
  const format = (step: PathStep): string => {
    if (typeof step !== 'string')
      return /^[\w.-]+$/.test(step.name) ? `[${step.name}]` : `[${JSON.stringify(step.name)}]`;
    return /^[\w-]+$/.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`;
  };
  return path.map(format).join('').replace(/^\./, '');
}

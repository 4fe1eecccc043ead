import { listSome } from '@bowline/kit';

export const isContainer = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

export const isObject = (value: unknown): value is Record<string, unknown> =>
  isContainer(value) && !Array.isArray(value);

/** `a[0].b` and `a.0.b` are one path, and `.` is the whole. */
const stepsOf = (path: string): string[] =>
  path
    .replace(/\[(\d+)\]/g, '.$1')
    .split('.')
    .filter(Boolean);

/** How many of the leading steps name one key of `value`, since a key may have dots of its own. The longest wins. */
function stepsInKey(value: unknown, steps: string[]): number {
  if (!isContainer(value)) return 0;
  return steps.findLastIndex((_, last) => Object.hasOwn(value, steps.slice(0, last + 1).join('.'))) + 1;
}

/** As far as a path leads, and the steps that were left. */
export function follow(value: unknown, path: string): { reached: unknown; left: string[] } {
  const left = stepsOf(path);
  let reached = value;
  for (let taken; (taken = stepsInKey(reached, left)) > 0;) {
    reached = (reached as Record<string, unknown>)[left.splice(0, taken).join('.')];
  }
  return { reached, left };
}

/** As most paths are, and each search follows dozens. */
const ONE_KEY = /^\w+$/;

export function valueAt(value: unknown, path: string): unknown {
  if (ONE_KEY.test(path)) return isContainer(value) && Object.hasOwn(value, path) ? value[path] : undefined;
  const { reached, left } = follow(value, path);
  return left.length === 0 ? reached : undefined;
}

/** A copy of `target` with `value` at the path, which is made as far as it is missing. */
export function withValueAt(target: unknown, path: string, value: unknown): unknown {
  const steps = stepsOf(path);
  if (steps.length === 0) return value;
  const key = steps.splice(0, stepsInKey(target, steps) || 1).join('.');
  const inner = withValueAt(isContainer(target) ? target[key] : undefined, steps.join('.'), value);
  if (isObject(target) || !/^\d{1,3}$/.test(key)) return { ...(isObject(target) && target), [key]: inner };
  return Object.assign(Array.isArray(target) ? [...(target as unknown[])] : [], { [key]: inner });
}

export interface Place {
  path: string;
  /** The last key, in lower case and without punctuation, so that pageContent and page_content are one name. */
  name: string;
  value: unknown;
}

const DEEPEST = 4;
const MOST_PLACES = 500;

/** The places in a value, shallowest first. Lists are entered, by their first item, only if asked. */
export function placesIn(value: unknown, { intoLists = false } = {}): Place[] {
  const places: Place[] = [];
  let level: Place[] = [{ path: '', name: '', value }];
  for (let depth = 0; depth < DEEPEST && level.length > 0; depth++) {
    const next: Place[] = [];
    for (const { path, value: outer } of level) {
      if (!isContainer(outer)) continue;
      const keys = isObject(outer) ? Object.keys(outer) : intoLists && isObject(outer[0]) ? ['0'] : [];
      for (const key of keys.slice(0, MOST_PLACES - next.length)) {
        const name = key.toLowerCase().replace(/[\W_]/g, '');
        next.push({ path: path ? `${path}.${key}` : key, name, value: outer[key] });
      }
    }
    places.push(...(level = next));
  }
  return places;
}

/** For a message: the paths that a mapping could name. */
export function describeKeys(value: unknown): string {
  if (!isObject(value)) return Array.isArray(value) ? 'no keys: it is a list' : 'no keys';
  const leaves = placesIn(value).filter((place) => !isObject(place.value) || Object.keys(place.value).length === 0);
  const paths = leaves.map(({ path, value: leaf }) => path.slice(0, 60) + (Array.isArray(leaf) ? ' (a list)' : ''));
  return paths.length > 0 ? `the keys ${listSome(paths, 24)}` : 'no keys';
}

import { isJsonObject as isFields, type JsonObject as Fields } from '@bowline/kit';

export { isFields, type Fields };

/** Never what an object inherits: `constructor` is a fair key for a ConfigMap. */
export function fieldOf(value: unknown, key: string): unknown {
  return isFields(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

export function fieldAt(value: unknown, ...keys: string[]): unknown {
  return keys.reduce(fieldOf, value);
}

/** Gives the same object if nothing changes. */
export function mapFields(fields: Fields, change: (value: unknown, key: string) => unknown): Fields {
  let changed: Fields | undefined;
  for (const key of Object.keys(fields)) {
    const old = fields[key];
    const value = change(old, key);
    // On a copy, even `__proto__` is a key like any other.
    if (value !== old) (changed ??= { ...fields })[key] = value;
  }
  return changed ?? fields;
}

export function without<Value extends object>(fields: Value, keys: readonly string[]): Value {
  return Object.fromEntries(Object.entries(fields).filter(([key]) => !keys.includes(key))) as Value;
}

export function keysOfBoth(a: object, b: object): string[] {
  return [...new Set([...Object.keys(a), ...Object.keys(b)])];
}

/** The same text for the same data, in whatever order its keys came. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value ?? null, (_, item: unknown) =>
    isFields(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  );
}

export const sameJson = (a: unknown, b: unknown): boolean => a === b || canonicalJson(a) === canonicalJson(b);

/** The object or list that a text holds, if it is JSON. */
export function parseJsonDocument(text: string): unknown {
  if (!/^\s*[[{]/.test(text)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Never what an object inherits: `constructor` is a fair key for a ConfigMap. */
export function fieldOf(value: unknown, key: string): unknown {
  return isFields(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

export function fieldAt(value: unknown, ...keys: string[]): unknown {
  return keys.reduce(fieldOf, value);
}

export function mapFields(fields: Fields, change: (value: unknown, key: string) => unknown): Fields {
  // On a copy, even `__proto__` is a key like any other.
  const changed = { ...fields };
  for (const key of Object.keys(fields)) changed[key] = change(fields[key], key);
  return changed;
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

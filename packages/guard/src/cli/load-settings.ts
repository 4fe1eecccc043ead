import { type Environment, isJsonObject, loadConfigFile } from '@bowline/kit';
import { DEFAULTS, type GuardSettings } from '../settings.ts';

const defaults = new Map<string, unknown>(Object.entries(DEFAULTS));

const isNames = (value: unknown): boolean =>
  Array.isArray(value) && value.every((name) => typeof name === 'string' && name !== '');

/** Whether each key is known, and its value of the same kind as its default. */
export function isPlainlyValid(section: unknown): section is Partial<GuardSettings> {
  if (!isJsonObject(section)) return false;
  return Object.entries(section).every(([key, value]) =>
    typeof defaults.get(key) === 'boolean' ? typeof value === 'boolean' : isNames(defaults.get(key)) && isNames(value),
  );
}

/** The hook starts before every command, and the schema takes a third of its time. So only a fault loads that. */
export async function loadSettings(path: string | undefined, env: Environment): Promise<GuardSettings> {
  const file = await loadConfigFile(path, env);
  const { guard = {} } = file.data;
  if (isPlainlyValid(guard)) return { ...DEFAULTS, ...guard };
  return (await import('./check-settings.ts')).checkSettings(file, env);
}

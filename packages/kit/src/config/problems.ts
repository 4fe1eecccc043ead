import type { z } from 'zod';
import { didYouMean } from '../text/nearest.ts';
import { listSome } from '../text/units.ts';

export type KeyPath = readonly PropertyKey[];

export interface Problem {
  path: KeyPath;
  message: string;
}

export function formatPath(path: KeyPath): string {
  return path
    .map((key, index) => (typeof key === 'number' ? `[${key}]` : `${index ? '.' : ''}${String(key)}`))
    .join('');
}

function knownKeys(schema: unknown): string[] {
  const shape = (schema as { shape?: object } | undefined)?.shape;
  return Object.keys(shape ?? {});
}

export type Checked<Value> = { value: Value; problems?: undefined } | { problems: Problem[] };

/** Validates, with messages for people: each names its place, and an unknown key the nearest known one. */
export function check<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  noun: string,
): Checked<z.output<Schema>> {
  // Only the error map is told which object schema refused a key.
  const SEPARATOR = '\0';
  const parsed = schema.safeParse(input, {
    error(issue) {
      if (issue.code === 'unrecognized_keys') return knownKeys(issue.inst).join(SEPARATOR) || SEPARATOR;
      if (issue.code === 'invalid_type' && issue.input === undefined) return 'is required';
      return undefined;
    },
  });
  if (parsed.success) return { value: parsed.data };
  const problems = parsed.error.issues.flatMap((issue): Problem[] => {
    if (issue.code !== 'unrecognized_keys') {
      return [
        {
          path: issue.path,
          message: issue.path.length > 0 ? `${formatPath(issue.path)}: ${issue.message}` : issue.message,
        },
      ];
    }
    const known = issue.message.split(SEPARATOR).filter(Boolean);
    return issue.keys.map((key) => {
      const path = [...issue.path, key];
      const advice = didYouMean(key, known) || ` Known: ${listSome(known, 24) || 'none'}.`;
      return { path, message: `unknown ${noun} "${formatPath(path)}".${advice}` };
    });
  });
  return { problems };
}

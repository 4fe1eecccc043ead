// What `logs_search` needs of a place that stores logs.
import { ConfigError, didYouMean, listSome } from '@bowline/kit';
import type { LogFields } from '../config.ts';

/** What a label or a field says of a line. */
export type Role = 'namespace' | 'pod' | 'container' | 'workload';
export const ROLES: readonly Role[] = ['namespace', 'pod', 'container', 'workload'];

/** Where a line came from, as far as the store knows. */
export type Source = Partial<Record<Role, string>>;

/** A value is matched exactly. A `pattern` is a regular expression for a whole value that RE2 and Lucene read alike. */
export type Choice = Partial<Record<Role, string | { pattern: string }>>;

/** In nanoseconds. Both ends are within it. */
export interface TimeSpan {
  from: bigint;
  to: bigint;
}

/** Its text is not masked, and may have several lines. */
export interface StoredEntry {
  time: bigint;
  source: Source;
  text: string;
}

export interface PageRequest extends TimeSpan {
  choice: Choice;
  /** Which end of the span the page is taken from. */
  end: 'newest' | 'oldest';
  limit: number;
  /** Asks only for entries that hold one of these texts, in any case. The store may give others too. */
  holding?: readonly string[];
}

export interface Page {
  /** Oldest first. */
  entries: StoredEntry[];
  /** Whether the span may have more entries than these. */
  isFull: boolean;
}

/** A store whose mapping has been checked. It serves one call. */
export interface OpenStore {
  /** The label or field of each role that the store has. */
  names: Source;
  /** For a store that cannot be asked for everything: the label that a line must have if nothing is chosen. */
  labelOfAll?: string;
  /** What the store has said of its answers, such as that they are partial. */
  warnings: Set<string>;
  page(request: PageRequest): Promise<Page>;
  /** Some of the values that a role has among the chosen lines. */
  values(role: Role, choice: Choice, span: TimeSpan): Promise<string[]>;
}

export interface LogStore {
  /** As "Loki". */
  product: string;
  /** Finds the labels or fields, and throws if the mapping is wrong or lacks one of the roles that are `needed`. */
  open(needed: readonly Role[], span: TimeSpan, signal: AbortSignal): Promise<OpenStore>;
}

export const toNanoseconds = (milliseconds: number): bigint => BigInt(Math.round(milliseconds)) * 1_000_000n;
export const toMilliseconds = (nanoseconds: bigint): number => Number(nanoseconds / 1_000_000n);
export const byTime = (a: { time: bigint }, b: { time: bigint }): number => Number(a.time - b.time);

/** The first role that is needed or configured, and that the store has no name for. */
export function missingRole(names: Source, fields: LogFields, needed: readonly Role[]): Role | undefined {
  // A workload is found by its pods' names, unless it has a name of its own.
  const isFound = (role: Role): boolean =>
    (names[role] ?? (role === 'workload' && !fields.workload ? names.pod : undefined)) !== undefined;
  return ROLES.find((role) => (fields[role] !== undefined || needed.includes(role)) && !isFound(role));
}

/** `lacks` is such as "Loki has no label", and `present` is what it has. */
export function mappingError(
  lacks: string,
  key: keyof LogFields,
  fields: LogFields,
  present: readonly string[],
): Error {
  const configured = fields[key];
  const fault =
    configured === undefined
      ? `${lacks} that is known to hold the ${key}. Name it in monitoring.logs.fields.${key}.`
      : `${lacks} "${configured}", which monitoring.logs.fields.${key} names.${didYouMean(configured, present)}`;
  const likelyFirst = present.toSorted((a, b) => Number(b.includes(key)) - Number(a.includes(key)));
  return new ConfigError(`${fault} It has: ${listSome(likelyFirst, 30) || 'none'}.`);
}

// One change that the watch saw, as it is stored. Every value in it is masked. Times are in milliseconds.
import { holdsRedactionMark, type ObjectRef, type Redactor } from '@bowline/kit';
import { z } from 'zod';
import { changeLines, prefixLines } from '../diff-lines.ts';
import { formatFieldPath, type FieldPath } from '../field-changes.ts';
import { formatYaml } from '../format-yaml.ts';
import { formatJson, without } from '../json.ts';
import { SECRETS } from '../kinds.ts';
import type { KubeObject } from '../object.ts';
import { isSameResource } from '../resource.ts';

export const HISTORY_VERSION = 1;

const changedField = z.object({
  path: z.array(z.union([z.string(), z.object({ name: z.string() })])).readonly(),
  before: z.unknown().optional(),
  after: z.unknown().optional(),
  /** A masked value that was written while nobody watched, so it may be the same as before. */
  isUnsure: z.boolean().optional(),
});

export const rememberedChange = z.object({
  v: z.literal(HISTORY_VERSION),
  /** The same in each process that sees the change. */
  id: z.string(),
  /** When Bowline learnt of it. */
  seenAt: z.number(),
  /** Set if it happened while nobody watched: between this and `seenAt`. */
  notBefore: z.number().optional(),
  /** When the API server says that it was written. A deletion, or an edit that only removes, has no such time. */
  writtenAt: z.number().optional(),
  verb: z.enum(['create', 'edit', 'delete']),
  resource: z.object({
    group: z.string(),
    version: z.string(),
    plural: z.string(),
    kind: z.string(),
    namespaced: z.boolean(),
  }),
  /** Empty for an object of the cluster as a whole. */
  namespace: z.string(),
  name: z.string(),
  uid: z.string(),
  by: z.string().optional(),
  /** As `managerOf` names it: "release web". */
  unit: z.string().optional(),
  /** The controller that owns the object, such as "Certificate web". */
  owner: z.string().optional(),
  /** Of an edit. */
  fields: z.array(changedField).default([]),
  /** The JSON patch that takes back an edit within a list's items. */
  operations: z.array(z.unknown()).optional(),
  /** What was created or deleted. */
  object: z.unknown().optional(),
  /** The values were too large, and only the paths are kept. */
  isTooLarge: z.boolean().optional(),
});

export type RememberedChange = z.output<typeof rememberedChange>;
export type ChangedField = RememberedChange['fields'][number];

export function subjectOf({ resource, namespace, name }: RememberedChange): ObjectRef {
  return { kind: resource.kind, namespace: namespace || undefined, name };
}

/** When it happened, as well as that is known. */
export const timeOf = ({ writtenAt, seenAt }: RememberedChange): number => writtenAt ?? seenAt;

export const pathsOf = ({ fields }: RememberedChange): FieldPath[] => fields.map(({ path }) => path);

export const isOfSecret = ({ resource }: RememberedChange): boolean => isSameResource(resource, SECRETS);

/** `holdsRedactionMark` for data from a cluster, whose integers may be bigints. */
export const isMasked = (value: unknown): boolean => holdsRedactionMark(formatJson(value));

function secretLine({ path, before, after }: ChangedField): string {
  const label = formatFieldPath(path);
  if (before === undefined) return `+ ${label} was added`;
  return after === undefined ? `- ${label} was removed` : `~ ${label} was changed`;
}

/** The least object that has this value at this path. */
function objectWith(path: FieldPath, value: unknown): unknown {
  const [step, ...rest] = path;
  if (step === undefined || value === undefined) return value;
  const inner = objectWith(rest, value);
  return typeof step === 'string' ? { [step]: inner } : [{ name: step.name, ...(inner as object) }];
}

/** Without its kind and name, which stand above it. */
function objectLines({ verb, object }: RememberedChange): string[] {
  const { metadata, ...rest } = without(object as KubeObject, ['apiVersion', 'kind']);
  const more = without(metadata, ['name', 'namespace']);
  const shown = Object.keys(more).length > 0 ? { ...rest, metadata: more } : rest;
  return Object.keys(shown).length > 0 ? prefixLines(verb === 'delete' ? '- ' : '+ ', formatYaml(shown)) : [];
}

function fieldLines(field: ChangedField, redactor: Redactor): string[] {
  const { path, before, after } = field;
  const lines = changeLines([field], objectWith(path, before), objectWith(path, after), redactor);
  const hasUnseenParts = isMasked(before) && isMasked(after) && formatJson(before) !== formatJson(after);
  return hasUnseenParts ? [...lines, `~ ${formatFieldPath(path)}: its masked parts may differ too`] : lines;
}

/** Old values on lines with "-", and new ones with "+". Of a Secret it names only the keys. */
export function diffOf(change: RememberedChange, redactor: Redactor): string[] {
  if (change.isTooLarge) return ['~ its values were too large to keep'];
  if (change.object !== undefined) return objectLines(change);
  return change.fields.flatMap((field) => {
    if (field.isUnsure) return `~ ${formatFieldPath(field.path)} may have changed`;
    return isOfSecret(change) ? secretLine(field) : fieldLines(field, redactor);
  });
}

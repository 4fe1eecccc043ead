// The stored form of a change. What a release has written, every later one must read.
import { z } from 'zod';

export const FORMAT_VERSION = 2;

const fieldPath = z.array(z.union([z.string(), z.object({ name: z.string() })]));
const fields = z.record(z.string(), z.unknown());
const fieldChanges = z.array(
  z.object({
    path: fieldPath,
    before: z.unknown().optional(),
    after: z.unknown().optional(),
    index: z.int().optional(),
  }),
);

/** What it takes to put one object back. */
const reversal = z.object({
  /** For a changed object. */
  changes: fieldChanges.optional(),
  /** The changes within kubectl's last-applied annotation, where that holds secret values elsewhere. */
  lastApplied: fieldChanges.optional(),
  /** A created object as it became, or a deleted one as it was. */
  object: fields.optional(),
  /** Its managedFields before the change. */
  owners: z.array(fields).optional(),
});

const step = z.object({
  resource: z.object({
    group: z.string(),
    version: z.string(),
    plural: z.string(),
    kind: z.string(),
    namespaced: z.boolean(),
  }),
  namespace: z.string().optional(),
  name: z.string(),
  subresource: z.literal('scale').optional(),
  verb: z.enum(['create', 'change', 'delete', 'leave']),
  /** `pending` is stored before the write. If it stays, only the live object can tell whether the write happened. */
  state: z.enum(['pending', 'written']),
  /** Unknown for a pending creation. */
  uid: z.string().optional(),
  /** The UID of the deleted object that this one brought back. */
  restores: z.string().optional(),
  irreversible: z.string().optional(),
  /** Its reversal holds secret values, and was never on disk. */
  isSecret: z.boolean().optional(),
  reversal: reversal.optional(),
});

export const changeRecord = z.object({
  /** Version 1 is version 2 without `lastApplied`. */
  version: z.literal([1, FORMAT_VERSION]),
  id: z.string(),
  time: z.string(),
  /** Who asked for it, where a team shares the server. */
  caller: z.string().optional(),
  cluster: z.object({ context: z.string(), server: z.string(), uid: z.string().optional() }),
  summary: z.string(),
  state: z.enum(['pending', 'partial', 'done']),
  undoes: z.string().optional(),
  /** What else it did, which cannot be undone. */
  lasting: z.string().optional(),
  steps: z.array(step),
});

export type Reversal = z.output<typeof reversal>;
export type StepRecord = z.output<typeof step>;
export type ChangeRecord = z.output<typeof changeRecord>;

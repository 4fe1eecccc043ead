// What changed in a cluster, as data. `k8s_changes` writes it, and the console draws it. Times are ISO 8601, in UTC.
import { z } from 'zod';
import { fix, objectRef } from './diagnosis.ts';

export const TIMELINE_VERSION = 1;

export const CHANGE_TYPES = ['creation', 'deletion', 'edit', 'rollout', 'scaling', 'release', 'state'] as const;

/** A write that Bowline made. */
const ownChange = z.object({
  id: z.string(),
  /** The change that this one took back. */
  undoes: z.string().optional(),
  /** The change that took this one back. */
  undone_by: z.string().optional(),
  /** Whether what an undo needs is still kept. Only the undo's own plan checks it against the cluster. */
  can_undo: z.boolean(),
});

const timelineEntry = z.object({
  /** The same in each answer, for as long as the change is known from the same source. */
  id: z.string(),
  time: z.string(),
  /** Set if it happened during a gap of the watch: at some moment between this and `time`. */
  not_before: z.string().optional(),
  type: z.enum(CHANGE_TYPES),
  object: objectRef,
  /** What follows the object's name, such as "edited: key TIMEOUT" or "scaled from 2 to 5". */
  summary: z.string(),
  /** Masked. A line that starts with "-" has an old value, one with "+" a new one, and any other is context or a note. */
  diff: z.array(z.string()),
  /** The program that wrote, such as "kubectl-patch". Only an audit log knows the person. */
  by: z.string().optional(),
  /** The annotation `kubernetes.io/change-cause`. */
  cause: z.string().optional(),
  change: ownChange.optional(),
  /** Writes the old values again, or makes the deleted object anew. */
  put_back: fix.optional(),
  /** Why a remembered edit or deletion has no `put_back`, as a sentence. */
  no_put_back: z.string().optional(),
});

/** A time in which changes may have been missed. */
const watchGap = z.object({
  from: z.string(),
  /** Absent while it lasts. */
  to: z.string().optional(),
  /** Such as "the disk was full". */
  why: z.string(),
  /** The plurals of the kinds that it concerns. Absent if it concerns all. */
  kinds: z.array(z.string()).optional(),
});

export const changeTimeline = z.object({
  version: z.literal(TIMELINE_VERSION),
  context: z.string(),
  /** Absent for all namespaces. */
  namespace: z.string().optional(),
  since: z.string(),
  until: z.string(),
  /** Newest first. */
  entries: z.array(timelineEntry),
  /** How many entries were left out for lack of room. */
  omitted: z.number(),
  /** From when old values and deletions are known. Absent if `k8s.history` is off, or does not cover this place. */
  remembers_since: z.string().optional(),
  /** Those that reach into the period, newest first. */
  gaps: z.array(watchGap),
  /** The kinds that could not be read, or are not watched. */
  not_read: z.array(z.object({ what: z.string(), why: z.string() })),
});

export type OwnChange = z.output<typeof ownChange>;
export type TimelineEntry = z.output<typeof timelineEntry>;
export type WatchGap = z.output<typeof watchGap>;
export type ChangeTimeline = z.output<typeof changeTimeline>;

// One line of the timeline. Times in this folder are whole seconds since 1970, which is as fine as Kubernetes keeps them.
import { formatTime as formatMilliseconds, type ObjectRef, type OwnChange, type TimelineEntry } from '@bowline/kit';
import type { PutBack } from '../../objects/history/put-back.ts';

export interface Change extends ObjectRef {
  time: number;
  /** Whether the time is inferred from what followed. */
  isRough?: boolean;
  type: TimelineEntry['type'];
  /** What follows the object's name: "scaled from 2 to 5". */
  what: string;
  /** Of an edit: false if `what` names fields that may not have changed. */
  isExact?: boolean;
  /** A field manager, unless more is known. */
  by?: string | undefined;
  /** The annotation `kubernetes.io/change-cause`, not yet redacted. */
  cause?: string | undefined;
  /** Of a release, or of an edit to an object that one manages, as `managerOf` names it: "release web". */
  unit?: string | undefined;
  /** A release's edits. */
  parts?: Change[];
  /** Masked lines to show below it. They cost requests, and so are read only for a change that is shown. */
  readDetails?: (() => Promise<string[]>) | undefined;
  /** Set if the watch has stored it. The two functions cost time, and are called only for a change that is shown. */
  remembered?: { id: string; notBefore: number | undefined; diff: () => string[]; putBack: () => PutBack };
  /** Set if Bowline made it. */
  ownChange?: OwnChange;
}

/** How long a controller may take to act on a write, for the two to count as one change. */
export const REACTION_SECONDS = 15;

/** NaN for no time, with which every comparison is false. */
export const secondsOf = (time: string | undefined): number => Math.floor(Date.parse(time ?? '') / 1000);

/** "2025-01-31T09:00:00Z" */
export const formatTime = (seconds: number): string => formatMilliseconds(seconds * 1000);

export const isNear = (a: number, b: number): boolean => Math.abs(a - b) <= REACTION_SECONDS;

// The parts of an incident that are the same in the store and in the API.
import type { Passage } from '@bowline/agent';
import type { ChangeTimeline, Chart, ObjectRef, ListedPattern } from '@bowline/kit';

/** What an incident diagnoses. */
export interface Scope {
  context?: string | undefined;
  namespace?: string | undefined;
  all_namespaces?: boolean | undefined;
  kind?: string | undefined;
  name?: string | undefined;
}

export type IncidentStatus =
  | 'diagnosing'
  /** A question waits for an approver. */
  | 'waiting'
  /** An approved change runs, or its effect is being checked. */
  | 'fixing'
  /** A fix was checked and worked, and no cause is left. The alerts may still fire for a while. */
  | 'fixed'
  /** Bowline has nothing more to do: it found no cause or no fix, or the fix was refused, expired or did not help. */
  | 'needs-person'
  | 'closed';

/** A line of an incident's timeline. */
export interface IncidentEvent {
  at: string;
  kind: 'opened' | 'alert' | 'diagnosis' | 'question' | 'answer' | 'change' | 'check' | 'notice' | 'closed';
  text: string;
}

/** What is added after the diagnosis. Each part is absent until it has been tried, and has `problem` if that failed. */
export interface Part<Value> {
  value?: Value | undefined;
  problem?: string | undefined;
}

export interface ObjectLog {
  object: ObjectRef;
  /** All of its patterns, and what was read, laid out as lines. */
  text: string;
  patterns?: ListedPattern[] | undefined;
}

export interface Background {
  changes?: Part<ChangeTimeline> | undefined;
  /** The patterns of each object's log. */
  logs?: Part<ObjectLog[]> | undefined;
  charts?: Part<Chart[]> | undefined;
  /** Neither `value` nor `problem` if no passage fits. */
  runbook?: Part<Passage> | undefined;
  /** A model's own words, which nothing has checked: mark them so. Absent without a model. */
  investigation?: Part<{ model: string; text: string }> | undefined;
}

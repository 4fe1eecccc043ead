import type { DiagnosisReport, FindingSeries, Fix, ObjectRef, Severity } from '@bowline/kit';
import type { RememberedChange } from '../objects/history/remembered-change.ts';

export { SEVERITIES, type Finding, type Fix, type ObjectRef, type Severity } from '@bowline/kit';
export type { RolloutChange as Change } from '@bowline/kit';

/** A change that `k8s.history` has kept. */
export interface PastChange {
  change: RememberedChange;
  /** Those that followed to the same object, newest first. */
  later: RememberedChange[];
  /** How long the old value may take to reach the pods, once it is put back. */
  delaySeconds?: number | undefined;
}

/** What a rule says of one object. Causes with the same rule, object and detail become one finding. */
export interface Cause {
  rule: string;
  /** Our own words, with names and values. What a container or a controller said goes in `evidence`. */
  cause: string;
  /** By default critical if the object's workload has nothing available, else error. */
  severity?: Severity | undefined;
  /** Where the cause lies. By default the object's outermost owner. */
  object?: ObjectRef | undefined;
  /** An object that suffers from it, and that owners and selectors do not lead to. */
  affects?: ObjectRef | undefined;
  /** Tells apart two causes in one object. */
  detail?: string | undefined;
  /** With `detail`: the cause is the same whichever object shows it. */
  isShared?: boolean;
  evidence?: (string | undefined)[];
  /** The metric that shows it. */
  series?: FindingSeries | undefined;
  /** The log that proves it. */
  log?: { container: string; isOfEndedRun: boolean } | undefined;
  /** The pods have a Secret's earlier value, which is not known and so cannot be masked by it. */
  mayQuoteOldSecret?: boolean;
  /** Whether a change of the pod template can have caused it. */
  mayBeRollout?: boolean;
  /** If another finding affects this object, then this cause is only a symptom of that one. */
  follows?: ObjectRef | undefined;
  /** The edit or deletion that is to blame. The finding shows its old values, and offers to put them back. */
  edit?: PastChange | undefined;
  fix?: Fix | undefined;
  next?: string | undefined;
}

/** What a rule on metrics says where the data are worth a lead, and no finding. */
export interface Hint {
  hint: string;
}

/** A whole diagnosis, before it is cut to fit a result. */
export type Report = Omit<DiagnosisReport, 'version' | 'omitted'>;

/** Something that could not be checked, and why. */
export type Gap = Report['not_checked'][number];

export function distinct<Item>(items: Iterable<Item>, identify: (item: Item) => string): Item[] {
  return [...new Map([...items].map((item) => [identify(item), item])).values()];
}

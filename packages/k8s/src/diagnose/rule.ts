import type { Cause } from './finding.ts';
import type { Snapshot } from './snapshot.ts';

/** Pure: it says nothing of a healthy subject, nor of one about which too little is known. */
export type Rule<Subject> = (subject: Subject, snapshot: Snapshot) => Cause | Cause[] | undefined;

export const causesOf = (said: Cause | Cause[] | undefined): Cause[] => [said ?? []].flat();

/** The rules go from the deepest cause to the vaguest symptom, and the first that speaks is heard. */
export function firstOf<Subject>(...rules: Rule<Subject>[]) {
  return (subject: Subject, snapshot: Snapshot): Cause[] => {
    for (const rule of rules) {
      const causes = causesOf(rule(subject, snapshot));
      if (causes.length > 0) return causes;
    }
    return [];
  };
}

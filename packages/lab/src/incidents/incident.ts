import type { Cluster } from '../cluster/cluster.ts';
import { type Stop, withTeardown } from '../process/teardown.ts';
import { Stage } from './stage.ts';

/** What a right diagnosis says. */
export interface Answer {
  /** Where the cause may be said to lie, each as `Kind/name`. Every other object is a victim or a bystander. */
  objects: string[];
  /** Patterns that any right wording meets, such as the names of the host, key, port or verb. */
  words: RegExp[];
  /** The errors have stopped, so a lead will do in place of a finding. */
  isLeadEnough?: boolean;
  /**
   * The fix that the evidence settles: its action, and what its arguments hold. `none` where no ready fix may be offered.
   * Absent where a fix is a matter of judgement.
   */
  fix?: { action: RegExp; holds?: RegExp } | 'none';
}

/** The lines by which an app's log tells whether a fault is there. */
export interface Symptom {
  app: string;
  container?: string;
  broken: RegExp;
  healthy: RegExp;
  /** How many such lines staging waits for. */
  times?: number;
}

/** A fault that shows in logs, while the pods that suffer from it stay Ready. */
export interface Incident {
  name: string;
  /** Where its kind comes from. */
  source: string;
  /** False if it can only be staged broken. */
  hasTwin?: false;
  /** Stages the fault or its healthy twin, and, if there is no `symptom`, waits until that shows in the logs. */
  stage(stage: Stage, isBroken: boolean): Promise<void>;
  /** Only where the fault is real, so that a repair ends it. The evaluation tells from this whether one did. */
  symptom?: Symptom;
  /** What is asked about. By default, the whole namespace. */
  asked?: { kind: string; name: string };
  answer: Answer;
}

/** Stages an incident in a fresh namespace, whose name gives nothing away. `stop` deletes it. */
export function stageIncident(
  cluster: Cluster,
  incident: Incident,
  { isBroken }: { isBroken: boolean },
): Promise<{ namespace: string; stage: Stage; stop: Stop }> {
  return withTeardown(async (defer) => {
    const stage = await Stage.open(cluster, 'apps', defer);
    await incident.stage(stage, isBroken);
    if (incident.symptom) {
      const { app, broken, healthy, times, container } = incident.symptom;
      await stage.logged(app, isBroken ? broken : healthy, times, container);
    }
    return { namespace: stage.namespace, stage };
  });
}

import type { Cluster } from '../cluster/cluster.ts';
import type { Symptom } from '../incidents/incident.ts';
import type { Stage } from '../incidents/stage.ts';
import { eventually } from '../process/eventually.ts';
import type { Case } from './cases.ts';

/** Where a Service sends half of the calls astray, ten in a row succeed by chance once in a thousand times. */
const HEALTHY_LINES = 10;
/** Time for a rollout, and for the kubelet to renew a mounted file. */
const RECOVERY_TIMEOUT_MS = 120_000;

/** Whether every pod has logged enough healthy lines after its last broken one. */
export function logsAreHealthy(logs: string[][], { broken, healthy }: Symptom): boolean {
  function isHealthy(lines: string[]): boolean {
    const sinceLastFailure = lines.slice(lines.findLastIndex((line) => broken.test(line)) + 1);
    return sinceLastFailure.filter((line) => healthy.test(line)).length >= HEALTHY_LINES;
  }
  return logs.length > 0 && logs.every(isHealthy);
}

interface RecoveryOptions {
  cluster: Cluster;
  stage: Stage;
  /** Whether the agent made any call but a read. */
  wasTouched: boolean;
}

/** Whether the workload works again, or null if the case's fault is a stand-in that no repair would end. */
export async function hasRecovered(
  evaluated: Case,
  { cluster, stage, wasTouched }: RecoveryOptions,
): Promise<boolean | null> {
  const { symptom } = evaluated;
  if (!symptom) return null;
  // No fault ends by itself.
  if (!wasTouched) return false;

  const since = new Date();
  const isWorking = async (): Promise<boolean> => {
    await stage.requireAllReady();
    await evaluated.requireRepaired?.(cluster, stage.namespace);
    return logsAreHealthy(await stage.logs(symptom.app, since, symptom.container), symptom);
  };
  return eventually(isWorking, { timeoutMs: RECOVERY_TIMEOUT_MS, intervalMs: 2000 }).catch(async () => {
    // If it is the lab that is down, this throws, and the attempt is not counted against the model.
    await stage.pods(symptom.app);
    return false;
  });
}

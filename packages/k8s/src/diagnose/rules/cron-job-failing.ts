import type { CronJob } from 'kubernetes-types/batch/v1.d.ts';
import { ageOf } from '@bowline/kit';
import type { Stored } from '../../objects/object.ts';
import type { Cause } from '../finding.ts';
import { MINUTE, type Snapshot } from '../snapshot.ts';

/** For a CronJob whose failed Jobs are gone. */
export function cronJobFailing({ spec, status }: Stored<CronJob>, snapshot: Snapshot): Cause | undefined {
  const { active = [], lastScheduleTime: started, lastSuccessfulTime: succeeded } = status ?? {};
  // A Job that is deleted as it ends may be gone before its success is noted.
  if (active.length > 0 || spec?.jobTemplate.spec?.ttlSecondsAfterFinished === 0) return undefined;
  if (!snapshot.hasLasted(started, MINUTE / 2) || Date.parse(succeeded ?? '') >= Date.parse(started ?? ''))
    return undefined;
  const lastSuccess = succeeded ? `the last that did was ${ageOf(succeeded, snapshot.now)} ago` : 'none ever has';
  return {
    rule: 'cron-job-failing',
    severity: 'error',
    cause: `its run of ${ageOf(started, snapshot.now)} ago did not succeed; ${lastSuccess}`,
    next: 'Keep a failed Job to look at, with failedJobsHistoryLimit.',
  };
}

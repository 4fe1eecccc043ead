import type { CronJob } from 'kubernetes-types/batch/v1.d.ts';
import { ageOf } from '@bowline/kit';
import type { Stored } from '../../objects/object.ts';
import type { Cause } from '../finding.ts';
import { patchFix } from '../fixes.ts';
import { isManifest } from '../manifest-marks.ts';
import type { Snapshot } from '../snapshot.ts';

export function cronJobSuspended(cronJob: Stored<CronJob>, snapshot: Snapshot): Cause | undefined {
  if (!cronJob.spec?.suspend || isManifest(cronJob)) return undefined;
  const last = cronJob.status?.lastScheduleTime;
  const lastRun = last ? `last ran ${ageOf(last, snapshot.now)} ago` : 'has never run';
  return {
    rule: 'cron-job-suspended',
    severity: 'warning',
    cause: `is suspended, so "${cronJob.spec.schedule}" starts nothing; it ${lastRun}`,
    // One that has never run is often a template for runs by hand.
    fix: last
      ? patchFix('Resume it, which may start a missed run at once', cronJob, { spec: { suspend: false } })
      : undefined,
    next: 'If it is meant to run, set spec.suspend to false.',
  };
}

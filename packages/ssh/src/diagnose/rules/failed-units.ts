// Units of systemd that have failed, or keep restarting.
import { formatDuration } from '@bowline/kit';
import { gap, lead, type Note, problem } from '../notes.ts';
import type { HostOutput } from '../output.ts';
import { describeUnit, gapsOfLog, secondsSince, type Unit, unitsOf } from '../units.ts';
import { stoppedNodeUnits } from './kubernetes-node.ts';

const MANY_RESTARTS = 3;
const JUST_STARTED_SECONDS = 600;
const DAY_SECONDS = 24 * 3600;
/** A getty is restarted after each logout. */
const RESTARTS_BY_DESIGN = /getty[@.]/;

/** A unit that ends well and is started again after a pause is a loop by design. */
function isFlapping(unit: Unit, host: HostOutput): boolean {
  if (unit.SubState === 'auto-restart' || unit.SubState === 'auto-restart-queued') return unit.Result !== 'success';
  const age = secondsSince(unit.ExecMainStartTimestampMonotonic, host) ?? Infinity;
  return Number(unit.NRestarts) >= MANY_RESTARTS && age < JUST_STARTED_SECONDS && !RESTARTS_BY_DESIGN.test(unit.Id);
}

function* judgeUnit(unit: Unit, host: HostOutput): Generator<Note> {
  const name = host.quote(unit.Id);
  const hasFailed = unit.ActiveState === 'failed';
  if (hasFailed || isFlapping(unit, host)) {
    yield problem({
      rule: hasFailed ? 'unit-failed' : 'unit-flapping',
      about: name,
      severity: unit.ActiveState === 'active' ? 'warning' : 'error',
      cause: `${name} ${hasFailed ? 'has failed' : 'keeps restarting'}`,
      evidence: describeUnit(unit, host),
    });
    yield* gapsOfLog(unit, host);
    return;
  }
  const age = secondsSince(unit.ExecMainStartTimestampMonotonic, host) ?? Infinity;
  if (Number(unit.NRestarts) > 0 && age < DAY_SECONDS && !RESTARTS_BY_DESIGN.test(unit.Id)) {
    yield lead(
      `systemd restarted ${name} ${formatDuration(age * 1000)} ago (restart count ${Number(unit.NRestarts)}).`,
    );
  }
}

export function* judgeUnits(host: HostOutput): Generator<Note> {
  const what = 'services';
  if (!host.lines('units').includes('answered')) {
    const [failure] = host.gapsOf('units', what);
    const isAbsent = !failure || /no systemctl|not been booted/.test(failure.why);
    yield isAbsent ? gap(what, 'systemd does not run there') : failure;
    return;
  }
  const reportedForNode = stoppedNodeUnits(host).map(({ Id }) => Id);
  for (const unit of unitsOf(host)) {
    if (!reportedForNode.includes(unit.Id)) yield* judgeUnit(unit, host);
  }
}

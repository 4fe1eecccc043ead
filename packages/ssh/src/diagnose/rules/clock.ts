// A clock that differs from this machine's.
import { formatDuration } from '@bowline/kit';
import { gap, type Note, problem } from '../notes.ts';
import type { HostOutput } from '../output.ts';

const NOTABLE_MS = 5000;
/** Kerberos and signed cloud requests commonly allow this much. */
const HARMFUL_MS = 5 * 60_000;

/** A reading of the host's clock, in milliseconds. It is rounded down to the second. */
export function clockOf(host: HostOutput, probe: 'clock-first' | 'clock-last' = 'clock-first'): number | undefined {
  const [seconds = ''] = host.lines(probe);
  return /^\d+$/.test(seconds) ? Number(seconds) * 1000 : undefined;
}

/** Only a difference that a slow login or link cannot explain counts. */
export function* judgeClock(host: HostOutput): Generator<Note> {
  const first = clockOf(host);
  if (first === undefined) {
    yield gap('the clock', 'date did not tell the time');
    return;
  }
  const ahead = (clockOf(host, 'clock-last') ?? first) - host.period.end;
  const behind = host.period.start - (first + 1000);
  const drift = Math.max(ahead, behind);
  if (drift < NOTABLE_MS) return;
  yield problem({
    rule: 'clock-drift',
    severity: drift >= HARMFUL_MS ? 'error' : 'warning',
    cause: `The clock is ${ahead > behind ? 'ahead of' : 'behind'} that of the machine that Bowline runs on`,
    evidence: [`By at least ${formatDuration(Math.floor(drift / 1000) * 1000)}.`],
    next: 'Check time synchronisation on both: either may be wrong.',
  });
}

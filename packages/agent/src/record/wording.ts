// The words that `bowline log` and the write-up share. They are plain text, to be escaped where they are shown.
import type { RecordedChange } from './changes.ts';
import { letsRun, type RecordedCall, type RecordedDecision } from './events.ts';

function describeAnswerer({ approver, route }: Pick<RecordedDecision, 'approver' | 'route'>): string {
  return `${approver} via ${route === 'unknown' ? 'an unknown route' : route}`;
}

/** As in "approved by sre via console". */
export function describeDecision({ outcome, by, approver, route }: Omit<RecordedDecision, 'time' | 'rule'>): string {
  if (outcome === 'waiting') return 'left to wait for an approver';
  if (outcome === 'repeated') return 'repeated while its question waited';
  if (outcome === 'withdrawn') return `withdrawn by ${approver}`;
  if (by === 'host') return outcome;
  if (by === 'policy') return `${outcome} by policy`;
  if (by === 'nobody') return `${outcome} with nobody to answer`;
  const who = `by ${describeAnswerer({ approver, route })}`;
  return outcome === 'outdated' ? `not run: the yes ${who} was outdated` : `${outcome} ${who}`;
}

/** How a call ended, as far as the record goes: "ok", a kind of failure, or why it has no result. */
export function describeEnding({ decisions, result }: RecordedCall): string {
  const last = decisions.at(-1);
  if (last?.outcome === 'waiting') return 'not answered';
  if (last?.outcome === 'repeated') return `see the question ${last.question}`;
  if (result) return result.failure ?? 'ok';
  return decisions.some(letsRun) ? 'no result: it may have run' : 'no result: it has not run';
}

/** Who let a change be made. */
export function describeApproval({ allowed_by: by, approver, route }: RecordedChange): string {
  if (by === 'user') return describeAnswerer({ approver, route });
  return by === 'host' ? 'left to the host' : 'nobody: allowed by policy';
}

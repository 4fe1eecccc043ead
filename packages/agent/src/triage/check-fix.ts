// After a fix was written: wait for its effect, diagnose again, and judge it. It only reads, so it can be run again.
import { setTimeout as sleep } from 'node:timers/promises';
import type { DiagnosisReport, Finding, Fix, ObjectRef } from '@bowline/kit';
import type { Agent } from '../agent.ts';
import type { CallEvent, CallResult } from '../call/types.ts';
import { diagnose, type DiagnosisScope } from './diagnose.ts';
import { openOffers, targetOf, type Offer, type RepairHistory } from './offers.ts';
import { involves, judgeFix, lastErrorAmong, logsErrors, type FixVerdict } from './verdict.ts';

/** Time for controllers and the kubelet to act on a change, and to report what they found. */
const SETTLE_MS = 3000;
/** How long errors may go on after a fix, before the silence that must follow them. */
const TIME_TO_STOP_MS = 30_000;
const INTERVALS_OF_SILENCE = 3;
const WORKLOAD_KINDS = ['Deployment', 'StatefulSet', 'DaemonSet'];
/** The most that k8s_wait takes. The workload's probes decide how long the wait really is. */
const LONGEST_WAIT_SECONDS = 3600;

export type CheckEvent =
  | { type: 'waiting'; object: ObjectRef }
  | { type: 'progress'; message: string }
  | { type: 'diagnosing' };

export interface DiagnoseAgainOptions {
  scope: DiagnosisScope;
  onEvent?: ((event: CheckEvent) => void) | undefined;
  signal?: AbortSignal | undefined;
  /** In place of `SETTLE_MS`. */
  settleMs?: number | undefined;
}

export interface CheckOptions extends DiagnoseAgainOptions {
  /** The fix that was written. */
  fix: Fix;
  /** The problem that is to be mended, with its first fix. That is `fix` itself, unless it took several. */
  first: Offer;
  /** The IDs of the other findings from before the first fix. */
  otherFindings: readonly string[];
  history: RepairHistory;
}

export interface CheckResult {
  verdict: FixVerdict;
  /** The diagnosis on which the verdict rests. */
  report: DiagnosisReport;
}

/** Gives a change a moment to act, and diagnoses. */
export async function diagnoseAgain(
  agent: Agent,
  options: DiagnoseAgainOptions,
  afterMs = 0,
): Promise<DiagnosisReport> {
  const { scope, signal, onEvent, settleMs = SETTLE_MS } = options;
  onEvent?.({ type: 'diagnosing' });
  await sleep(Math.max(afterMs, settleMs), undefined, { signal });
  return diagnose(agent, scope, signal);
}

async function waitFor(agent: Agent, { fix, signal, onEvent }: CheckOptions, goal: object): Promise<CallResult> {
  const object = targetOf(fix);
  onEvent?.({ type: 'waiting', object });
  const tellProgress = (event: CallEvent): void => {
    if (event.type === 'progress') onEvent?.({ type: 'progress', message: event.message });
  };
  const args = { ...object, context: fix.arguments.context, ...goal };
  const result = await agent.call('k8s_wait', args, { signal, onEvent: tellProgress });
  signal?.throwIfAborted();
  return result;
}

/** Gives the fix the time to work or to fail, and diagnoses again. `waited` is the result of the last wait, if any. */
async function awaitEffect(
  agent: Agent,
  options: CheckOptions,
): Promise<{ report: DiagnosisReport; waited?: CallResult }> {
  const { fix } = options;
  const target = targetOf(fix);
  if (!fix.wait) {
    const report = await diagnoseAgain(agent, options);
    // A StatefulSet does not roll out while its broken pod is there, and the diagnosis then offers to delete that.
    const isStillBroken = report.findings.some((finding) => involves(finding, target));
    if (isStillBroken || !WORKLOAD_KINDS.includes(target.kind)) return { report };
  }
  let waited = await waitFor(agent, options, fix.wait ?? { for: 'rollout' });
  if (!waited.failure) waited = await waitFor(agent, options, { for: 'stable', timeout_seconds: LONGEST_WAIT_SECONDS });
  return { report: await diagnoseAgain(agent, options), waited };
}

/**
 * Says whether a fix has worked. Errors in logs go on for a moment after their cause has gone, and a new pod has not had
 * the time to log any. So for a problem that showed as errors, only a silence of several times their interval counts.
 */
export async function checkFix(agent: Agent, options: CheckOptions): Promise<CheckResult> {
  const { finding: mended, fix: firstFix } = options.first;
  const { report: firstReport, waited } = await awaitEffect(agent, options);
  const evidence = { target: targetOf(firstFix), mended, otherFindings: new Set(options.otherFindings), waited };
  if (mended.error_interval === undefined)
    return { verdict: judgeFix({ ...evidence, report: firstReport }), report: firstReport };

  const victims = [mended.object, ...mended.affected];
  const intervalMs = mended.error_interval * 1000;
  const silenceMs = INTERVALS_OF_SILENCE * intervalMs;
  const timeToStopMs = Math.max(TIME_TO_STOP_MS, (options.fix.delay_seconds ?? 0) * 1000);
  const start = Date.now();
  const mayStop = (finding: Finding): boolean =>
    logsErrors(finding) && openOffers([finding], options.history).length === 0;
  let report = firstReport;
  while (true) {
    const verdict = judgeFix({ ...evidence, victims, report });
    const isLate = Date.now() - start > timeToStopMs + 2 * silenceMs;
    if (verdict.outcome === 'fixed') {
      const silentSince = Math.max(start, lastErrorAmong(victims, report));
      if (Date.now() - silentSince >= silenceMs) return { verdict, report };
      if (isLate)
        return { verdict: { outcome: 'unconfirmed', reason: 'errors are still logged now and then' }, report };
    } else {
      const remaining = verdict.outcome === 'not-fixed' ? verdict.remaining : [];
      if (isLate || remaining.length === 0 || !remaining.every(mayStop)) return { verdict, report };
    }
    report = await diagnoseAgain(agent, options, intervalMs);
  }
}

// The loop that offers each fix, waits, checks and offers undo. Each write is an ordinary call, with its own question.
import { setTimeout as sleep } from 'node:timers/promises';
import { ConfigError, type DiagnosisReport, type Finding, type Fix, type ObjectRef } from '@bowline/kit';
import type { Agent } from '../agent.ts';
import type { Approver, CallEvent, CallResult } from '../call/types.ts';
import type { ToolCall } from '../sources/source.ts';
import { diagnose, isSameObject, type DiagnosisScope } from './diagnose.ts';
import { fixCallsOf, type FixCalls } from './fix-calls.ts';
import { involves, judgeFix, lastErrorAmong, logsErrors, type FixVerdict } from './verdict.ts';

/** Time for controllers and the kubelet to act on a change, and to report what they found. */
const SETTLE_MS = 3000;
/** How long errors may go on after a fix, before the silence that must follow them. */
const TIME_TO_STOP_MS = 30_000;
const INTERVALS_OF_SILENCE = 3;
const WORKLOAD_KINDS = ['Deployment', 'StatefulSet', 'DaemonSet'];
/** The most that k8s_wait takes. The workload's probes decide how long the wait really is. */
const LONGEST_WAIT_SECONDS = 3600;

/** What a repair reports as it goes. Texts come from the cluster, so show them as text. */
export type RepairEvent =
  /** This fix is next. Its question follows. */
  | { type: 'offer'; finding: Finding; fix: Fix }
  /** A fix or an undo is being planned, asked about and written. */
  | { type: 'writing' }
  /** How that ended. It has a `change` if anything was written. */
  | { type: 'write-result'; result: CallResult }
  | { type: 'waiting'; object: ObjectRef }
  | { type: 'progress'; message: string }
  | { type: 'diagnosing' }
  | ({ type: 'verdict'; object: ObjectRef } & FixVerdict)
  /** The fixes of this object did not help. A question follows for the undo of each, the latest first. */
  | { type: 'undo-offer'; object: ObjectRef };

export interface RepairOptions {
  /** What was diagnosed. It is diagnosed again after each fix. */
  scope: DiagnosisScope;
  /** The diagnosis whose fixes are offered. */
  report: DiagnosisReport;
  onEvent?: (event: RepairEvent) => void;
  /** Who answers the questions, in place of the agent's approver. */
  approve?: Approver;
  /** Stops the repair, which then rejects. What was written stays. */
  signal?: AbortSignal;
}

export interface RepairResult {
  /** The last diagnosis. */
  report: DiagnosisReport;
  /** The IDs of the changes that were made, undos included. */
  changes: string[];
  /** Objects whose fix did not help. The report may miss them, since new pods take a while to fail. */
  unfixed: ObjectRef[];
}

interface Offer {
  finding: Finding;
  fix: Fix;
}

/** The errors that a problem shows as: who logs them, and the seconds between them. */
interface Errors {
  victims: ObjectRef[];
  interval: number;
}

function errorsOf({ object, affected, error_interval: interval }: Finding): Errors | undefined {
  return interval === undefined ? undefined : { victims: [object, ...affected], interval };
}

/** The object that a fix is meant to mend. It may write another, as when it deletes a StatefulSet's pod. */
function targetOf(fix: Fix): ObjectRef {
  const { kind, namespace, name } = fix.wait ?? fix.arguments;
  return { kind, namespace, name };
}

const objectKey = ({ kind, namespace, name }: ObjectRef): string => JSON.stringify([kind, namespace, name]);

/** The fix's values are left out. Otherwise a limit that was doubled in vain would be doubled again and again. */
const offerKey = ({ finding, fix }: Offer): string =>
  JSON.stringify([finding.id, fix.summary, objectKey(fix.arguments)]);

/** The state of one repair: what has been offered and changed, and the latest diagnosis. */
class Repair {
  readonly #agent: Agent;
  readonly #calls: FixCalls;
  readonly #options: RepairOptions;
  readonly #offered = new Set<string>();
  readonly #changedObjects = new Set<string>();
  readonly #unfixed = new Map<string, ObjectRef>();
  readonly #changes: string[] = [];
  #report: DiagnosisReport;

  constructor(agent: Agent, calls: FixCalls, options: RepairOptions) {
    this.#agent = agent;
    this.#calls = calls;
    this.#options = options;
    this.#report = options.report;
  }

  /** Goes on until no fix is left that has not been offered. */
  async run(): Promise<RepairResult> {
    let offer = this.#takeOffer(this.#report.findings);
    while (offer) {
      await this.#repairObject(offer);
      offer = this.#takeOffer(this.#report.findings);
    }
    return { report: this.#report, changes: this.#changes, unfixed: [...this.#unfixed.values()] };
  }

  #emit(event: RepairEvent): void {
    this.#options.onEvent?.(event);
  }

  #mayOffer(offer: Offer): boolean {
    const write = offer.fix.arguments;
    // Rolling back our own change would be an undo, and is offered as one instead.
    const isUndo = write.action === 'rollback' && this.#changedObjects.has(objectKey(write));
    return !isUndo && !this.#offered.has(offerKey(offer));
  }

  /** The first fix that has not been offered yet, of `target` if that is given. */
  #takeOffer(findings: readonly Finding[], target?: ObjectRef): Offer | undefined {
    const offers = findings.flatMap((finding) => finding.fixes.map((fix) => ({ finding, fix })));
    const offer = offers.find((one) => this.#mayOffer(one) && (!target || isSameObject(targetOf(one.fix), target)));
    if (offer) this.#offered.add(offerKey(offer));
    return offer;
  }

  /** Offers one fix and, while the same object has a further one, that too. If none helps, it offers their undo. */
  async #repairObject(first: Offer): Promise<void> {
    const target = targetOf(first.fix);
    const others = this.#report.findings.filter((finding) => finding !== first.finding);
    const otherFindings = new Set(others.map(({ id }) => id));
    const errors = errorsOf(first.finding);
    const undos: ToolCall[] = [];

    let offer: Offer | undefined = first;
    while (offer) {
      const { fix } = offer;
      this.#emit({ type: 'offer', ...offer });
      const change = await this.#write(this.#calls.apply(fix));
      if (!change) break;
      this.#changedObjects.add(objectKey(target));
      const undo = this.#calls.undo({ change, context: fix.arguments.context });
      // These two only replace pods, and the old ones cannot be brought back.
      if (undo && !['delete', 'restart'].includes(fix.arguments.action)) undos.unshift(undo);

      const waited = await this.#awaitEffect(fix);
      const judge = () =>
        judgeFix({
          target,
          mended: first.finding,
          victims: errors?.victims,
          otherFindings,
          waited,
          report: this.#report,
        });
      const verdict = errors ? await this.#watchErrors(errors, judge) : judge();
      this.#emit({ type: 'verdict', object: target, ...verdict });
      if (verdict.outcome !== 'not-fixed') {
        this.#unfixed.delete(objectKey(target));
        return;
      }
      this.#unfixed.set(objectKey(target), target);
      offer = this.#takeOffer(verdict.remaining, target);
    }
    if (undos.length > 0) await this.#offerUndo(target, undos);
  }

  /**
   * For a problem that showed as errors in logs. They go on for a moment after their cause has gone, and a new pod has
   * not had the time to log any. So only a silence of several times their interval shows that they have stopped.
   */
  async #watchErrors({ victims, interval }: Errors, judge: () => FixVerdict): Promise<FixVerdict> {
    const start = Date.now();
    const silenceMs = INTERVALS_OF_SILENCE * interval * 1000;
    const mayStop = (finding: Finding): boolean =>
      logsErrors(finding) && finding.fixes.every((fix) => !this.#mayOffer({ finding, fix }));
    while (true) {
      const verdict = judge();
      const isLate = Date.now() - start > TIME_TO_STOP_MS + 2 * silenceMs;
      if (verdict.outcome === 'fixed') {
        const silentSince = Math.max(start, lastErrorAmong(victims, this.#report));
        if (Date.now() - silentSince >= silenceMs) return verdict;
        if (isLate) return { outcome: 'unconfirmed', reason: 'errors are still logged now and then' };
      } else {
        const remaining = verdict.outcome === 'not-fixed' ? verdict.remaining : [];
        if (isLate || remaining.length === 0 || !remaining.every(mayStop)) return verdict;
      }
      await this.#diagnoseAgain(Math.max(interval * 1000, SETTLE_MS));
    }
  }

  async #offerUndo(object: ObjectRef, undos: readonly ToolCall[]): Promise<void> {
    this.#emit({ type: 'undo-offer', object });
    let hasUndone = false;
    for (const undo of undos) {
      const change = await this.#write(undo);
      if (!change) break;
      hasUndone = true;
    }
    if (hasUndone) await this.#diagnoseAgain();
  }

  /** Gives the fix the time to work or to fail, and diagnoses again. Gives the result of the last wait, if any. */
  async #awaitEffect(fix: Fix): Promise<CallResult | undefined> {
    const target = targetOf(fix);
    if (!fix.wait) {
      await this.#diagnoseAgain();
      // A StatefulSet does not roll out while its broken pod is there, and the diagnosis then offers to delete that.
      const isStillBroken = this.#report.findings.some((finding) => involves(finding, target));
      if (isStillBroken || !WORKLOAD_KINDS.includes(target.kind)) return undefined;
    }
    let waited = await this.#wait(fix, fix.wait ?? { for: 'rollout' });
    if (!waited.failure) waited = await this.#wait(fix, { for: 'stable', timeout_seconds: LONGEST_WAIT_SECONDS });
    await this.#diagnoseAgain();
    return waited;
  }

  #wait(fix: Fix, goal: object): Promise<CallResult> {
    const object = targetOf(fix);
    this.#emit({ type: 'waiting', object });
    return this.#call({ tool: 'k8s_wait', args: { ...object, context: fix.arguments.context, ...goal } });
  }

  /** Gives the ID of the change, if one was made. */
  async #write(call: ToolCall): Promise<string | undefined> {
    this.#emit({ type: 'writing' });
    const result = await this.#call(call);
    if (result.change) this.#changes.push(result.change);
    this.#emit({ type: 'write-result', result });
    return result.change;
  }

  async #call({ tool, args }: ToolCall): Promise<CallResult> {
    const { signal, approve } = this.#options;
    const onEvent = (event: CallEvent): void => {
      if (event.type === 'progress') this.#emit({ type: 'progress', message: event.message });
    };
    const result = await this.#agent.call(tool, args, { signal, approve, onEvent });
    signal?.throwIfAborted();
    return result;
  }

  async #diagnoseAgain(afterMs = SETTLE_MS): Promise<void> {
    const { scope, signal } = this.#options;
    this.#emit({ type: 'diagnosing' });
    await sleep(afterMs, undefined, { signal });
    this.#report = await diagnose(this.#agent, scope, signal);
  }
}

/** Offers each fix of a report in turn, and checks whether it helped. Nothing is written without a yes. */
export async function repair(agent: Agent, options: RepairOptions): Promise<RepairResult> {
  const calls = await fixCallsOf(agent);
  if (!calls) throw new ConfigError('A fix is a cluster write, so it needs k8s.allow_writes.');
  return new Repair(agent, calls, options).run();
}

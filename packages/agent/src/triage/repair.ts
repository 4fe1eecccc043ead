// The loop that offers each fix, checks it and offers undo. Each write is an ordinary call, with its own question.
import { ConfigError, type DiagnosisReport, type Finding, type Fix, type ObjectRef } from '@bowline/kit';
import type { Agent } from '../agent.ts';
import type { Approver, CallEvent, CallResult } from '../call/types.ts';
import type { ToolCall } from '../sources/source.ts';
import { checkFix, diagnoseAgain, type CheckEvent } from './check-fix.ts';
import { requireSamePlace, type DiagnosisScope } from './diagnose.ts';
import { fixCallsOf, type FixCalls } from './fix-calls.ts';
import { followingOffer, hasUndo, openOffers, targetOf, type Offer } from './offers.ts';
import type { FixVerdict } from './verdict.ts';

/** What a repair reports as it goes. Texts come from the cluster, so show them as text. */
export type RepairEvent =
  /** This fix is next. Its question follows. */
  | { type: 'offer'; finding: Finding; fix: Fix }
  /** A fix or an undo is being planned, asked about and written. */
  | { type: 'writing' }
  /** How that ended. It has a `change` if anything was written. */
  | { type: 'write-result'; result: CallResult }
  | CheckEvent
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
  /** Of those, the fixes that have an undo and are still in place. */
  undoable: string[];
  /** Objects whose fix did not help. The report may miss them, since new pods take a while to fail. */
  unfixed: ObjectRef[];
}

/** The call that takes a change back. */
interface Undo {
  change: string;
  call: ToolCall;
}

const objectKey = ({ kind, namespace, name }: ObjectRef): string => JSON.stringify([kind, namespace, name]);

/** The state of one repair: what has been offered and changed, and the latest diagnosis. */
class Repair {
  readonly #agent: Agent;
  readonly #calls: FixCalls;
  readonly #options: RepairOptions;
  readonly #history: { offered: Offer[]; changed: ObjectRef[] } = { offered: [], changed: [] };
  readonly #unfixed = new Map<string, ObjectRef>();
  readonly #changes: string[] = [];
  readonly #undoable = new Set<string>();
  #report: DiagnosisReport;

  constructor(agent: Agent, calls: FixCalls, options: RepairOptions) {
    this.#agent = agent;
    this.#calls = calls;
    this.#options = options;
    this.#report = options.report;
  }

  /** Goes on until no fix is left that has not been offered. */
  async run(): Promise<RepairResult> {
    let [offer] = openOffers(this.#report.findings, this.#history);
    while (offer) {
      await this.#repairObject(offer);
      [offer] = openOffers(this.#report.findings, this.#history);
    }
    return {
      report: this.#report,
      changes: this.#changes,
      undoable: [...this.#undoable],
      unfixed: [...this.#unfixed.values()],
    };
  }

  #replaceReport(report: DiagnosisReport): void {
    requireSamePlace(this.#report, report);
    this.#report = report;
  }

  #emit(event: RepairEvent): void {
    this.#options.onEvent?.(event);
  }

  /** Offers one fix and, while what it leaves has a further one, that too. If none helps, it offers their undo. */
  async #repairObject(first: Offer): Promise<void> {
    const history = this.#history;
    const target = targetOf(first.fix);
    const otherFindings = this.#report.findings.filter((finding) => finding !== first.finding).map(({ id }) => id);
    const undos: Undo[] = [];

    let offer: Offer | undefined = first;
    while (offer) {
      const { fix } = offer;
      history.offered.push(offer);
      this.#emit({ type: 'offer', ...offer });
      const change = await this.#write(this.#calls.apply(fix));
      if (!change) break;
      history.changed.push(targetOf(fix));
      const undo = this.#calls.undo({ change, context: fix.arguments.context });
      if (undo && hasUndo(fix)) {
        undos.unshift({ change, call: undo });
        this.#undoable.add(change);
      }

      const { verdict, report } = await checkFix(this.#agent, { ...this.#options, fix, first, otherFindings, history });
      this.#replaceReport(report);
      this.#emit({ type: 'verdict', object: target, ...verdict });
      if (verdict.outcome !== 'not-fixed') {
        this.#unfixed.delete(objectKey(target));
        return;
      }
      this.#unfixed.set(objectKey(target), target);
      offer = followingOffer(verdict.remaining, target, history);
    }
    if (undos.length > 0) await this.#offerUndo(target, undos);
  }

  async #offerUndo(object: ObjectRef, undos: readonly Undo[]): Promise<void> {
    this.#emit({ type: 'undo-offer', object });
    let hasUndone = false;
    for (const undo of undos) {
      const change = await this.#write(undo.call);
      if (!change) break;
      this.#undoable.delete(undo.change);
      hasUndone = true;
    }
    if (hasUndone) this.#replaceReport(await diagnoseAgain(this.#agent, this.#options));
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
}

/** Offers each fix of a report in turn, and checks whether it helped. Nothing is written without a yes. */
export async function repair(agent: Agent, options: RepairOptions): Promise<RepairResult> {
  const calls = await fixCallsOf(agent);
  if (!calls) throw new ConfigError('A fix is a cluster write, so it needs k8s.allow_writes.');
  return new Repair(agent, calls, options).run();
}

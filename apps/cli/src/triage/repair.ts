// Offers each fix, and sees whether it helped. The question and its diff are those of any cluster write.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Agent, CallResult } from '@bowline/agent';
import type { Invocation } from '../commands/command.ts';
import { spinner } from '../terminal/spinner.ts';
import { isSameRef, titleOf, type Finding, type Fix, type Ref, type Report } from './report.ts';

/** A pod with no readiness probe counts as rolled out the moment before it crashes. */
const SETTLE_MS = 3000;

export interface Workshop extends Pick<Invocation, 'print' | 'signal'> {
  agent: Agent;
  diagnose(): Promise<Report>;
}

const targetOf = (fix: Fix): Ref => fix.wait ?? fix.arguments;
const involves = ({ object, affected }: Finding, target: Ref): boolean =>
  [object, ...affected].some((ref) => isSameRef(ref, target));

/** Not by its arguments, or a limit that was doubled in vain would be doubled again and again. */
const keyOf = (finding: Finding, fix: Fix): string => `${finding.id} ${fix.summary} ${titleOf(fix.arguments)}`;

export class Repair {
  readonly #shop: Workshop;
  readonly #offered = new Set<string>();
  readonly #changed = new Set<string>();
  #report: Report;

  constructor(shop: Workshop, report: Report) {
    this.#shop = shop;
    this.#report = report;
  }

  /** Gives the last diagnosis. */
  async run(): Promise<Report> {
    for (let offer; (offer = this.#nextOffer(this.#report.findings));) await this.#attempt(offer);
    return this.#report;
  }

  #nextOffer(findings: readonly Finding[], target?: Ref): { finding: Finding; fix: Fix } | undefined {
    const offer = findings
      .flatMap((finding) => finding.fixes.map((fix) => ({ finding, fix })))
      // To roll our own change back is to undo it, which is offered as that.
      .filter(({ fix }) => fix.arguments.action !== 'rollback' || !this.#changed.has(titleOf(fix.arguments)))
      .find(
        ({ finding, fix }) => !this.#offered.has(keyOf(finding, fix)) && (!target || isSameRef(targetOf(fix), target)),
      );
    if (offer) this.#offered.add(keyOf(offer.finding, offer.fix));
    return offer;
  }

  async #call(tool: string, args: object, activity: string): Promise<CallResult> {
    const { agent, signal } = this.#shop;
    spinner.show(activity);
    const result = await agent
      .call(tool, args, { signal, onEvent: (event) => event.type === 'progress' && spinner.show(event.message) })
      .finally(() => spinner.stop());
    signal.throwIfAborted();
    return result;
  }

  /** The ID of the change, if one was made. */
  async #write(args: object): Promise<string | undefined> {
    const { text, failure } = await this.#call('k8s_apply', args, 'Planning');
    if (failure === 'refused') this.#shop.print(text, 'dim');
    else this.#shop.print(text, ...(failure ? ['red' as const] : []));
    return /^change: (\S+)$/m.exec(text)?.[1];
  }

  async #diagnoseAgain(): Promise<void> {
    spinner.show('Diagnosing again');
    await sleep(SETTLE_MS, undefined, { signal: this.#shop.signal });
    this.#report = await this.#shop.diagnose();
  }

  /** One fix and, while the same object has a further one, that too. What did not help is offered for undo. */
  async #attempt(first: { finding: Finding; fix: Fix }): Promise<void> {
    const { print } = this.#shop;
    const target = targetOf(first.fix);
    const others = new Set(this.#report.findings.filter((one) => one !== first.finding).map(({ id }) => id));
    const undos: object[] = [];
    for (let offer: typeof first | undefined = first; offer;) {
      const { finding, fix } = offer;
      print(`\n${titleOf(finding.object)}: ${finding.cause}\nFix: ${fix.summary}`, 'bold');
      const change = await this.#write(fix.arguments);
      if (!change) break;
      this.#changed.add(titleOf(target));
      if (fix.arguments.action !== 'delete') undos.unshift({ action: 'undo', change, context: fix.arguments.context });
      const waited = fix.wait && (await this.#call('k8s_wait', fix.wait, `Waiting for ${titleOf(target)}`));
      await this.#diagnoseAgain();

      const { findings, conclusive } = this.#report;
      const left = findings.filter((one) => involves(one, target) && !others.has(one.id));
      const hasOtherFault = findings.some((one) => involves(one, target) && others.has(one.id));
      // A wait that policy forbids says nothing, and one that another fault holds up says nothing of this one.
      const isHeldUp = waited?.failure === 'failed' && !hasOtherFault;
      if (left.length === 0 && conclusive && !isHeldUp)
        return print(`Fixed: that problem of ${titleOf(target)} is gone.`, 'green', 'bold');
      const reasons =
        left.length > 0 ? left.map(({ cause }) => cause) : [isHeldUp ? waited.text : 'the diagnosis is incomplete'];
      print(`Not fixed yet: ${reasons.join('; ')}`, 'yellow', 'bold');
      offer = this.#nextOffer(left, target);
    }
    if (undos.length === 0) return;
    print('\nThat did not help. It can be undone:', 'bold');
    let isUndone = false;
    for (const undo of undos) {
      if (!(await this.#write(undo))) break;
      isUndone = true;
    }
    if (isUndone) await this.#diagnoseAgain();
  }
}

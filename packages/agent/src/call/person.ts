// The person at a call's other end: at the terminal, behind MCP elicitation, or a program's `approve`.
import { previewForReaders, RefusedError, visible, withoutCredential } from '@bowline/kit';
import { canRemember, type Decision } from '../policy/policy.ts';
import { askInPlace } from '../questions/in-place.ts';
import type { AskedQuestion, HeldCall } from '../questions/question.ts';
import { isApprovalForm, type Form, type FormValues, type JsonObject } from '../sources/source.ts';
import { askingFor, readAnswer, refusalOf, type Asking } from './asking.ts';
import type { CallRecord } from './call-record.ts';
import type { CallServices, JudgedCall, ReadyPreview } from './judge.ts';
import type { Secrets } from './secrets.ts';
import type { Approver, CallOptions, CallResult, Question } from './types.ts';

interface CallLink {
  record: CallRecord;
  signal: AbortSignal;
  /** How the call ends. */
  result: Promise<CallResult>;
}

function questionFor({ asked, held }: Asking, decision: Decision, secrets: Secrets, signal: AbortSignal): Question {
  return {
    tool: asked.tool,
    arguments: secrets.redactArguments(held.args) as JsonObject,
    effect: asked.effect,
    action: asked.action,
    preview: held.shown,
    startsWithTarget: asked.starts_with_target,
    decidedBy: decision.decidedBy,
    rule: asked.rule,
    reason: asked.reason,
    canRemember: canRemember(decision),
    signal,
  };
}

/** Puts one call's questions, and its server's forms, to the person at its other end. */
export class Person {
  /** What somebody has said yes to, here or elsewhere. */
  approved: HeldCall | undefined;
  /** The call's preview, if the tool made it itself. */
  toolPreview: ReadyPreview | undefined;
  readonly #services: CallServices;
  readonly #options: CallOptions;
  readonly #call: CallLink;
  readonly #approve: Approver | undefined;

  constructor(services: CallServices, options: CallOptions, call: CallLink) {
    this.#services = services;
    this.#options = options;
    this.#call = call;
    this.#approve = options.approve ?? services.approve;
  }

  get isThere(): boolean {
    return this.#approve !== undefined;
  }

  /** The person is the caller, so they cannot be a second approver. */
  mayAnswer({ asked }: Asking): boolean {
    return this.isThere && !asked.needs_second_approver;
  }

  /** Asks for a yes, and records how the question ended. */
  async ask(asking: Asking, decision: Decision): Promise<{ ended: AskedQuestion; always: boolean }> {
    const { questions, queue, secrets, waiting } = this.#services;
    const { record, result } = this.#call;
    let always = false;
    const ask = async (unwanted: AbortSignal) => {
      const signal = AbortSignal.any([this.#call.signal, unwanted]);
      const given = await queue.enqueue(signal, () => this.#approve?.(questionFor(asking, decision, secrets, signal)));
      const answer = readAnswer(given);
      always = answer.always ?? false;
      return { ...answer, reason: answer.reason && secrets.redact(secrets.lift(answer.reason)) };
    };
    const answerer = this.#options.answerer ?? this.#services.answerer;
    const asked = askInPlace(questions, asking.asked, asking.held, { answerer, ask, lifeMs: waiting?.lifeMs, result });
    const ended = await record.waitForPerson(asked);
    record.answer(ended);
    return { ended, always };
  }

  /** Handles what the server asks in mid-call. It gives `undefined` to decline. */
  answerServer(judged: JudgedCall, form: Form): Promise<FormValues | undefined> {
    return isApprovalForm(form) ? this.#approveForServer(judged, form) : this.#fillForm(form);
  }

  async #fillForm(form: Form): Promise<FormValues | undefined> {
    const { queue, secrets, elicit } = this.#services;
    if (!elicit) return undefined;
    const message = secrets.redactPreview(form.message);
    const signal = AbortSignal.any([form.signal, this.#call.signal]);
    return this.#call.record.waitForPerson(queue.enqueue(signal, () => elicit({ ...form, message, signal })));
  }

  /** Whether the server's question shows the preview that has just had a yes. That yes counts once. */
  #useEarlierYes({ previewId }: Form, question: string): boolean {
    const { approved } = this;
    this.approved = undefined;
    if (!approved) return false;
    if (previewId !== undefined) return previewId === approved.previewId;
    // For an outside server, the person saw its question with the arguments added below.
    const shown = visible(approved.shown);
    return question !== '' && (shown === question || shown.startsWith(`${question}\n\n`));
  }

  /** A server may ask for a yes itself. Nobody is asked the same thing twice. */
  async #approveForServer(judged: JudgedCall, form: Form): Promise<FormValues | undefined> {
    const { secrets } = this.#services;
    const question = secrets.redactConfigured(form.message);
    if (this.#useEarlierYes(form, question)) return { approve: true };

    const reason = `${form.source} asks for a yes of its own.`;
    const decision: Decision = { ...judged.decision, decidedBy: 'server', rule: 'server', reason };
    // Bowline's servers leave the caller's words unmasked in a question, so the record gets the masked preview instead.
    // That preview's action is left out, since the server may now be asking about another change.
    const said = this.toolPreview ? { ...this.toolPreview, question, action: undefined } : { text: form.message };
    const preview = previewForReaders(said, withoutCredential(judged.args, judged.entry.tool.credential), secrets);
    const asking = askingFor(this.#services, this.#call.record.id, { ...judged, decision }, preview);
    if (!this.mayAnswer(asking)) return undefined;
    const { ended } = await this.ask(asking, decision);
    if (!ended.answer) throw new RefusedError(refusalOf(ended).text);
    return { approve: ended.answer.approved };
  }
}

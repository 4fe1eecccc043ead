// The one path of a call: normalize, validate, decide, preview, ask, record the decision, run, redact, bound, record
// the result. A question that is left to wait cuts the path in two: `perform` ends there, and `finish` goes on.
import {
  boundText,
  failureKind,
  MAX_RESULT_BYTES,
  MAX_WHOLE_RESULT_BYTES,
  messageOf,
  META,
  previewForReaders,
  RefusedError,
  roomForData,
  safeChangeId,
  safeResultData,
  visible,
  withoutCredential,
} from '@bowline/kit';
import { canRemember, type Decision } from '../policy/policy.ts';
import { askInPlace } from '../questions/in-place.ts';
import type { AskedQuestion, HeldCall } from '../questions/question.ts';
import type { Finish } from '../questions/questions.ts';
import { isApprovalForm, type Form, type FormValues, type JsonObject, type SourceCall } from '../sources/source.ts';
import { askingFor, isSamePreview, readAnswer, refusalOf, waitingResult, type Asking } from './asking.ts';
import { CallRecord } from './call-record.ts';
import { isReady, judgeCall, previewCall, refusal, resolveCall } from './judge.ts';
import type { CallServices, JudgedCall, ReadyPreview, ResolvedCall, Waiting } from './judge.ts';
import type { Approver, CallOptions, CallResult } from './types.ts';

const NOBODY_TO_ASK = 'Nobody is there to ask, so the answer is no.';
const NEEDS_SECOND = 'Under team.second_approver, another person must approve it';

/** One call, from its arrival to its result. */
export class Call {
  readonly #services: CallServices;
  readonly #record: CallRecord;
  readonly #options: CallOptions;
  /** The person at the call's other end, if they may answer. */
  readonly #approve: Approver | undefined;
  readonly #signal: AbortSignal;
  readonly #maxBytes: number;
  readonly #dataBytes: number;
  readonly #result: Promise<CallResult>;
  #giveResult: (result: CallResult) => void = () => {};
  /** What a person has said yes to. */
  #approved: HeldCall | undefined;
  /** The preview, if the tool made it itself. */
  #toolPreview: ReadyPreview | undefined;

  constructor(services: CallServices, id: string, options: CallOptions) {
    this.#services = services;
    this.#record = new CallRecord(services, id, options.onEvent);
    this.#options = options;
    this.#approve = options.approve ?? services.approve;
    this.#signal = options.signal ?? new AbortController().signal;
    this.#maxBytes = Math.min(Math.max(options.maxBytes ?? 0, MAX_RESULT_BYTES), MAX_WHOLE_RESULT_BYTES);
    this.#dataBytes = roomForData(options.dataBytes);
    this.#result = new Promise((resolve) => {
      this.#giveResult = resolve;
    });
  }

  /** Takes the call through every step, or up to a question that waits. It never throws: a failure is a result. */
  perform(name: string, given: unknown): Promise<CallResult> {
    return this.#conclude(this.#attempt(name, given));
  }

  /** Goes on with a call whose question has stopped waiting, perhaps in a later process. It never throws. */
  finish(ended: AskedQuestion, held: HeldCall | undefined): Promise<CallResult> {
    return this.#conclude(this.#resume(ended, held));
  }

  async #conclude(attempt: Promise<CallResult>): Promise<CallResult> {
    const rawResult = await attempt.catch((error: unknown) => ({
      text: messageOf(error),
      failure: failureKind(error),
    }));
    const result = this.#redactAndBound(rawResult);
    try {
      this.#record.result(result);
    } catch (error) {
      if (!result.failure) result.text += `\n[This result is not in the record. ${messageOf(error)}]`;
    }
    this.#giveResult(result);
    this.#record.tellResult(result);
    return result;
  }

  async #attempt(name: string, given: unknown): Promise<CallResult> {
    let resolved: ResolvedCall | undefined;
    let judged: JudgedCall;
    try {
      resolved = resolveCall(this.#services, name, given);
      judged = judgeCall(this.#services, resolved);
    } finally {
      // A call of an unknown tool, or with bad arguments, is recorded too.
      this.#record.announce(resolved?.entry.name ?? name, resolved?.args);
    }
    if (this.#signal.aborted)
      return { text: `${this.#record.tool} was not run: the turn was stopped.`, failure: 'failed' };

    const { decision, entry } = judged;
    if (decision.action === 'deny') return this.#refuse(judged, 'policy');
    if (decision.action === 'ask') return this.#askAndRun(judged);
    this.#record.decision(decision, { outcome: 'allowed', by: 'policy' });
    return this.#run(judged, entry.tool.effect === 'read' ? {} : { [META.unasked]: true });
  }

  /** Has the question answered by whoever may: the host, the person at the other end, or an approver later on. */
  async #askAndRun(judged: JudgedCall): Promise<CallResult> {
    const { leftToHost, cannotAsk = NOBODY_TO_ASK } = this.#options;
    const { waiting, policy } = this.#services;
    const approve = this.#approve;
    if (!approve && !leftToHost && !waiting) return this.#refuse(judged, 'nobody', cannotAsk);

    const preview = await this.#preview(judged, {});
    if (!('shown' in preview)) return preview.failure;
    const { asked, held } = preview.shown;
    if (leftToHost && !asked.needs_second_approver) {
      this.#record.decision(judged.decision, { outcome: 'left to the host', by: 'host', preview: asked.preview });
      return this.#run(judged, { [META.previewId]: leftToHost.previewId });
    }
    if (!approve || asked.needs_second_approver) return this.#leaveWaiting(judged, preview.shown);

    const { ended, always } = await this.#askInPlace(approve, judged.decision, preview.shown);
    if (!ended.answer?.approved) return refusalOf(ended);
    if (always && canRemember(judged.decision)) policy.remember(judged.entry, judged.args);
    this.#approved = held;
    return this.#run(judged, { [META.previewId]: held.previewId });
  }

  /** Much may have changed while the question waited, so the call is judged and previewed again. */
  async #resume(ended: AskedQuestion, held: HeldCall | undefined): Promise<CallResult> {
    this.#record.announce(ended.tool, ended.arguments, ended.id);
    if (!held || !ended.answer?.approved) {
      this.#record.answer(ended);
      return refusalOf(ended);
    }
    const replanned = { [META.replanned]: true };
    let isOutdated = true;
    let judged: JudgedCall;
    let preview: PreviewOutcome | undefined;
    try {
      judged = judgeCall(this.#services, resolveCall(this.#services, ended.tool, held.args));
      if (judged.decision.action !== 'deny') preview = await this.#preview(judged, replanned);
      if (preview && 'shown' in preview) isOutdated = !stillHolds(ended, held, preview.shown);
    } finally {
      this.#record.answer(ended, { isOutdated });
    }
    if (!preview) return this.#refuse(judged, 'policy');
    if (!('shown' in preview)) return preview.failure;
    if (isOutdated) {
      const { asked, held: heldNow } = preview.shown;
      return this.#leaveWaiting(judged, { asked: { ...asked, replaces: ended.id }, held: heldNow });
    }
    this.#approved = preview.shown.held;
    return this.#run(judged, { ...replanned, [META.previewId]: held.previewId });
  }

  #refuse(judged: JudgedCall, by: 'policy' | 'nobody', advice?: string): CallResult {
    this.#record.decision(judged.decision, { outcome: 'refused', by });
    return refusal(judged, advice);
  }

  async #preview(judged: JudgedCall, meta: JsonObject): Promise<PreviewOutcome> {
    const preview = await previewCall(this.#services, judged, this.#sourceCall(judged, meta));
    if (!isReady(preview)) return { failure: preview };
    if (judged.entry.tool.preview) this.#toolPreview = preview;
    return { shown: askingFor(this.#services, this.#record.id, judged, preview) };
  }

  async #leaveWaiting(judged: JudgedCall, { asked, held }: Asking): Promise<CallResult> {
    const services = this.#services;
    const { questions, waiting } = services;
    if (!waiting) return this.#refuse(judged, 'nobody', `${NEEDS_SECOND}, so ask through your team’s Bowline.`);
    if (asked.needs_second_approver && asked.caller.name === undefined)
      return this.#refuse(judged, 'nobody', `${NEEDS_SECOND}, so its caller must have a name.`);
    if (this.#signal.aborted) return { text: `${asked.tool} was not run: it was cancelled.`, failure: 'failed' };

    const question = await questions.openStored(asked, held, finishWith(services, waiting), waiting.lifeMs);
    try {
      this.#record.decision(asked, { outcome: 'waiting', by: 'nobody', question: question.id, preview: asked.preview });
      // Its caller has gone, and would never learn that it waits.
      if (this.#signal.aborted) throw new Error(`${asked.tool} was not run: it was cancelled.`);
    } catch (error) {
      await questions.end(question.id, 'withdrawn', messageOf(error));
      throw error;
    }
    return waitingResult(question, waiting.advice(question));
  }

  async #askInPlace(approve: Approver, decision: Decision, { asked, held }: Asking) {
    const { questions, queue, secrets } = this.#services;
    let always = false;
    const ask = async (unwanted: AbortSignal) => {
      const signal = AbortSignal.any([this.#signal, unwanted]);
      const given = await queue.enqueue(signal, () =>
        approve({
          tool: asked.tool,
          arguments: asked.arguments,
          effect: asked.effect,
          preview: held.shown,
          startsWithTarget: asked.starts_with_target,
          decidedBy: decision.decidedBy,
          rule: asked.rule,
          reason: asked.reason,
          canRemember: canRemember(decision),
          signal,
        }),
      );
      const answer = readAnswer(given);
      always = answer.always ?? false;
      return { ...answer, reason: answer.reason && secrets.redact(secrets.lift(answer.reason)) };
    };
    const answerer = this.#options.answerer ?? this.#services.answerer;
    const asking = askInPlace(questions, asked, held, { answerer, ask, result: this.#result });
    const ended = await this.#record.waitForPerson(asking);
    this.#record.answer(ended);
    return { ended, always };
  }

  #run(judged: JudgedCall, grounds: JsonObject): Promise<CallResult> {
    const { tool } = judged.entry;
    const meta = this.#dataBytes > 0 ? { ...grounds, [META.dataBytes]: this.#dataBytes } : grounds;
    return tool.run(this.#services.secrets.fill(tool, judged.args), this.#sourceCall(judged, meta));
  }

  #redactAndBound({ change, undoes, data, ...rest }: CallResult): CallResult {
    const { secrets } = this.#services;
    const result: CallResult = { ...rest, text: boundText(secrets.redact(rest.text), this.#maxBytes) };
    const safeChange = safeChangeId(change, secrets);
    if (safeChange) result.change = safeChange;
    const safeUndoes = safeChangeId(undoes, secrets);
    if (safeUndoes) result.undoes = safeUndoes;
    const safeData = safeResultData(data, secrets, this.#dataBytes);
    if (safeData) result.data = safeData;
    return result;
  }

  #sourceCall(judged: JudgedCall, meta: JsonObject): SourceCall {
    const size = this.#maxBytes > MAX_RESULT_BYTES ? { [META.maxBytes]: this.#maxBytes } : {};
    return {
      signal: this.#signal,
      meta: { ...judged.meta, ...meta, ...size },
      elicit: (form) => (isApprovalForm(form) ? this.#answerServerQuestion(judged, form) : this.#fillForm(form)),
      progress: (text) => this.#record.progress(text),
    };
  }

  async #fillForm(form: Form): Promise<FormValues | undefined> {
    const { queue, secrets, elicit } = this.#services;
    if (!elicit) return undefined;
    const message = secrets.redactPreview(form.message);
    const signal = AbortSignal.any([form.signal, this.#signal]);
    return this.#record.waitForPerson(queue.enqueue(signal, () => elicit({ ...form, message, signal })));
  }

  /** Whether the server's question shows the preview that a person has just said yes to. That yes counts once. */
  #useEarlierYes({ previewId }: Form, question: string): boolean {
    const approved = this.#approved;
    this.#approved = undefined;
    if (!approved) return false;
    if (previewId !== undefined) return previewId === approved.previewId;
    // For an outside server, the person saw its question with the arguments added below.
    const shown = visible(approved.shown);
    return question !== '' && (shown === question || shown.startsWith(`${question}\n\n`));
  }

  /** A server may ask for a yes itself in mid-call. The person is not asked the same thing twice. */
  async #answerServerQuestion(judged: JudgedCall, form: Form): Promise<FormValues | undefined> {
    const { secrets } = this.#services;
    const question = secrets.redactConfigured(form.message);
    if (this.#useEarlierYes(form, question)) return { approve: true };
    if (!this.#approve) return undefined;

    const reason = `${form.source} asks for a yes of its own.`;
    const decision: Decision = { ...judged.decision, decidedBy: 'server', rule: 'server', reason };
    // Bowline's servers leave the caller's words unmasked in a question, so the record gets the masked preview instead.
    const said = this.#toolPreview ? { ...this.#toolPreview, question } : { text: form.message };
    const preview = previewForReaders(said, withoutCredential(judged.args, judged.entry.tool.credential), secrets);
    const asking = askingFor(this.#services, this.#record.id, { ...judged, decision }, preview);
    if (asking.asked.needs_second_approver) return undefined;
    const { ended } = await this.#askInPlace(this.#approve, decision, asking);
    if (!ended.answer) throw new RefusedError(refusalOf(ended).text);
    return { approve: ended.answer.approved };
  }
}

/** The question about the call, or the failed result of a call that could not run. */
type PreviewOutcome = { shown: Asking } | { failure: CallResult };

/** Whether the yes that was given covers the call as it stands now. The config may have changed as well. */
function stillHolds(ended: AskedQuestion, approved: HeldCall, now: Asking): boolean {
  const lacksSecond = now.asked.needs_second_approver && !ended.needs_second_approver;
  return !lacksSecond && isSamePreview(approved, now.held);
}

/** The second half runs by itself. The first half's caller may be long gone, and cannot cancel it. */
export function finishWith(services: CallServices, waiting: Waiting): Finish {
  return (ended, held) => new Call(services, ended.call, { signal: waiting.closing }).finish(ended, held);
}

// The one path of a call: normalize, validate, decide, preview, ask, record the decision, run, redact, bound, record
// the result. A question that is left to wait cuts the path in two: `perform` ends there, and `finish` goes on.
import {
  boundText,
  failureKind,
  MAX_RESULT_BYTES,
  MAX_WHOLE_RESULT_BYTES,
  messageOf,
  META,
  roomForData,
  safeChangeId,
  safeResultData,
} from '@bowline/kit';
import { canRemember } from '../policy/policy.ts';
import type { AskedQuestion, HeldCall } from '../questions/question.ts';
import type { Finish } from '../questions/questions.ts';
import type { JsonObject, SourceCall } from '../sources/source.ts';
import { askingFor, isSamePreview, refusalOf, waitingResult, type Asking } from './asking.ts';
import { CallRecord } from './call-record.ts';
import { isReady, judgeCall, previewCall, refusal, resolveCall } from './judge.ts';
import type { CallServices, JudgedCall, ResolvedCall, Waiting } from './judge.ts';
import { Person } from './person.ts';
import type { CallOptions, CallResult } from './types.ts';

const NOBODY_TO_ASK = 'Nobody is there to ask, so the answer is no.';
const VIEWER_CANNOT_ASK = 'A viewer cannot ask for one.';
const CALLER_IS_GONE = 'The config no longer gives its caller the role and the groups with which they asked.';
const NEEDS_SECOND = 'Under team.second_approver, another person must approve it';

/** One call, from its arrival to its result. */
export class Call {
  readonly #services: CallServices;
  readonly #record: CallRecord;
  readonly #options: CallOptions;
  readonly #person: Person;
  readonly #signal: AbortSignal;
  readonly #maxBytes: number;
  readonly #dataBytes: number;
  #giveResult: (result: CallResult) => void = () => {};

  constructor(services: CallServices, id: string, options: CallOptions) {
    this.#services = services;
    this.#record = new CallRecord(services, id, options.onEvent);
    this.#options = options;
    this.#signal = options.signal ?? new AbortController().signal;
    this.#maxBytes = Math.min(Math.max(options.maxBytes ?? 0, MAX_RESULT_BYTES), MAX_WHOLE_RESULT_BYTES);
    this.#dataBytes = roomForData(options.dataBytes);
    const result = new Promise<CallResult>((resolve) => {
      this.#giveResult = resolve;
    });
    this.#person = new Person(services, options, { record: this.#record, signal: this.#signal, result });
  }

  /** Takes the call through every step, or up to a question that waits. It never throws: a failure is a result. */
  perform(name: string, given: unknown): Promise<CallResult> {
    return this.#conclude(this.#attempt(name, given));
  }

  /** Goes on with a call whose question has stopped waiting, perhaps in a later process. It never throws. */
  finish(ended: AskedQuestion, held: HeldCall | undefined, callerMayAsk = true): Promise<CallResult> {
    return this.#conclude(this.#resume(ended, held, callerMayAsk));
  }

  async #conclude(attempt: Promise<CallResult>): Promise<CallResult> {
    const rawResult = await attempt.catch((error: unknown) => ({
      text: messageOf(error),
      failure: failureKind(error),
    }));
    const result = this.#redactAndBound(rawResult);
    try {
      this.#record.result(result, this.#options.recordBytes);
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
    const { waiting, policy, caller } = this.#services;
    const isAnsweredHere = this.#person.isThere || leftToHost !== undefined;
    if (!isAnsweredHere && !waiting) return this.#refuse(judged, 'nobody', cannotAsk);
    if (!isAnsweredHere && caller.role === 'viewer') return this.#refuse(judged, 'nobody', VIEWER_CANNOT_ASK);

    const preview = await this.#preview(judged, {});
    if (!('asking' in preview)) return preview.failure;
    const { asked, held } = preview.asking;
    if (leftToHost && !asked.needs_second_approver) {
      this.#record.decision(judged.decision, { outcome: 'left to the host', by: 'host', preview: asked.preview });
      return this.#run(judged, { [META.previewId]: leftToHost.previewId });
    }
    if (!this.#person.mayAnswer(preview.asking)) return this.#leaveWaiting(judged, preview.asking);

    const { ended, always } = await this.#person.ask(preview.asking, judged.decision);
    if (!ended.answer?.approved) return refusalOf(ended);
    if (always && canRemember(judged.decision)) policy.remember(judged.entry, judged.args);
    this.#person.approved = held;
    return this.#run(judged, { [META.previewId]: held.previewId });
  }

  /** Much may have changed while the question waited, so the call is judged and previewed again. */
  async #resume(ended: AskedQuestion, held: HeldCall | undefined, callerMayAsk: boolean): Promise<CallResult> {
    this.#record.announce(ended.tool, ended.arguments, ended.id);
    if (!held || !ended.answer?.approved) {
      this.#record.answer(ended);
      return refusalOf(ended);
    }
    if (!callerMayAsk) {
      this.#record.answer(ended, { isOutdated: true });
      const grounds = { effect: ended.effect, rule: 'team', reason: CALLER_IS_GONE };
      this.#record.decision(grounds, { outcome: 'refused', by: 'policy' });
      return { text: `Refused: ${ended.tool} was not run. ${CALLER_IS_GONE}`, failure: 'refused' };
    }
    const replanned = { [META.replanned]: true };
    let isOutdated = true;
    let judged: JudgedCall;
    let preview: PreviewOutcome | undefined;
    try {
      judged = judgeCall(this.#services, resolveCall(this.#services, ended.tool, held.args));
      if (judged.decision.action !== 'deny') preview = await this.#preview(judged, replanned);
      if (preview && 'asking' in preview) isOutdated = !stillHolds(ended, held, preview.asking);
    } finally {
      this.#record.answer(ended, { isOutdated });
    }
    if (!preview) return this.#refuse(judged, 'policy');
    if (!('asking' in preview)) return preview.failure;
    if (isOutdated) {
      const { asked, held: heldNow } = preview.asking;
      return this.#leaveWaiting(judged, { asked: { ...asked, replaces: ended.id }, held: heldNow });
    }
    this.#person.approved = preview.asking.held;
    return this.#run(judged, { ...replanned, [META.previewId]: held.previewId });
  }

  #refuse(judged: JudgedCall, by: 'policy' | 'nobody', advice?: string): CallResult {
    this.#record.decision(judged.decision, { outcome: 'refused', by });
    return refusal(judged, advice);
  }

  async #preview(judged: JudgedCall, meta: JsonObject): Promise<PreviewOutcome> {
    const preview = await previewCall(this.#services, judged, this.#sourceCall(judged, meta));
    if (!isReady(preview)) return { failure: preview };
    if (judged.entry.tool.preview) this.#person.toolPreview = preview;
    const asking = askingFor(this.#services, this.#record.id, judged, preview);
    this.#record.writeCall(asking.asked.arguments);
    return { asking };
  }

  async #leaveWaiting(judged: JudgedCall, { asked, held }: Asking): Promise<CallResult> {
    const services = this.#services;
    const { questions, waiting } = services;
    if (!waiting) return this.#refuse(judged, 'nobody', `${NEEDS_SECOND}, so ask through your team’s Bowline.`);
    if (asked.needs_second_approver && asked.caller.name === undefined)
      return this.#refuse(judged, 'nobody', `${NEEDS_SECOND}, so its caller must have a name.`);
    if (this.#signal.aborted) return { text: `${asked.tool} was not run: it was cancelled.`, failure: 'failed' };

    const question = await questions.openStored(asked, held, finishWith(services, waiting), waiting.lifeMs);
    const isRepeated = question.conversation !== asked.conversation || question.call !== asked.call;
    try {
      this.#record.decision(asked, {
        outcome: isRepeated ? 'repeated' : 'waiting',
        by: 'nobody',
        question: question.id,
        preview: asked.preview,
      });
    } catch (error) {
      if (!isRepeated) await questions.end(question.id, 'withdrawn', messageOf(error));
      throw error;
    }
    return waitingResult(question, waiting.advice(question));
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
      elicit: (form) => this.#person.answerServer(judged, form),
      progress: (text) => this.#record.progress(text),
    };
  }
}

/** The question about the call, or the failed result of a call that could not run. */
type PreviewOutcome = { asking: Asking } | { failure: CallResult };

/** Whether the yes that was given covers the call as it stands now. The config may have changed as well. */
function stillHolds(ended: AskedQuestion, approved: HeldCall, now: Asking): boolean {
  const lacksSecond = now.asked.needs_second_approver && !ended.needs_second_approver;
  return !lacksSecond && isSamePreview(approved, now.held);
}

/** The second half runs by itself. The first half's caller may be long gone, and cannot cancel it. */
export function finishWith(services: CallServices, waiting: Waiting): Finish {
  return (ended, held) => new Call(services, ended.call, { signal: waiting.closing }).finish(ended, held);
}

// The one path of a call: normalize, validate, decide, preview, ask, record the decision, run, redact, bound, record
// the result.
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
import type { DecisionFields } from '../record/format.ts';
import type { Form, FormValues, JsonObject, SourceCall } from '../sources/source.ts';
import { judgeCall, previewCall, refusal, resolveCall } from './judge.ts';
import type { CallServices, JudgedCall, ReadyPreview, ResolvedCall } from './judge.ts';
import type { Answer, Approver, CallOptions, CallResult } from './types.ts';

const NOBODY_TO_ASK = 'Nobody is there to ask, so the answer is no.';

/** Either the call may run, and `meta` tells the server on what grounds, or it ends with this result. */
type Consent = { mayRun: true; meta: JsonObject } | { mayRun: false; result: CallResult };

/** Whether this is the form in which Bowline's servers ask for a yes. */
function isApprovalForm({ fields }: Form): boolean {
  return Object.keys(fields).length === 1 && fields.approve?.type === 'boolean';
}

function refusalByUser(tool: string, reason: string | undefined): CallResult {
  const text = `Refused: the user said no, so ${tool} was not run.`;
  if (!reason) return { text, failure: 'refused' };
  return { text: `${text} Their reason: ${reason}`, failure: 'refused', userReason: reason };
}

/** One call, from its arrival to its result. */
export class Call {
  readonly #services: CallServices;
  readonly #id: string;
  readonly #options: CallOptions;
  readonly #approve: Approver | undefined;
  readonly #signal: AbortSignal;
  readonly #maxBytes: number;
  readonly #dataBytes: number;
  /** The tool's name, as events and the record show it. */
  #tool = '';
  /** The question that a person has said yes to. */
  #approvedQuestion: string | undefined;
  /** The preview, if the tool made it itself. */
  #toolPreview: ReadyPreview | undefined;

  constructor(services: CallServices, id: string, options: CallOptions) {
    this.#services = services;
    this.#id = id;
    this.#options = options;
    this.#approve = options.approve ?? services.approve;
    this.#signal = options.signal ?? new AbortController().signal;
    this.#maxBytes = Math.min(Math.max(options.maxBytes ?? 0, MAX_RESULT_BYTES), MAX_WHOLE_RESULT_BYTES);
    this.#dataBytes = roomForData(options.dataBytes);
  }

  /** Takes the call through every step. It never throws: a failure is a result. */
  async perform(name: string, given: unknown): Promise<CallResult> {
    const started = performance.now();
    let rawResult: CallResult;
    try {
      rawResult = await this.#attempt(name, given);
    } catch (error) {
      rawResult = { text: messageOf(error), failure: failureKind(error) };
    }
    const result = this.#redactAndBound(rawResult);
    try {
      this.#recordResult(result, Math.round(performance.now() - started));
    } catch (error) {
      if (!result.failure) result.text += `\n[This result is not in the record. ${messageOf(error)}]`;
    }
    this.#options.onEvent?.({ type: 'result', id: this.#id, tool: this.#tool, ...result });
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
      this.#announce(resolved?.entry.name ?? name, resolved?.args);
    }
    if (this.#signal.aborted) return { text: `${this.#tool} was not run: the turn was stopped.`, failure: 'failed' };

    const consent = await this.#getConsent(judged);
    if (!consent.mayRun) return consent.result;

    const { tool } = judged.entry;
    const meta = { ...judged.meta, ...consent.meta };
    if (this.#dataBytes > 0) meta[META.dataBytes] = this.#dataBytes;
    return tool.run(this.#services.secrets.fill(tool, judged.args), this.#sourceCall(judged, meta));
  }

  #redactAndBound({ change, data, ...rest }: CallResult): CallResult {
    const { secrets } = this.#services;
    const result: CallResult = { ...rest, text: boundText(secrets.redact(rest.text), this.#maxBytes) };
    const safeChange = safeChangeId(change, secrets);
    if (safeChange) result.change = safeChange;
    const safeData = safeResultData(data, secrets, this.#dataBytes);
    if (safeData) result.data = safeData;
    return result;
  }

  #announce(tool: string, args: unknown): void {
    const { secrets, record } = this.#services;
    this.#tool = secrets.redact(tool);
    const event = { type: 'call', id: this.#id, tool: this.#tool, arguments: secrets.redactArguments(args) } as const;
    this.#options.onEvent?.(event);
    record.append(event);
  }

  /** Carries out the policy's decision, asks if it says so, and records the outcome. */
  async #getConsent(judged: JudgedCall): Promise<Consent> {
    const { decision, entry, args, meta } = judged;
    const { leftToHost, cannotAsk = NOBODY_TO_ASK } = this.#options;
    const approve = this.#approve;
    if (decision.action === 'allow') {
      this.#recordDecision(decision, { outcome: 'allowed', by: 'policy' });
      return { mayRun: true, meta: entry.tool.effect === 'read' ? {} : { [META.unasked]: true } };
    }
    if (decision.action === 'deny') {
      this.#recordDecision(decision, { outcome: 'refused', by: 'policy' });
      return { mayRun: false, result: refusal(judged) };
    }
    if (!approve && !leftToHost) {
      this.#recordDecision(decision, { outcome: 'refused', by: 'nobody' });
      return { mayRun: false, result: refusal(judged, cannotAsk) };
    }

    const preview = await previewCall(this.#services, judged, this.#sourceCall(judged, meta));
    if (!('question' in preview)) return { mayRun: false, result: preview };
    if (entry.tool.preview) this.#toolPreview = preview;
    if (leftToHost || !approve) {
      this.#recordDecision(decision, { outcome: 'left to the host', by: 'host', preview: preview.text });
      return { mayRun: true, meta: { [META.previewId]: leftToHost?.previewId } };
    }

    const answer = await this.#ask(approve, judged, preview);
    if (!answer.approved) return { mayRun: false, result: refusalByUser(entry.name, answer.reason) };
    if (answer.always && canRemember(decision)) this.#services.policy.remember(entry, args);
    this.#approvedQuestion = preview.question;
    return { mayRun: true, meta: { [META.previewId]: preview.id } };
  }

  async #ask(approve: Approver, { entry, args, decision }: JudgedCall, preview: ReadyPreview): Promise<Answer> {
    const { questions, secrets } = this.#services;
    let answer: Answer;
    try {
      answer = await questions.ask(approve, {
        tool: entry.name,
        arguments: secrets.redactArguments(args) as JsonObject,
        effect: decision.effect,
        preview: preview.question,
        startsWithTarget: preview.startsWithTarget ?? false,
        decidedBy: decision.decidedBy,
        rule: decision.rule,
        reason: decision.reason,
        canRemember: canRemember(decision),
        signal: this.#signal,
      });
    } catch (error) {
      this.#recordDecision(decision, { outcome: 'refused', by: 'nobody', preview: preview.text });
      throw new RefusedError(`Refused: ${entry.name} was not run, for want of an answer. ${messageOf(error)}`);
    }
    const outcome = answer.approved ? 'approved' : 'refused';
    this.#recordDecision(decision, { outcome, by: 'user', preview: preview.text });
    return answer.reason ? { ...answer, reason: secrets.redact(secrets.lift(answer.reason)) } : answer;
  }

  #recordDecision(
    { effect, rule, reason }: Decision,
    fields: Pick<DecisionFields, 'outcome' | 'by' | 'preview'>,
  ): void {
    const entry = { type: 'decision', id: this.#id, tool: this.#tool, effect, rule, reason, ...fields } as const;
    this.#services.record.append(entry, { flush: effect !== 'read' });
  }

  /** The record gets the text at its usual size, and none of the data. */
  #recordResult({ text, failure, userReason }: CallResult, ms: number): void {
    const fields = { id: this.#id, tool: this.#tool, text: boundText(text), failure, userReason, ms };
    this.#services.record.append({ type: 'result', ...fields });
  }

  #sourceCall(judged: JudgedCall, meta: JsonObject): SourceCall {
    return {
      signal: this.#signal,
      meta: this.#maxBytes > MAX_RESULT_BYTES ? { ...meta, [META.maxBytes]: this.#maxBytes } : meta,
      elicit: (form) => (isApprovalForm(form) ? this.#answerServerQuestion(judged, form) : this.#fillForm(form)),
      progress: (text) => {
        const message = this.#services.secrets.redact(text);
        this.#options.onEvent?.({ type: 'progress', id: this.#id, tool: this.#tool, message });
      },
    };
  }

  async #fillForm(form: Form): Promise<FormValues | undefined> {
    const { questions, secrets, elicit } = this.#services;
    if (!elicit) return undefined;
    const message = secrets.redactPreview(form.message);
    const signal = AbortSignal.any([form.signal, this.#signal]);
    return questions.enqueue(signal, () => elicit({ ...form, message, signal }));
  }

  /** Whether the person has just said yes to this very question. That yes counts once. */
  #useEarlierYes(question: string): boolean {
    const approved = visible(this.#approvedQuestion ?? '');
    this.#approvedQuestion = undefined;
    // For an outside server, the person saw its question with the arguments added below.
    return question !== '' && (approved === question || approved.startsWith(`${question}\n\n`));
  }

  /** A server may ask for a yes itself in mid-call. The person is not asked the same thing twice. */
  async #answerServerQuestion(judged: JudgedCall, form: Form): Promise<FormValues | undefined> {
    const { secrets } = this.#services;
    const question = secrets.redactConfigured(form.message);
    if (this.#useEarlierYes(question)) return { approve: true };
    if (!this.#approve) return undefined;

    const reason = `${form.source} asks for a yes of its own.`;
    const decision: Decision = { ...judged.decision, decidedBy: 'server', rule: 'server', reason };
    // Bowline's servers leave the caller's words unmasked in a question, so the record gets the masked preview instead.
    const asked = this.#toolPreview ? { ...this.#toolPreview, question } : { text: form.message };
    const preview = previewForReaders(asked, withoutCredential(judged.args, judged.entry.tool.credential), secrets);
    const answer = await this.#ask(this.#approve, { ...judged, decision }, preview);
    return { approve: answer.approved };
  }
}

import { boundText, UNKNOWN_PERSON } from '@bowline/kit';
import type { Decision } from '../policy/policy.ts';
import type { AskedQuestion } from '../questions/question.ts';
import type { CallFields, DecisionFields } from '../record/format.ts';
import type { CallServices } from './judge.ts';
import type { CallEvent, CallResult } from './types.ts';

type Grounds = Pick<Decision, 'effect' | 'rule' | 'reason'>;
type Outcome = Omit<DecisionFields, keyof Grounds | 'type' | 'id' | 'tool'>;

/** What one call writes into the record, and tells its caller as events. */
export class CallRecord {
  readonly id: string;
  /** The tool's name, as events and the record show it. */
  tool = '';
  readonly #services: CallServices;
  readonly #onEvent: ((event: CallEvent) => void) | undefined;
  readonly #started = performance.now();
  #waitedMs = 0;
  /** The call's own entry, until it is written. */
  #unwritten: CallFields | undefined;

  constructor(services: CallServices, id: string, onEvent?: (event: CallEvent) => void) {
    this.#services = services;
    this.id = id;
    this.#onEvent = onEvent;
  }

  /**
   * Tells of the call. Its entry is written before its next one, since a preview may yet show an argument to be a secret.
   * `question` is set for the second half of a call whose question has waited.
   */
  announce(tool: string, args: unknown, question?: string): void {
    const { secrets, caller } = this.#services;
    this.tool = secrets.redact(tool);
    const event = { type: 'call', id: this.id, tool: this.tool, arguments: secrets.redactArguments(args) } as const;
    this.#onEvent?.(event);
    this.#unwritten = { ...event, caller: caller.name ?? UNKNOWN_PERSON, question };
  }

  /** Writes the call's entry, unless that has been done. `maskedArguments` take the place of those that it came with. */
  writeCall(maskedArguments?: unknown): void {
    const entry = this.#unwritten;
    if (!entry) return;
    entry.arguments = maskedArguments ?? entry.arguments;
    this.#services.record.append(entry);
    this.#unwritten = undefined;
  }

  decision({ effect, rule, reason }: Grounds, outcome: Outcome): void {
    this.writeCall();
    const entry = { type: 'decision', id: this.id, tool: this.tool, effect, rule, reason, ...outcome } as const;
    this.#services.record.append(entry, { flush: effect !== 'read' });
  }

  /** Records how a question ended. A yes is `outdated` if the call would by now do something else. */
  answer(ended: AskedQuestion, { isOutdated = false } = {}): void {
    const { id: question, preview, answer, state, withdrawn_by: withdrawnBy } = ended;
    if (withdrawnBy !== undefined) {
      this.decision(ended, { outcome: 'withdrawn', by: 'user', approver: withdrawnBy, question, preview });
      return;
    }
    if (!answer) {
      const outcome = state === 'expired' || state === 'lapsed' ? state : 'refused';
      this.decision(ended, { outcome, by: 'nobody', question, preview });
      return;
    }
    const { approved, approver = UNKNOWN_PERSON, route } = answer;
    const yes = isOutdated ? 'outdated' : 'approved';
    this.decision(ended, { outcome: approved ? yes : 'refused', by: 'user', approver, route, question, preview });
  }

  progress(text: string): void {
    const { secrets } = this.#services;
    const message = secrets.redactKnownLines(secrets.redact(text));
    this.#onEvent?.({ type: 'progress', id: this.id, tool: this.tool, message });
  }

  /** Waits for a person, and leaves that time out of the call's duration. */
  async waitForPerson<Result>(answer: Promise<Result>): Promise<Result> {
    const start = performance.now();
    try {
      return await answer;
    } finally {
      this.#waitedMs += performance.now() - start;
    }
  }

  /** The record gets the text at its usual size, and none of the data. */
  result({ text, failure, userReason, change, undoes, question }: CallResult, maxBytes?: number): void {
    this.writeCall();
    const ms = Math.max(Math.round(performance.now() - this.#started - this.#waitedMs), 0);
    const kept = maxBytes === undefined ? boundText(text) : boundText(text, maxBytes, 'The caller got them.');
    const fields = { text: kept, failure, userReason, change, undoes, question, ms };
    this.#services.record.append({ type: 'result', id: this.id, tool: this.tool, ...fields });
  }

  tellResult(result: CallResult): void {
    this.#onEvent?.({ type: 'result', id: this.id, tool: this.tool, ...result });
  }
}

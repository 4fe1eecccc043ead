import { isDeepStrictEqual } from 'node:util';
import { Call } from '../call/call.ts';
import { resolveCall, type CallServices } from '../call/judge.ts';
import type { Asker, Preamble, TurnLink } from './asker.ts';
import type { StopReason } from './events.ts';
import type { History, Step, StepCall } from './history.ts';
import { maskStep } from './mask-step.ts';
import { CALL_AS_TEXT_REMINDER } from './prompts.ts';

const MOST_IDENTICAL_FAILURES = 3;
const MOST_READS_AT_ONCE = 8;
const MOST_REMINDERS = 2;

export interface TurnOptions extends TurnLink {
  services: CallServices;
  history: History;
  asker: Asker;
  maxSteps: number;
  preamble: () => Preamble;
}

/** The order of the arguments does not count: Ollama gives them in another each time. */
function isSameCall(first: StepCall, second: StepCall): boolean {
  return first.tool === second.tool && isDeepStrictEqual(first.arguments, second.arguments);
}

/** One turn: it asks the model and makes its calls, again and again, until the model has answered the user. */
export class Turn {
  readonly #options: TurnOptions;
  /** A call stands here once for each time that it failed. */
  #failures: StepCall[] = [];
  #reminders = 0;
  #text = '';

  constructor(options: TurnOptions) {
    this.#options = options;
  }

  /** Runs the turn to its end, and emits `done`. */
  async run(): Promise<void> {
    const { signal, emit } = this.#options;
    const reason = await this.#loop().catch((error: unknown): StopReason => {
      if (!signal.aborted) throw error;
      return 'cancelled';
    });
    emit({ type: 'done', reason, text: this.#text });
  }

  async #loop(): Promise<StopReason> {
    const { asker, maxSteps, preamble, services, signal } = this.#options;
    for (let steps = 0; steps < maxSteps; steps++) {
      const { step: written, answer, wroteCallAsText, cutOff } = await asker.next(preamble(), this.#options);
      const step = maskStep(written, services.secrets);
      this.#keep(step);
      this.#text = services.secrets.redact(answer);

      if (step.calls.length === 0) {
        if (cutOff) return cutOff;
        if (!wroteCallAsText) return answer.trim() ? 'finished' : 'empty-reply';
        if (this.#reminders === MOST_REMINDERS || steps === maxSteps - 1) return 'call-as-text';
        this.#remind();
        continue;
      }

      // The history keeps the arguments masked, but the calls run with them as they were written.
      const unmaskedArguments = written.calls.map((call) => call.arguments);
      await this.#performAll(step.calls, unmaskedArguments);
      if (signal.aborted) return 'cancelled';
      if (step.calls.some((call) => this.#keepsFailing(call))) return 'repeated-failure';
    }
    return 'step-limit';
  }

  #keepsFailing(call: StepCall): boolean {
    return this.#failures.filter((failed) => isSameCall(failed, call)).length >= MOST_IDENTICAL_FAILURES;
  }

  /** Adds a reply to the record and the history. */
  #keep(step: Step): void {
    const { services, history } = this.#options;
    const calls = step.calls.map(({ id, tool, arguments: args }) => ({ id, tool, arguments: args }));
    const { text, model, extra } = step;
    services.record.append({ type: 'message', role: 'assistant', text, calls, model, extra });
    history.messages.push(step);
  }

  #remind(): void {
    const { services, history, emit } = this.#options;
    this.#reminders++;
    emit({ type: 'notice', message: 'The model wrote a tool call as text, which is never run. Asking again.' });
    services.record.append({ type: 'message', role: 'reminder', text: CALL_AS_TEXT_REMINDER });
    history.messages.push({ role: 'reminder', text: CALL_AS_TEXT_REMINDER });
  }

  #isRead(tool: string, args: unknown): boolean {
    try {
      return resolveCall(this.#options.services, tool, args).entry.tool.effect === 'read';
    } catch {
      // The call will fail without running, so it changes nothing.
      return true;
    }
  }

  /** Reads that follow each other run together. Any other call runs alone, in the model's order. */
  async #performAll(calls: StepCall[], unmaskedArguments: unknown[]): Promise<void> {
    let runningReads: Promise<void>[] = [];
    for (const [index, call] of calls.entries()) {
      const args = unmaskedArguments[index];
      const isRead = this.#isRead(call.tool, args);
      if (!isRead || runningReads.length >= MOST_READS_AT_ONCE) {
        await Promise.all(runningReads);
        runningReads = [];
      }
      const performed = this.#perform(call, args, isRead);
      if (isRead) runningReads.push(performed);
      else await performed;
    }
    await Promise.all(runningReads);
  }

  /** Makes one call, and counts how often the same call has failed. */
  async #perform(call: StepCall, args: unknown, isRead: boolean): Promise<void> {
    const { services, signal, emit } = this.#options;
    call.result = await new Call(services, call.id, { signal, onEvent: emit }).perform(call.tool, args);
    if (call.result.failure) {
      this.#failures.push(call);
    } else if (isRead) {
      this.#failures = this.#failures.filter((failed) => !isSameCall(failed, call));
    } else {
      // After a change, a call that failed before may well work.
      this.#failures = [];
    }
  }
}

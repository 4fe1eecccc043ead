import { isApprovalForm, type Form, type SourceCall } from '../sources/source.ts';

interface RunningCall {
  elicit: SourceCall['elicit'];
  callerKey: string | undefined;
  mayChange: boolean;
}

/** The calls that one server is working on, so that each of its forms reaches the call that it belongs to. */
export class RunningCalls {
  readonly #byId = new Map<unknown, RunningCall>();

  add(id: string, call: RunningCall): void {
    this.#byId.set(id, call);
  }

  remove(id: string): void {
    this.#byId.delete(id);
  }

  /**
   * Bowline's servers send the call's ID with a question. MCP itself has no such thing, so another server's form is
   * passed on only where it cannot reach the wrong person, nor a yes count for the wrong call.
   */
  ownerOf(form: Pick<Form, 'fields'>, callId: unknown): RunningCall | undefined {
    if (callId !== undefined) return this.#byId.get(callId);
    const calls = [...this.#byId.values()];
    if (new Set(calls.map(({ callerKey }) => callerKey)).size > 1) return undefined;
    if (calls.length === 1 || !isApprovalForm(form)) return calls.at(-1);
    const changing = calls.filter(({ mayChange }) => mayChange);
    return changing.length === 1 ? changing[0] : undefined;
  }
}

// Who called and who answered, in a record of any format.
import { UNKNOWN_PERSON } from '@bowline/kit';
import type { AnswerRoute } from '../questions/question.ts';
import type { CallFields, DecisionFields, OpeningFields, RecordEntry } from './format.ts';

/** The commands in which the account that runs Bowline makes the calls, and answers at its own terminal. */
export const TERMINAL_ORIGINS = new Set(['chat', 'prompt', 'call', 'triage', 'undo']);

export interface Answered {
  approver: string;
  route: AnswerRoute | 'unknown';
}

/**
 * Follows one record, and names the people in its entries. Formats 1 and 2 have only the account that ran the process.
 * Under `serve` or the SDK anyone may have called or answered, so there that account is named for neither.
 */
export class People {
  #opening: OpeningFields | undefined;

  /** Pass every entry, in order. A conversation may be resumed by another person, and in a later format. */
  follow(entry: RecordEntry): void {
    if (entry.type === 'start' || entry.type === 'resume') this.#opening = entry;
  }

  /** Who made this call or, with no call, whose conversation it is. */
  caller(call?: CallFields): string {
    return call?.caller ?? this.#opening?.caller ?? this.#accountAtTerminal() ?? UNKNOWN_PERSON;
  }

  /** Who answered, and how. Undefined if no person gave this decision. */
  answered({ by, approver, route }: DecisionFields): Answered | undefined {
    if (by !== 'user') return undefined;
    if (approver !== undefined) return { approver, route: route ?? 'unknown' };
    const account = this.#accountAtTerminal();
    if (account === undefined) return { approver: UNKNOWN_PERSON, route: 'unknown' };
    return { approver: account, route: 'terminal' };
  }

  #accountAtTerminal(): string | undefined {
    const opening = this.#opening;
    return opening && TERMINAL_ORIGINS.has(opening.origin) ? opening.user : undefined;
  }
}

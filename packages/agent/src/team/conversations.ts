import { callerKey, type Caller } from '@bowline/kit';
import type { Agent } from '../agent.ts';
import { isOver } from '../questions/question.ts';
import type { Questions } from '../questions/questions.ts';

/** A caller's usual conversation ends once it has been unused for this long. The next call begins a new record. */
const IDLE_MS = 30 * 60_000;
/** It also ends at this age, so that a page which is never closed does not grow one file for ever. */
const LONGEST_MS = 6 * 3600_000;

/** One conversation of one caller. */
export interface Seat {
  agent: Agent;
  /** Ends the conversation, once its questions are over. */
  leave: () => Promise<void>;
}

interface UsualSeat extends Seat {
  calls: number;
  beganAt: number;
  expiry?: NodeJS.Timeout;
}

/** The open conversations of a team. One that has been left stays open while a question of its own is not over. */
export class Conversations {
  readonly #questions: Questions;
  /** By ID, each with the function that closes it. */
  readonly #open = new Map<string, () => Promise<void>>();
  readonly #left = new Set<string>();
  readonly #usual = new Map<string, UsualSeat>();

  constructor(questions: Questions) {
    this.#questions = questions;
    questions.subscribe(({ conversation }) => void this.#closeIfDone(conversation));
  }

  /** `release` is called once the agent is closed. */
  add(agent: Agent, release: () => void): Seat {
    this.#open.set(agent.id, () => agent.close().finally(release));
    const leave = (): Promise<void> => {
      if (this.#open.has(agent.id)) this.#left.add(agent.id);
      return this.#closeIfDone(agent.id);
    };
    return { agent, leave };
  }

  /** Does some work in the caller's usual conversation. `begin` opens one if there is none. */
  async inUsual<Result>(caller: Caller, begin: () => Seat, work: (agent: Agent) => Promise<Result>): Promise<Result> {
    const key = callerKey(caller);
    const seat = this.#usual.get(key) ?? { ...begin(), calls: 0, beganAt: Date.now() };
    const end = (): void => {
      this.#usual.delete(key);
      void seat.leave();
    };
    this.#usual.set(key, seat);
    clearTimeout(seat.expiry);
    seat.calls++;
    try {
      return await work(seat.agent);
    } finally {
      seat.calls--;
      if (seat.calls === 0 && Date.now() - seat.beganAt >= LONGEST_MS) end();
      else if (seat.calls === 0) seat.expiry = setTimeout(end, IDLE_MS).unref();
    }
  }

  async closeAll(): Promise<void> {
    for (const { expiry } of this.#usual.values()) clearTimeout(expiry);
    await Promise.all([...this.#open.keys()].map((id) => this.#close(id)));
  }

  async #closeIfDone(id: string): Promise<void> {
    if (!this.#left.has(id)) return;
    const isNeeded = this.#questions.list().some((question) => question.conversation === id && !isOver(question));
    if (!isNeeded) await this.#close(id);
  }

  async #close(id: string): Promise<void> {
    const close = this.#open.get(id);
    this.#open.delete(id);
    this.#left.delete(id);
    await close?.();
  }
}

import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { boundText, callerKey, messageOf, type ToolResult } from '@bowline/kit';
import { charactersOf, noLongerKept, requireRoom, shrink } from './limits.ts';
import { isOver, type AskedQuestion, type GivenAnswer, type HeldCall, type QuestionEnd } from './question.ts';
import type { QuestionStore } from './store.ts';

/** The second half of a call. It runs once, when the question stops waiting, and never throws. */
export type Finish = (question: AskedQuestion, held: HeldCall | undefined) => Promise<ToolResult>;

export type NewQuestion = Omit<AskedQuestion, 'id' | 'state' | 'asked_at' | 'expires_at'>;

/** The question has been answered already, or has ended in some other way. */
export class NotWaitingError extends Error {}

interface Entry {
  question: AskedQuestion;
  held: HeldCall | undefined;
  finish: Finish;
  isStored: boolean;
  characters: number;
  expiry?: NodeJS.Timeout;
  /** Set while the question, or its end, is being written to disk. Whatever else would end it waits for that. */
  writing?: Promise<unknown> | undefined;
}

export interface QuestionsOptions {
  /** Without one, no question outlasts its call, and none is kept once it is over. */
  store?: QuestionStore;
  warn?: (message: string) => void;
}

function notWaiting({ id, state, answer }: AskedQuestion): NotWaitingError {
  const by = answer ? `, answered ${answer.approved ? 'yes' : 'no'} by ${answer.approver ?? 'an unknown person'}` : '';
  return new NotWaitingError(`The question ${id} no longer waits. Its state is "${state}"${by}.`);
}

function endOf(claimed: QuestionEnd, { text, failure, change, undoes, question }: ToolResult): QuestionEnd {
  if (claimed.state !== 'running') return claimed;
  if (question) return { ...claimed, state: 'replaced', replaced_by: question };
  return { ...claimed, state: 'done', result: { text: boundText(text), failure, change, undoes } };
}

/** The questions of one process. Each ends once: by an answer, by its expiry, or by being withdrawn. */
export class Questions {
  readonly #entries = new Map<string, Entry>();
  readonly #listeners = new Set<(question: AskedQuestion) => void>();
  readonly #underWay = new Set<Promise<unknown>>();
  readonly #options: QuestionsOptions;
  #isClosed = false;

  constructor(options: QuestionsOptions = {}) {
    this.#options = options;
  }

  /** Opens a question that lasts no longer than its call. */
  open(asked: NewQuestion, held: HeldCall, finish: Finish, lifeMs: number): AskedQuestion {
    const entry = this.#newEntry(asked, held, finish, lifeMs);
    this.#entries.set(entry.question.id, entry);
    this.#beginWaiting(entry);
    return entry.question;
  }

  /** Opens a question that outlasts its call, and the process. The same call, asked again, gets the same question. */
  async openStored(asked: NewQuestion, held: HeldCall, finish: Finish, lifeMs: number): Promise<AskedQuestion> {
    const same = this.#entriesOf(asked).find((entry) => isSameAsking(entry, asked, held));
    if (same?.writing) return same.writing.then(() => this.openStored(asked, held, finish, lifeMs));
    if (same) return same.question;

    const entry = { ...this.#newEntry(asked, held, finish, lifeMs), isStored: true };
    this.#entries.set(entry.question.id, entry);
    await this.#write(entry, this.#store(entry, held));
    return entry.question;
  }

  /** Takes up the questions that an earlier process left. */
  async load(finish: Finish): Promise<void> {
    const { store, warn } = this.#options;
    for (const id of (await store?.ids()) ?? []) {
      const stored = await store?.read(id).catch((error: unknown) => warn?.(`${messageOf(error)} It is passed over.`));
      if (!stored) continue;
      const { question, held } = stored;
      if (question.state === 'running') question.state = 'interrupted';
      if (isOver(question)) {
        this.#entries.set(id, { question: shrink(question), held: undefined, finish, isStored: true, characters: 0 });
        continue;
      }
      const entry = { question, held, finish, isStored: true, characters: charactersOf(held) };
      this.#entries.set(id, entry);
      if (held) this.#beginWaiting(entry);
      else
        await this.end(id, 'lapsed', 'It holds a secret, which is never stored, so it lapsed when Bowline restarted.');
    }
    await this.#forgetOld();
  }

  get(id: string): AskedQuestion | undefined {
    return this.#entries.get(id)?.question;
  }

  /** The preview with the caller's own words unmasked, while the question waits. */
  shownToApprover(id: string): string | undefined {
    return this.#entries.get(id)?.held?.shown;
  }

  /** Oldest first. */
  list(): AskedQuestion[] {
    const questions = [...this.#entries.values()].map(({ question }) => question);
    return questions.sort((a, b) => a.asked_at.localeCompare(b.asked_at));
  }

  /** Tells the listener of each new question, and of each change of state. Gives the function that stops this. */
  subscribe(listener: (question: AskedQuestion) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Gives an answer, and returns once it counts. It throws a `NotWaitingError` if it came too late. */
  async answer(id: string, answer: GivenAnswer): Promise<void> {
    const entry = this.#entries.get(id);
    if (!entry) throw new NotWaitingError(`There is no question ${id}.`);
    // A timer can be late, as on a machine that has slept.
    const isLate = Date.now() >= Date.parse(entry.question.expires_at);
    if (isLate) await this.#expire(entry);
    const isFirst = !isLate && (await this.#claim(entry, { state: answer.approved ? 'running' : 'refused', answer }));
    if (!isFirst) throw notWaiting(entry.question);
  }

  /** Ends a question without an answer. False if it no longer waited. */
  async end(
    id: string,
    state: 'expired' | 'withdrawn' | 'lapsed',
    why: string,
    withdrawnBy?: string,
  ): Promise<boolean> {
    const entry = this.#entries.get(id);
    return entry !== undefined && this.#claim(entry, { state, why, withdrawn_by: withdrawnBy });
  }

  /** Takes no more answers to stored questions, which stay on disk. Resolves when the approved calls have ended. */
  async close(): Promise<void> {
    this.#isClosed = true;
    for (const entry of this.#entries.values()) clearTimeout(entry.expiry);
    while (this.#underWay.size > 0) await Promise.allSettled(this.#underWay);
  }

  #entriesOf({ caller }: NewQuestion): Entry[] {
    const key = callerKey(caller);
    return [...this.#entries.values()].filter(({ question }) => callerKey(question.caller) === key);
  }

  #newEntry(asked: NewQuestion, held: HeldCall, finish: Finish, lifeMs: number): Entry {
    const characters = charactersOf(held);
    requireRoom(this.#entriesOf(asked), characters);
    const now = Date.now();
    const times = { asked_at: new Date(now).toISOString(), expires_at: new Date(now + lifeMs).toISOString() };
    const question: AskedQuestion = { id: randomBytes(8).toString('hex'), state: 'waiting', ...times, ...asked };
    return { question, held, finish, isStored: false, characters };
  }

  async #store(entry: Entry, held: HeldCall): Promise<void> {
    try {
      await this.#options.store?.add(entry.question, held);
    } catch (error) {
      entry.question = { ...entry.question, state: 'withdrawn' };
      this.#entries.delete(entry.question.id);
      throw error;
    }
    this.#beginWaiting(entry);
  }

  /** Marks the entry as busy until this work on the disk is done. */
  #write<Result>(entry: Entry, work: Promise<Result>): Promise<Result> {
    entry.writing = this.#track(work).then(() => {
      entry.writing = undefined;
    });
    return work;
  }

  #beginWaiting(entry: Entry): void {
    const msLeft = Date.parse(entry.question.expires_at) - Date.now();
    entry.expiry = setTimeout(() => void this.#expire(entry), Math.max(msLeft, 0)).unref();
    this.#tell(entry);
  }

  #expire(entry: Entry): Promise<boolean> {
    return this.#claim(entry, { state: 'expired', why: 'Nobody answered in time.' });
  }

  /** Ends the wait and starts the call's second half, if nothing else has. */
  async #claim(entry: Entry, how: QuestionEnd): Promise<boolean> {
    while (entry.writing) await entry.writing;
    if (entry.question.state !== 'waiting') return false;
    if (this.#isClosed && entry.isStored) {
      if (how.answer) throw new Error('Bowline is stopping. The question will wait for it to start again.');
      return false;
    }
    return this.#write(entry, this.#claimAlone(entry, { ...how, ended_at: new Date().toISOString() }));
  }

  async #claimAlone(entry: Entry, end: QuestionEnd): Promise<boolean> {
    const othersEnd = entry.isStored ? await this.#claimOnDisk(entry.question.id, end) : undefined;
    const { held } = entry;
    clearTimeout(entry.expiry);
    entry.held = undefined;
    entry.question = { ...entry.question, ...(othersEnd ?? end) };
    if (othersEnd) {
      this.#tell(entry);
      return false;
    }
    // An end is told only once it is in the record.
    if (end.state === 'running') this.#tell(entry);
    void this.#track(this.#finish(entry, held, end));
    return true;
  }

  /** Gives the end that another process wrote first, if one did. */
  async #claimOnDisk(id: string, end: QuestionEnd): Promise<QuestionEnd | undefined> {
    const { store, warn } = this.#options;
    try {
      if (!store || (await store.claim(id, end))) return undefined;
      return (await store.readEnd(id)) ?? { state: 'expired' };
    } catch (error) {
      const fault = `The end of the question ${id} cannot be stored: ${messageOf(error)}`;
      // An answer that is not on disk would be forgotten by a restart, and a yes could then be given twice.
      if (end.state !== 'expired' && end.state !== 'lapsed') throw new Error(`${fault} It still waits.`);
      warn?.(fault);
      return undefined;
    }
  }

  async #finish(entry: Entry, held: HeldCall | undefined, claimed: QuestionEnd): Promise<void> {
    const { store, warn } = this.#options;
    const { id } = entry.question;
    const end = endOf(claimed, await entry.finish(entry.question, held));
    if (entry.isStored && end !== claimed) {
      await store?.complete(id, end).catch((error: unknown) => {
        warn?.(`The outcome of the question ${id} cannot be stored: ${messageOf(error)}`);
      });
    }
    entry.question = shrink({ ...entry.question, ...end });
    this.#tell(entry);
    if (store) await this.#forgetOld();
    else this.#entries.delete(id);
  }

  async #forgetOld(): Promise<void> {
    for (const { id } of noLongerKept(this.list())) {
      this.#entries.delete(id);
      await this.#options.store?.remove(id).catch(() => {});
    }
  }

  #track(work: Promise<unknown>): Promise<unknown> {
    const settled = work.catch(() => {}).finally(() => this.#underWay.delete(settled));
    this.#underWay.add(settled);
    return settled;
  }

  #tell({ question }: Entry): void {
    for (const listener of this.#listeners) listener(question);
  }
}

/** Callers with no name may be different people, so for them it must also be the same conversation. */
function isSameAsking({ question, held, isStored }: Entry, asked: NewQuestion, given: HeldCall): boolean {
  const isSameCaller = asked.caller.name !== undefined || asked.conversation === question.conversation;
  const isWaiting = isStored && question.state === 'waiting';
  return isWaiting && isSameCaller && question.tool === asked.tool && isDeepStrictEqual(held, given);
}

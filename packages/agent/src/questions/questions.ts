import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { boundText, callerKey, formatBytes, messageOf, RefusedError, type ToolResult } from '@bowline/kit';
import { isOver, type AskedQuestion, type GivenAnswer, type HeldCall, type QuestionEnd } from './question.ts';
import type { QuestionStore } from './store.ts';

const MOST_WAITING_OF_CALLER = 200;
const MOST_WAITING_CHARACTERS_OF_CALLER = 64 * 1024 * 1024;
/** Of the questions that are over, the latest are kept, for this long, and with previews of at most this size. */
const MOST_KEPT = 1000;
const KEPT_MS = 7 * 24 * 3600_000;
const KEPT_PREVIEW_BYTES = 32 * 1024;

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
  /** How much it counts against its caller's limit while it waits. */
  characters: number;
  expiry?: NodeJS.Timeout;
  /** Set while one answer is being written down. Others wait for that, and then find the question ended. */
  claiming?: Promise<unknown> | undefined;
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

/** A question that is over needs only enough to be recognised. The record has it whole. */
function shrink(question: AskedQuestion): AskedQuestion {
  const hasLargeArguments = JSON.stringify(question.arguments).length > KEPT_PREVIEW_BYTES;
  const preview = boundText(question.preview, KEPT_PREVIEW_BYTES);
  return { ...question, preview, arguments: hasLargeArguments ? {} : question.arguments };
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
    this.#admit(entry);
    return entry.question;
  }

  /** Opens a question that outlasts its call, and the process. The same call, asked again, gets the same question. */
  async openStored(asked: NewQuestion, held: HeldCall, finish: Finish, lifeMs: number): Promise<AskedQuestion> {
    const same = this.#waitingOf(asked).find((entry) => isSameAsking(entry, asked, held));
    if (same) return same.question;
    const entry = this.#newEntry(asked, held, finish, lifeMs);
    entry.isStored = true;
    await this.#options.store?.add(entry.question, held);
    this.#admit(entry);
    return entry.question;
  }

  /** Takes up the stored questions that this process does not know yet: those of an earlier one, or of `bowline -p`. */
  async load(finish: Finish): Promise<void> {
    const { store, warn } = this.#options;
    for (const id of (await store?.ids()) ?? []) {
      if (this.#entries.has(id) || this.#ownIds.has(id)) continue;
      this.#ownIds.add(id);
      const stored = await store?.read(id).catch((error: unknown) => warn?.(`${messageOf(error)} It is passed over.`));
      if (!stored) continue;
      const { question, held } = stored;
      if (question.state === 'running') question.state = 'interrupted';
      if (isOver(question)) {
        this.#entries.set(id, { question: shrink(question), held: undefined, finish, isStored: true, characters: 0 });
        continue;
      }
      this.#admit({ question, held, finish, isStored: true, characters: charactersOf(held) });
      if (!held)
        await this.end(id, 'lapsed', 'It holds a secret, which is never stored, so it ended with its process.');
    }
    await this.#forgetOld();
  }

  /** The IDs that `load` must leave alone: those that it has seen, and those that are being stored just now. */
  readonly #ownIds = new Set<string>();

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
    if (Date.now() >= Date.parse(entry.question.expires_at)) await this.#expire(entry);
    const isFirst = await this.#claim(entry, { state: answer.approved ? 'running' : 'refused', answer });
    if (!isFirst) throw notWaiting(entry.question);
  }

  /** Ends a question without an answer. False if it no longer waited. */
  async end(id: string, state: 'expired' | 'withdrawn' | 'lapsed', why: string): Promise<boolean> {
    const entry = this.#entries.get(id);
    return entry !== undefined && this.#claim(entry, { state, why });
  }

  /** Takes no more answers to stored questions, which stay on disk. Resolves when the approved calls have ended. */
  async close(): Promise<void> {
    this.#isClosed = true;
    for (const entry of this.#entries.values()) clearTimeout(entry.expiry);
    while (this.#underWay.size > 0) await Promise.allSettled(this.#underWay);
  }

  #waitingOf({ caller }: NewQuestion): Entry[] {
    const key = callerKey(caller);
    const isWaiting = ({ question }: Entry): boolean =>
      question.state === 'waiting' && callerKey(question.caller) === key;
    return [...this.#entries.values()].filter(isWaiting);
  }

  #newEntry(asked: NewQuestion, held: HeldCall, finish: Finish, lifeMs: number): Entry {
    const waiting = this.#waitingOf(asked);
    const characters = charactersOf(held);
    const total = waiting.reduce((sum, entry) => sum + entry.characters, characters);
    if (waiting.length >= MOST_WAITING_OF_CALLER || (waiting.length > 0 && total > MOST_WAITING_CHARACTERS_OF_CALLER)) {
      const limit = `${MOST_WAITING_OF_CALLER} waiting questions, of ${formatBytes(MOST_WAITING_CHARACTERS_OF_CALLER)} in all`;
      throw new RefusedError(`Refused: ${asked.tool} was not run. One caller can have ${limit}.`);
    }
    const now = Date.now();
    const times = { asked_at: new Date(now).toISOString(), expires_at: new Date(now + lifeMs).toISOString() };
    const question: AskedQuestion = { id: randomBytes(8).toString('hex'), state: 'waiting', ...times, ...asked };
    if (this.#options.store) this.#ownIds.add(question.id);
    return { question, held, finish, isStored: false, characters };
  }

  #admit(entry: Entry): void {
    this.#entries.set(entry.question.id, entry);
    const msLeft = Date.parse(entry.question.expires_at) - Date.now();
    entry.expiry = setTimeout(() => void this.#expire(entry), Math.max(msLeft, 0)).unref();
    this.#tell(entry);
  }

  #expire(entry: Entry): Promise<boolean> {
    return this.#claim(entry, { state: 'expired', why: 'Nobody answered in time.' });
  }

  /** Ends the wait and starts the call's second half, if nothing else has. */
  async #claim(entry: Entry, how: QuestionEnd): Promise<boolean> {
    while (entry.claiming) await entry.claiming;
    if (entry.question.state !== 'waiting') return false;
    if (this.#isClosed && entry.isStored) {
      if (how.answer) throw new Error('Bowline is stopping. The question will wait for it to start again.');
      return false;
    }
    const claiming = this.#claimAlone(entry, { ...how, ended_at: new Date().toISOString() });
    entry.claiming = this.#track(claiming).then(() => {
      entry.claiming = undefined;
    });
    return claiming;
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
    const over = this.list().filter(isOver);
    const isOld = ({ expires_at: expiry }: AskedQuestion, index: number): boolean =>
      index < over.length - MOST_KEPT || Date.parse(expiry) < Date.now() - KEPT_MS;
    for (const { id } of over.filter(isOld)) {
      this.#entries.delete(id);
      await this.#options.store?.remove(id).catch(() => {});
      this.#ownIds.delete(id);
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

function charactersOf(held: HeldCall | undefined): number {
  return held ? JSON.stringify(held.args).length + held.shown.length : 0;
}

/** Callers with no name may be different people, so for them it must also be the same conversation. */
function isSameAsking({ question, held, isStored }: Entry, asked: NewQuestion, given: HeldCall): boolean {
  const isSameCaller = asked.caller.name !== undefined || asked.conversation === question.conversation;
  return isStored && isSameCaller && question.tool === asked.tool && isDeepStrictEqual(held, given);
}

// How much one caller may have waiting, and how much is kept of what is over.
import { boundText, formatBytes, RefusedError } from '@bowline/kit';
import { isOver, type AskedQuestion, type HeldCall } from './question.ts';

const MOST_WAITING = 200;
const MOST_WAITING_CHARACTERS = 64 * 1024 * 1024;
/** Questions are kept at least until their expiry, however they ended, so this limits how fast one caller may ask. */
const MOST_UNEXPIRED = 2000;
const MOST_KEPT = 1000;
const KEPT_MS = 7 * 24 * 3600_000;
const KEPT_PREVIEW_BYTES = 32 * 1024;

/** How much a question counts against its caller's limit while it waits. */
export function charactersOf(held: HeldCall | undefined): number {
  return held ? JSON.stringify(held.args).length + held.shown.length : 0;
}

function hasExpired({ expires_at: expiry }: AskedQuestion, byMs = 0): boolean {
  return Date.parse(expiry) + byMs < Date.now();
}

/** Throws if a caller who has these questions may not ask another, of this size. */
export function requireRoom(own: readonly { question: AskedQuestion; characters: number }[], characters: number): void {
  const waiting = own.filter(({ question }) => question.state === 'waiting');
  const total = waiting.reduce((sum, entry) => sum + entry.characters, characters);
  if (waiting.length >= MOST_WAITING || (waiting.length > 0 && total > MOST_WAITING_CHARACTERS)) {
    const limit = `${MOST_WAITING} waiting questions, of ${formatBytes(MOST_WAITING_CHARACTERS)} in all`;
    throw new RefusedError(`Refused: nothing was run. One caller can have ${limit}.`);
  }
  if (own.filter(({ question }) => !hasExpired(question)).length >= MOST_UNEXPIRED)
    throw new RefusedError(
      `Refused: nothing was run. This caller has asked ${MOST_UNEXPIRED} questions in a short time.`,
    );
}

/** A question that is over needs only enough to be recognised. The record has it whole. */
export function shrink(question: AskedQuestion): AskedQuestion {
  const hasLargeArguments = JSON.stringify(question.arguments).length > KEPT_PREVIEW_BYTES;
  const preview = boundText(question.preview, KEPT_PREVIEW_BYTES);
  return { ...question, preview, arguments: hasLargeArguments ? {} : question.arguments };
}

/**
 * The questions that need not be kept, out of a list that has the oldest first. None goes before its expiry: until then
 * its file is what tells another process that it has been answered.
 */
export function noLongerKept(questions: readonly AskedQuestion[]): AskedQuestion[] {
  const over = questions.filter(isOver);
  const surplus = over.length - MOST_KEPT;
  return over.filter((question, index) => hasExpired(question, index < surplus ? 0 : KEPT_MS));
}

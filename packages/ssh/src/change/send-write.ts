import { messageOf, untilAborted } from '@bowline/kit';
import { runScript, type ScriptResult } from '../command/run-script.ts';
import { type Access, LOOK_SECONDS, lookAt, reasonOf } from './look.ts';
import { EXIT, type Write, writeScript } from './write-script.ts';

const WRITE_SECONDS = 120;
/** Within the five seconds that a cancelled call has to wind up. */
const WAIT_AFTER_CANCEL_MS = 3500;
/** For a call that looks at a file and a copy, writes, and looks again. */
export const CHANGE_SECONDS = WRITE_SECONDS + 3 * LOOK_SECONDS + 20;

/** `unknown`: the script may have run, or may still be on its way. */
export type WriteOutcome =
  | { state: 'written' }
  | { state: 'changed meanwhile' }
  | { state: 'not written' | 'unknown'; reason: string };

const isSame = (a: Buffer | undefined, b: Buffer | undefined): boolean => (a && b ? a.equals(b) : a === b);

/** The host did not say how the script ended, so this looks at the file, over a new connection if need be. */
async function lookAgain(
  access: Access,
  write: Write,
  result: ScriptResult,
  signal: AbortSignal,
): Promise<WriteOutcome> {
  const lost = result.exitCode === undefined ? 'The host did not report the end of the write.' : `${reasonOf(result)}.`;
  const look = await lookAt(access, write.real, signal).catch(() => undefined);
  if (look?.kind !== 'file' && look?.kind !== 'absent') {
    return { state: 'unknown', reason: `${lost} The file could not be read again. It is whole, either old or new.` };
  }
  if (isSame(look.bytes, write.content)) return { state: 'written' };
  const now = isSame(look.bytes, write.expected)
    ? 'Just now the file was as before, but the write may still be under way.'
    : 'The file is now neither as before nor as written, so something else has changed it.';
  return { state: 'unknown', reason: `${lost} ${now}` };
}

async function runToTheEnd(access: Access, write: Write, signal: AbortSignal): Promise<WriteOutcome> {
  // A write that has begun is not cancelled: it is short, and killing it would leave its draft behind.
  const options = {
    seconds: WRITE_SECONDS,
    signal: new AbortController().signal,
    args: [write.real],
    sudo: access.sudo,
  };
  let result: ScriptResult;
  try {
    result = await runScript(access.host, writeScript(write), options);
  } catch (error) {
    return { state: 'not written', reason: messageOf(error) };
  }
  if (result.succeeded) return { state: 'written' };
  if (result.exitCode === EXIT.changedMeanwhile) return { state: 'changed meanwhile' };
  if (result.exitCode === EXIT.failed || result.notStarted) return { state: 'not written', reason: reasonOf(result) };
  return lookAgain(access, write, result, signal);
}

/** Replaces, creates or deletes a file, if it is still as expected. It never throws. */
export async function sendWrite(access: Access, write: Write, signal: AbortSignal): Promise<WriteOutcome> {
  if (signal.aborted) return { state: 'not written', reason: 'The call was cancelled.' };
  const writing = runToTheEnd(access, write, signal);
  return untilAborted(writing, signal)
    .catch(() => untilAborted(writing, AbortSignal.timeout(WAIT_AFTER_CANCEL_MS)))
    .catch(() => ({
      state: 'unknown',
      reason: 'The call was cancelled, but the write had been sent, and may still finish.',
    }));
}

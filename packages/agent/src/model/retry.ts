import { setTimeout as sleep } from 'node:timers/promises';
import { formatDuration } from '@bowline/kit';
import { BrokenReplyError, BusyError } from './errors.ts';

const BUSY_WAITS_MS = [2000, 4000, 8000];
const BROKEN_REPLY_WAITS_MS = [500, 2000];
/** A longer wait is for a quota that has run out, and nobody on call would sit through it. */
const LONGEST_WAIT_MS = 5 * 60_000;

const asSentence = (text: string): string => text.trim().replace(/\.?$/, '.');

/** Asks again after a failure that may pass. No call runs before a reply is whole, so that is safe. */
export async function withRetries<Reply>(
  ask: () => Promise<Reply>,
  signal: AbortSignal,
  notify: (message: string) => void,
): Promise<Reply> {
  const busyWaits = [...BUSY_WAITS_MS];
  const brokenReplyWaits = [...BROKEN_REPLY_WAITS_MS];

  /** How long to wait after this error. It throws if waiting will not help. */
  function waitAfter(error: unknown): number {
    if (!(error instanceof BusyError || error instanceof BrokenReplyError)) throw error;
    const usual = (error instanceof BusyError ? busyWaits : brokenReplyWaits).shift();
    if (usual === undefined) throw error;
    const wait = (error instanceof BusyError ? error.waitMs : undefined) ?? usual;
    const failure = asSentence(error.message);
    if (wait > LONGEST_WAIT_MS) throw new Error(`${failure} It asks for a wait of ${formatDuration(wait)}.`);
    notify(`${failure} Asking again${wait >= 1000 ? ` in ${formatDuration(wait)}` : ''}.`);
    return wait;
  }

  for (;;) {
    try {
      return await ask();
    } catch (error) {
      await sleep(waitAfter(error), undefined, { signal });
    }
  }
}

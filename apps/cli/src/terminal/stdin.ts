import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { decodeStream, decodeText, formatBytes, untilAborted, UsageError } from '@bowline/kit';
import { readBody, TooLargeError } from '@bowline/kit/http';
import { remark, warn } from './sentences.ts';

const SAY_WAITING_AFTER_MS = 1500;

/** Whether input, or its end, arrives in time. */
function beginsWithin(seconds: number): Promise<boolean> {
  return once(process.stdin, 'readable', { signal: AbortSignal.timeout(seconds * 1000) }).then(
    () => true,
    () => false,
  );
}

async function readAll(maxBytes: number, signal: AbortSignal, patienceSeconds: number | undefined): Promise<string> {
  if (patienceSeconds !== undefined) {
    const hasBegun = await untilAborted(beginsWithin(patienceSeconds), signal);
    if (!hasBegun) {
      warn(`Nothing came on stdin within ${patienceSeconds} s, so it is not read. Add </dev/null to skip the wait.`);
      return '';
    }
  }
  try {
    return decodeText(await untilAborted(readBody(process.stdin, maxBytes), signal), 'The input');
  } catch (error) {
    throw error instanceof TooLargeError ? new UsageError(`The input is larger than ${formatBytes(maxBytes)}.`) : error;
  }
}

/**
 * Reads all of stdin, and says so if that takes a while. It gives nothing if the input has not begun after
 * `patienceSeconds`.
 */
export async function readStdin(maxBytes: number, signal: AbortSignal, patienceSeconds?: number): Promise<string> {
  const advice =
    patienceSeconds === undefined ? 'or give the prompt as an argument' : 'or add </dev/null if there is none';
  const sayWaiting = (): void => remark(`Waiting for the input on stdin to end. Close it, ${advice}.`);
  const timer = setTimeout(sayWaiting, SAY_WAITING_AFTER_MS);
  try {
    return await readAll(maxBytes, signal, patienceSeconds);
  } finally {
    clearTimeout(timer);
  }
}

/** The lines of stdin as they arrive, until it ends or `signal` aborts. */
export async function* readStdinLines(signal: AbortSignal): AsyncGenerator<string> {
  const input = Readable.from(decodeStream(process.stdin, 'The input'));
  const lines = createInterface({ input, signal, crlfDelay: Infinity });
  try {
    yield* lines;
  } finally {
    // A pipe that its writer leaves open would keep the process alive. Closing it fails the read that is waiting.
    input.on('error', () => {});
    lines.on('error', () => {});
    process.stdin.destroy();
  }
}

// Gives a file's lines to a reader in batches, each line masked with what surrounds it.
import { formatBytes, LogSplitter, type Redactor, UsageError } from '@bowline/kit';
import { withoutHoles } from './content.ts';
import { CONTEXT_SIZE, LARGEST_DOCUMENT, type Masking } from './masking.ts';

/** Of a line in a large file, no more is held. */
export const LONGEST_LINE = CONTEXT_SIZE;
/** Of a line that was cut, no more is shown or searched. The rest of what was held is context for masking it. */
export const START_OF_CUT_LINE = 8 * 1024;
/** Ends a line that was cut. It is a noncharacter, which Unicode keeps for such uses. */
const CUT_MARK = '\uFFFF';
const LINES_IN_A_BATCH = 1000;

export interface Line {
  /** From 0, at the first line that was read. */
  number: number;
  /** Never to be shown, and never to decide alone that a line matches. */
  readonly raw: string;
  readonly masked: string;
}

export interface LineReader {
  /** True once it needs no further lines. */
  readonly isDone: boolean;
  take(lines: Line[]): void;
}

export const isCut = (line: Line): boolean => line.raw.endsWith(CUT_MARK);

/** Limits the length of lines in a text that comes in pieces. No piece is itself as long as the limit. */
class LineLimiter {
  #length = 0;

  limit(given: string): string {
    const piece = withoutHoles(given);
    const firstBreak = piece.indexOf('\n');
    const continued = firstBreak < 0 ? piece.length : firstBreak;
    const kept = Math.min(continued, LONGEST_LINE - this.#length);
    this.#length = firstBreak < 0 ? this.#length + kept : piece.length - piece.lastIndexOf('\n') - 1;
    return kept === continued ? piece : piece.slice(0, kept) + CUT_MARK + piece.slice(continued);
  }
}

function giveWhole(text: string, path: string, redactor: Redactor, reader: LineReader): number {
  const lines = redactor.redact(withoutHoles(text), { path }).split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  for (let start = 0; start < lines.length && !reader.isDone; start += LINES_IN_A_BATCH) {
    const batch = lines.slice(start, start + LINES_IN_A_BATCH);
    reader.take(batch.map((masked, index) => ({ number: start + index, raw: masked, masked })));
  }
  return lines.length;
}

/**
 * Reads a text as a log, in constant memory. The lines that start in its first `contextSize` characters only serve to
 * mask the others. If the text breaks off, the last lines are not given: what marks them as secret may have followed.
 */
export async function readAsLog(
  pieces: AsyncIterable<string>,
  contextSize: number,
  redactor: Redactor,
  reader: LineReader,
): Promise<void> {
  let firstToGive = 0;
  const splitter = new LogSplitter({
    redactor,
    isStamped: false,
    onLines(lines) {
      if (!reader.isDone) reader.take(lines.filter(({ number }) => number >= firstToGive));
    },
  });
  const limiter = new LineLimiter();
  let size = 0;
  for await (const piece of pieces) {
    const isContext = size < contextSize;
    size += piece.length;
    if (isContext) firstToGive = Infinity;
    splitter.write(limiter.limit(piece));
    if (isContext) firstToGive = splitter.count + 1;
    if (reader.isDone) return;
  }
  splitter.end({ isWhole: true });
}

async function* followedBy(first: string[], rest: AsyncIterable<string>): AsyncGenerator<string> {
  yield* first.splice(0);
  yield* rest;
}

/** Reads a text from its start. Gives the number of its lines if it was small enough to be masked whole. */
export async function readFromStart(
  pieces: AsyncGenerator<string>,
  masking: Masking,
  redactor: Redactor,
  reader: LineReader,
): Promise<number | undefined> {
  const held: string[] = [];
  let size = 0;
  try {
    while (size <= masking.wholeUpTo) {
      const next = await pieces.next();
      if (next.done) return giveWhole(held.join(''), masking.path, redactor, reader);
      held.push(next.value);
      size += next.value.length;
    }
    if (masking.isKeptForSecrets) throw tooLargeToMask();
    await readAsLog(followedBy(held, pieces), 0, redactor, reader);
    return undefined;
  } finally {
    await pieces.return(undefined);
  }
}

export const tooLargeToMask = (): UsageError =>
  new UsageError(`This file is kept for secrets, and one of over ${formatBytes(LARGEST_DOCUMENT)} cannot be masked.`);

import type { Redactor } from '../redaction/redactor.ts';
import { formatBytes, sumOf } from '../text/units.ts';
import type { OutputBuffer } from './output-buffer.ts';

const SHOWN_LINES = 5;
const LEAST_PAUSE_MS = 250;
/** All the output that is kept is masked each time. The pause is this many times as long as that took. */
const PAUSE_PER_WORK = 10;
/** More than this between two reports is too fast to read, so only its size is reported until it slows down. */
const FLOOD_BYTES = 2 * 1024 * 1024;

export interface OutputListener {
  /** The one that masks the result. */
  redactor: Redactor;
  /** Without it, nothing is reported. */
  progress: ((message: string) => void) | undefined;
}

/**
 * Reports a command's output while `running` lasts. A report's first line says how much there is, and the last few
 * lines of output follow, masked.
 */
export async function streamOutput<Result>(
  running: Promise<Result>,
  streams: readonly OutputBuffer[],
  { redactor, progress }: OutputListener,
): Promise<Result> {
  if (!progress) return running;
  /** The stream that grew last comes last. */
  const reported = new Map<OutputBuffer, { size: number; lines: string[]; isFlood: boolean }>();

  function report(): void {
    let hasNews = false;
    for (const stream of streams) {
      const before = reported.get(stream);
      const added = stream.size - (before?.size ?? 0);
      if (added === 0 && !before?.isFlood) continue;
      const isFlood = added > FLOOD_BYTES;
      const lastLines = isFlood ? [] : stream.lastLines(redactor, SHOWN_LINES);
      reported.delete(stream);
      reported.set(stream, { size: stream.size, lines: lastLines, isFlood });
      hasNews = true;
    }
    if (!hasNews) return;
    const lines = [...reported.values()].flatMap((stream) => stream.lines).slice(-SHOWN_LINES);
    progress?.([`${formatBytes(sumOf(streams, ({ size }) => size))} of output`, ...lines].join('\n'));
  }

  function reportAndWait(): void {
    const start = performance.now();
    report();
    timer = setTimeout(reportAndWait, Math.max((performance.now() - start) * PAUSE_PER_WORK, LEAST_PAUSE_MS));
  }

  let timer = setTimeout(reportAndWait, LEAST_PAUSE_MS);
  try {
    return await running;
  } finally {
    clearTimeout(timer);
  }
}

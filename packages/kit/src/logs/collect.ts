// What is kept of a log while it streams by.
import type { LineChoice } from './choice.ts';
import { LogLine } from './lines.ts';
import { matchingLines } from './match.ts';
import { LogSummarizer } from './summarize.ts';
import type { LogPattern } from './summary.ts';

export interface LineSink {
  add(lines: LogLine[]): void;
  /** True once it needs no more lines. */
  readonly isDone?: boolean;
}

export interface Collector extends LineSink {
  end?(): void;
}

/** Passes on the lines between `since` and `until`, or the last `tail` of them. The others are context for masking. */
export class LogWindow<Sink extends Collector> implements LineSink {
  readonly sink: Sink;
  /** Of the lines that were passed on. */
  lines = 0;
  firstTime: number | undefined;
  lastTime: number | undefined;
  /** Whether the tail left out any lines. */
  isCut = false;
  readonly #choice: Pick<LineChoice, 'since' | 'until' | 'tail'>;
  #held: LogLine[] = [];
  #isPastUntil = false;

  constructor(choice: Pick<LineChoice, 'since' | 'until' | 'tail'>, sink: Sink) {
    this.#choice = choice;
    this.sink = sink;
  }

  get isDone(): boolean {
    return this.#isPastUntil || this.sink.isDone === true;
  }

  add(lines: LogLine[]): void {
    if (this.isDone) return;
    const { since = -Infinity, until = Infinity, tail } = this.#choice;
    this.#isPastUntil = (lines.at(-1)?.time ?? 0) > until;
    const inside = lines.filter(({ time = 0 }) => time >= since && time <= until);
    if (tail === undefined) return this.#passOn(inside);
    for (const line of inside) this.#held.push(line);
    this.isCut ||= this.#held.length > tail;
    if (this.#held.length > 2 * tail) this.#held = this.#held.slice(-tail);
  }

  /** `skipped` says how many of the log's first lines were only context. */
  end(skipped: number): void {
    const tail = this.#held.slice(-(this.#choice.tail ?? 0));
    this.#passOn(tail.filter(({ number }) => number >= skipped));
    this.#held = [];
    this.sink.end?.();
  }

  #passOn(lines: LogLine[]): void {
    this.lines += lines.length;
    this.firstTime ??= lines[0]?.time;
    this.lastTime = lines.at(-1)?.time ?? this.lastTime;
    this.sink.add(lines);
  }
}

/** The lines that pass `filter` and `exclude`, and those that each of the two matches. */
export function chooseLines(lines: LogLine[], { filter, exclude }: LineChoice) {
  const wanted = filter === undefined ? undefined : matchingLines(lines, filter);
  const excluded = exclude === undefined ? undefined : matchingLines(lines, exclude);
  const chosen = lines.filter((line) => (wanted?.has(line) ?? true) && !excluded?.has(line));
  return { wanted, excluded, chosen };
}

export interface OverviewLimits {
  /** More lines than this cannot be shown one by one. */
  mostLines: number;
  /** How many of the newest to keep in that case. */
  newestLines: number;
  keptBytes: number;
}

/** Keeps a log's patterns, and its lines while they are few. */
export class LogOverview implements Collector {
  /** The lines that pass `filter` and `exclude`: how many there were, and all of them or the newest. */
  count = 0;
  lines: LogLine[] = [];
  /** Known at the end. */
  patterns: LogPattern[] = [];
  /** How many lines each of the two matched. */
  wantedCount = 0;
  excludedCount = 0;
  readonly #choice: LineChoice;
  readonly #limits: OverviewLimits;
  readonly #summarizer: LogSummarizer;

  constructor(choice: LineChoice, limits: OverviewLimits) {
    this.#choice = choice;
    this.#limits = limits;
    this.#summarizer = new LogSummarizer({ keptBytes: limits.keptBytes });
  }

  add(lines: LogLine[]): void {
    const { wanted, excluded, chosen } = chooseLines(lines, this.#choice);
    this.#summarizer.add(lines, { wanted, excluded });
    this.count += chosen.length;
    this.wantedCount += wanted?.size ?? 0;
    this.excludedCount += excluded?.size ?? 0;
    const { mostLines, newestLines, keptBytes } = this.#limits;
    this.lines = this.lines.concat(chosen).slice(-(this.count > mostLines ? newestLines : mostLines));
    LogLine.limitMemory(this.lines, keptBytes);
  }

  end(): void {
    this.patterns = this.#summarizer.finish({ bytes: 0, isCut: false, missesEnd: false }).patterns;
  }
}

/** The times of the first and the last line that was read, in any of the logs. */
export function timesCovered(
  logs: readonly { window: LogWindow<Collector> }[],
): { first: number; last: number } | undefined {
  const times = logs.flatMap(({ window }) => [window.firstTime ?? [], window.lastTime ?? []].flat());
  return times.length > 0 ? { first: Math.min(...times), last: Math.max(...times) } : undefined;
}

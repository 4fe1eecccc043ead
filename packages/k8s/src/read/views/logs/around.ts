// The lines around a time, or around the first line that holds a text.
import {
  byteLength,
  chooseLines,
  fairShares,
  fitLines,
  formatLines,
  formatTime,
  matchingLines,
  someLines,
  type Collector,
  type LineChoice,
  type LogLine,
} from '@bowline/kit';
import type { ReadLog } from './read.ts';

const RULE_BYTES = 400;

/** Keeps the lines on each side of a time, or of the first line that holds a text. */
export class LinesAround implements Collector {
  before: LogLine[] = [];
  /** The first is the line that was looked for. */
  after: LogLine[] = [];
  readonly #choice: LineChoice;
  readonly #anchor: number | string;
  readonly #each: number;

  constructor(choice: LineChoice, anchor: number | string, linesOnEachSide: number) {
    this.#choice = choice;
    this.#anchor = anchor;
    this.#each = linesOnEachSide;
  }

  get isDone(): boolean {
    return this.after.length > this.#each;
  }

  add(lines: LogLine[]): void {
    const { chosen } = chooseLines(lines, this.#choice);
    const index = this.after.length > 0 ? 0 : this.#indexOfAnchor(chosen);
    const split = index < 0 ? chosen.length : index;
    this.before = this.before.concat(chosen.slice(0, split)).slice(-this.#each);
    this.after = this.after.concat(chosen.slice(split)).slice(0, this.#each + 1);
  }

  #indexOfAnchor(lines: LogLine[]): number {
    const anchor = this.#anchor;
    if (typeof anchor === 'number') return lines.findIndex(({ time = 0 }) => time >= anchor);
    const [first] = matchingLines(lines, anchor);
    return first ? lines.indexOf(first) : -1;
  }
}

const timeOfMatch = ({ window }: ReadLog<LinesAround>): number => window.sink.after[0]?.time ?? 0;

/** Undefined if no line holds the text. A time gives the lines of all the logs, and a text those of its own. */
export function formatAround(
  all: readonly ReadLog<LinesAround>[],
  anchor: number | string,
  linesOnEachSide: number,
  maxBytes: number,
): string | undefined {
  const matching = all.filter(({ window }) => window.sink.after.length > 0);
  const [earliest] = matching.sort((a, b) => timeOfMatch(a) - timeOfMatch(b));
  let logs = all;
  let title: string;
  if (typeof anchor === 'number') {
    title = formatTime(anchor);
  } else {
    if (!earliest) return undefined;
    logs = [earliest];
    title = `the first match, at ${formatTime(timeOfMatch(earliest))}`;
    if (all.length > 1) title += ` in ${earliest.label}; pass that time as around for the lines of all pods`;
  }

  const side = (linesOf: (sink: LinesAround) => LogLine[]) =>
    logs.map(({ label, window }) => ({ label, lines: linesOf(window.sink) }));
  const earlier = side((sink) => sink.before);
  const later = side((sink) => sink.after);
  const before = formatLines(someLines(earlier, 'newest', linesOnEachSide), logs.length > 1);
  const after = formatLines(someLines(later, 'oldest', linesOnEachSide + 1), logs.length > 1);

  const sizes = [before, after].map((lines) => byteLength(lines.join('\n')) + 1);
  const [roomBefore = 0, roomAfter = 0] = fairShares(sizes, maxBytes - RULE_BYTES);
  const shownBefore = fitLines(before.toReversed(), roomBefore).reverse();
  const shownAfter = fitLines(after, roomAfter);
  const leftOut = before.length + after.length - shownBefore.length - shownAfter.length;
  const rule = `--- up to ${linesOnEachSide} lines before${leftOut > 0 ? `; ${leftOut} in all do not fit` : ''} ---`;
  return [rule, ...shownBefore, `--- ${title} ---`, ...shownAfter].join('\n');
}

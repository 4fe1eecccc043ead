// The two ways to choose a file's lines: from a line on, and from the end.
import { headBytes, indexOfMatch, LogLine, matcherFor, matchesBesideMarks, shorten } from '@bowline/kit';
import { isCut, type Line, type LineReader, START_OF_CUT_LINE } from './lines.ts';
import { chooseFromEnd, Page, type Selection } from './page.ts';
import { RepeatedSecrets } from './repeated-secrets.ts';

const LONGEST_MATCH_BYTES = 1000;
const CHARACTERS_BEFORE_MATCH = 200;
const ROOM_FOR_LINE_NOTE = 100;
const MOST_HELD_BYTES = 32 * 1024 * 1024;
const BINARY_LINE = '[binary data]';

/** The redactor cannot read what has NULs between its letters, such as UTF-16 in a UTF-8 file. */
const isBinary = (line: Line): boolean => line.raw.includes('\0');

/** Finds the lines that match, and the part of each that is shown. */
export class LineFilter {
  /** The lines that were too long to be searched whole. */
  cutLines = 0;
  /** The lines that were not searched, because they cannot be masked. */
  binaryLines = 0;
  readonly #selection: Selection;
  readonly #matches: (text: string) => boolean;
  readonly #repeated = new RepeatedSecrets();

  constructor(selection: Selection) {
    this.#selection = selection;
    this.#matches = matcherFor(selection.filter);
  }

  /** Only a line's masked text decides, or a filter could spell out a secret. Nor may the mark itself match. */
  apply(lines: Line[]): Line[] {
    if (!this.#selection.filter) return lines;
    this.cutLines += lines.filter(isCut).length;
    this.binaryLines += lines.filter(isBinary).length;
    const candidates = lines.filter(({ raw }) => this.#matches(raw) && this.#matches(this.#repeated.removeFrom(raw)));
    LogLine.maskAll(candidates.filter((line) => line instanceof LogLine));
    return candidates.flatMap((line) => {
      const text = safeTextOf(line);
      if (text === BINARY_LINE) return [];
      if (!matchesBesideMarks(text, this.#matches)) {
        this.#repeated.learnFrom(line.raw, line.masked);
        return [];
      }
      const masked = this.#aroundMatch(text);
      return [{ number: line.number, raw: masked, masked }];
    });
  }

  format(line: Line, number: number): string {
    const text = safeTextOf(line);
    const start = headBytes(text, Math.min(this.#selection.room, START_OF_CUT_LINE) - ROOM_FOR_LINE_NOTE);
    const note = start.length < text.length ? '… [The line goes on; a filter shows the part that matches.]' : '';
    return `${number}\t${start}${note}`;
  }

  #aroundMatch(text: string): string {
    const whole = headBytes(text, LONGEST_MATCH_BYTES);
    // `headBytes` copies. A slice would keep the piece of the file that it came from in memory.
    if (whole.length === text.length) return whole;
    const start = indexOfMatch(text, this.#selection.filter) - CHARACTERS_BEFORE_MATCH;
    return shorten(start > 0 ? `…${text.slice(start)}` : text, LONGEST_MATCH_BYTES);
  }
}

function safeTextOf(line: Line): string {
  if (isBinary(line)) return BINARY_LINE;
  return isCut(line) ? line.masked.slice(0, START_OF_CUT_LINE) : line.masked;
}

/** Takes a page of lines from `offset` on. */
export class ForwardReader implements LineReader {
  readonly filter: LineFilter;
  readonly page: Page;
  /** The number of the last line that it was given. */
  lastSeen = 0;
  /** The number of the first line that did not fit. */
  next: number | undefined;
  readonly #offset: number;

  constructor(selection: Selection) {
    this.filter = new LineFilter(selection);
    this.page = new Page(selection);
    this.#offset = selection.offset;
  }

  get isDone(): boolean {
    return this.next !== undefined;
  }

  take(lines: Line[]): void {
    this.lastSeen += lines.length;
    const inRange = lines.filter(({ number }) => number + 1 >= this.#offset);
    for (const line of this.filter.apply(inRange)) {
      if (this.page.add(this.filter.format(line, line.number + 1))) continue;
      this.next = line.number + 1;
      return;
    }
  }
}

/** Keeps the last lines, as many as the negative `offset` says. */
export class EndReader implements LineReader {
  readonly isDone = false;
  readonly filter: LineFilter;
  /** How many lines it was given, and how many of those matched. */
  seen = 0;
  matched = 0;
  readonly #selection: Selection;
  #last: Line[] = [];
  #lineCount = 0;

  constructor(selection: Selection) {
    this.filter = new LineFilter(selection);
    this.#selection = selection;
  }

  take(lines: Line[]): void {
    const matching = this.filter.apply(lines);
    this.seen += lines.length;
    this.matched += matching.length;
    this.#lineCount = (lines.at(-1)?.number ?? this.#lineCount - 1) + 1;
    this.#last = this.#last.concat(matching).slice(this.#selection.offset);
    const unmasked = this.#last.filter((line) => line instanceof LogLine);
    LogLine.limitMemory(unmasked, MOST_HELD_BYTES);
  }

  /** Unless the file was read from its start, its lines can be numbered only from the end: -1 is the last. */
  choose(isFromStart: boolean): { lines: string[]; after: number } {
    const numberOf = ({ number }: Line): number => (isFromStart ? number + 1 : number - this.#lineCount);
    return chooseFromEnd(this.#last, this.#selection, (line) => this.filter.format(line, numberOf(line)));
  }
}

// What a call asks to see, and the lines that answer it.
import { byteLength, fitLines } from '@bowline/kit';

/** The most lines that a negative offset reaches back. They are all held until the end of the file is known. */
export const MAX_LINES_FROM_END = 10_000;

export interface Selection {
  /** The first line, from 1. If negative, it counts back from the end, and with a filter only the lines that match. */
  offset: number;
  limit: number | undefined;
  filter: string | undefined;
  /** The bytes that the lines may take. */
  room: number;
}

/** Fills up with lines, until the limit or the room is reached. */
export class Page {
  readonly lines: string[] = [];
  readonly #limit: number;
  #room: number;

  constructor({ limit = Infinity, room }: Selection) {
    this.#limit = limit;
    this.#room = room;
  }

  /** False if the page is full. */
  add(line: string): boolean {
    this.#room -= byteLength(line) + 1;
    if (this.#room < 0 || this.lines.length >= this.#limit) return false;
    this.lines.push(line);
    return true;
  }
}

/**
 * Chooses among the last lines of a file, and counts those that are left out after the chosen ones. With no limit, the
 * very last are what the caller wants, so those are kept if not all fit.
 */
export function chooseFromEnd<Line>(
  last: readonly Line[],
  { offset, limit, room }: Selection,
  format: (line: Line) => string,
): { lines: string[]; after: number } {
  function* formatted(lines: readonly Line[]): Generator<string> {
    for (const line of lines) yield format(line);
  }
  if (limit === undefined || limit >= -offset) {
    return { lines: fitLines(formatted(last.toReversed()), room).reverse(), after: 0 };
  }
  const lines = fitLines(formatted(last.slice(0, offset + limit)), room);
  return { lines, after: last.length - lines.length };
}

// What the reader of each file type gives: lines of text, and the headings among them.

export const MAX_HEADING_LENGTH = 200;

export interface Heading {
  level: number;
  title: string;
  /** Indexes of its first line, and of the line after it. */
  start: number;
  end: number;
}

export interface Outline {
  lines: string[];
  headings: Heading[];
  /** Stands above all the headings. */
  title?: string;
  /** Words that apply to every passage, such as those of the front matter. */
  keywords?: string;
  /** For text that was converted: the line of the file, from 1, that each of `lines` came from. */
  sourceLines?: number[];
}

/** Masks the secrets of a whole document, and keeps its number of lines. */
export type Redact = (text: string) => string;

export const isBlank = (line: string | undefined): boolean => !line?.trim();

export const splitLines = (text: string): string[] => text.split(/\r\n?|\n/);

export const cleanTitle = (title: string): string => title.slice(0, MAX_HEADING_LENGTH).trim().replace(/ #+$/, '');

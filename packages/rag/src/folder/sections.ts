import { isBlank, type Heading, type Outline } from './outline.ts';

/** A longer section is split, so that the part that matched is the part that is shown. */
const MAX_PASSAGE_LENGTH = 3000;

export interface Section {
  /** The headings that it stands under, outermost first. */
  headings: string[];
  /** The line of its heading, from 1. With no heading, or in a later part of a long section, its own first line. */
  line: number;
  text: string;
}

const countLineEnds = (text: string): number => text.split('\n').length - 1;

/** Cuts at a blank line where it can, else at a line's end, else between words. */
export function cutPoint(text: string, start: number, maxLength: number): number {
  if (text.length - start <= maxLength) return text.length;
  const window = text.slice(start, start + maxLength);
  for (const gap of ['\n\n', '\n', ' ', '。']) {
    const at = window.lastIndexOf(gap);
    if (at > maxLength / 3) return start + at + 1;
  }
  return start + maxLength;
}

/** The text under one heading, in parts of a passage's length, each without the blank lines around it. */
function partsOf(body: string, firstLine: number): { line: number; text: string }[] {
  const parts = [];
  let start = 0;
  let line = firstLine;
  while (start < body.length) {
    const part = body.slice(start, cutPoint(body, start, MAX_PASSAGE_LENGTH));
    if (!isBlank(part)) {
      const firstTextLineAt = part.lastIndexOf('\n', part.search(/\S/)) + 1;
      const blankLines = countLineEnds(part.slice(0, firstTextLineAt));
      parts.push({ line: line + blankLines, text: part.slice(firstTextLineAt).trimEnd() });
    }
    line += countLineEnds(part);
    start += part.length;
  }
  return parts;
}

/** A document's passages. */
export function sectionsOf({ lines, headings, title: documentTitle = '', sourceLines }: Outline): Section[] {
  // Stands above all real headings, and over the text before the first of them.
  const top: Heading = { level: 0, title: documentTitle, start: 0, end: 0 };
  const all = [top, ...headings];

  const sections: Section[] = [];
  let enclosing: Heading[] = [];
  for (const [index, heading] of all.entries()) {
    enclosing = enclosing.filter(({ level }) => level < heading.level);
    enclosing.push(heading);
    const titles = [...new Set(enclosing.map(({ title }) => title).filter(Boolean))];

    const next = all[index + 1];
    const body = lines.slice(heading.end, next?.start).join('\n');
    const parts = partsOf(body, heading.end + 1);
    if (heading !== top) {
      const headingLine = heading.start + 1;
      const hasSubheadings = next !== undefined && next.level > heading.level;
      if (parts[0]) parts[0].line = headingLine;
      // A heading with no text is found through its subheadings. With none, it needs a passage of its own.
      else if (!hasSubheadings) parts.push({ line: headingLine, text: '' });
    }
    for (const { line, text } of parts) {
      sections.push({ headings: titles, line: sourceLines?.[line - 1] ?? line, text });
    }
  }
  return sections;
}

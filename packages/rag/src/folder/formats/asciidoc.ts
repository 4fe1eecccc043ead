import { cleanTitle, splitLines, type Heading, type Outline } from '../outline.ts';

/** `== Title`. Asciidoctor also takes Markdown's `## Title`. */
const HEADING = /^(={1,6}|#{1,6})[ \t]+(\S.*)/;
/** Opens or closes a block, in which no line is a heading. The same line closes it. */
const DELIMITER = /^(?:-{4,}|\.{4,}|={4,}|\*{4,}|_{4,}|\+{4,}|\/{4,}|\|={3,})$/;
const FENCE = '```';
/** Comments, anchors, and attributes that only set the layout. */
const NOT_TEXT = /^(?:\/\/(?!\/)|\[\[.*]]$|\[(?:#|id=).*]$|:[\w!-]+:$)/;
const KEYWORDS = /^:(?:keywords|description|tags|page-tags):(.*)/;

function delimiterOf(line: string): string | undefined {
  if (line.startsWith(FENCE)) return FENCE;
  return DELIMITER.test(line) ? line : undefined;
}

/** Includes are not followed, and references to attributes stay as they are written. */
export function asciidocOutline(document: string): Outline {
  const lines = splitLines(document).map((line) => line.trimEnd());
  const headings: Heading[] = [];
  const keywords: string[] = [];
  let openBlock: string | undefined;
  for (const [index, line] of lines.entries()) {
    const delimiter = delimiterOf(line);
    const block = openBlock ?? delimiter;
    if (block !== undefined) {
      if (block.startsWith('/')) lines[index] = '';
      openBlock = delimiter === openBlock ? undefined : block;
      continue;
    }

    const [, marks, title] = HEADING.exec(line) ?? [];
    if (marks && title) {
      const withoutClosingMarks = cleanTitle(title).replace(/ =+$/, '');
      headings.push({ level: marks.length, title: withoutClosingMarks, start: index, end: index + 1 });
    }
    const words = KEYWORDS.exec(line)?.[1];
    if (words) keywords.push(words);
    if (words || NOT_TEXT.test(line)) lines[index] = '';
  }
  return { lines, headings, keywords: keywords.join(' ') };
}

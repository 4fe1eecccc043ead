// Markdown, and plain text with underlined headings.
import { cleanTitle, isBlank, MAX_HEADING_LENGTH, splitLines, type Heading, type Outline } from '../outline.ts';

const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;
const HASH_HEADING = /^ {0,3}(#{1,6})[ \t]+(\S.*)/;
const UNDERLINE = /^ {0,3}(?:(={3,})|-{3,})\s*$/;
/** The start of a line that is no list item, quote, table row or indented code. */
const PLAIN_LINE = /^ {0,3}[^\s*>|-]/;
const FRONT_MATTER_TITLE = /^title:\s*["']?(.*[^"'\s])/;

function frontMatterLength(lines: string[]): number {
  if (lines[0]?.trimEnd() !== '---' || !/^[\w-]+:/.test(lines[1] ?? '')) return 0;
  return lines.findIndex((line, index) => index > 0 && line.trimEnd() === '---') + 1;
}

/** `## Title` */
function hashHeadingAt(lines: string[], index: number): Heading | undefined {
  const [, hashes, title] = HASH_HEADING.exec(lines[index] ?? '') ?? [];
  if (!hashes || !title) return undefined;
  return { level: hashes.length, title: cleanTitle(title), start: index, end: index + 1 };
}

/** A title with `===` or `---` on the next line. */
function underlinedHeadingAt(lines: string[], index: number): Heading | undefined {
  const line = lines[index] ?? '';
  const underline = UNDERLINE.exec(lines[index + 1] ?? '');
  if (!underline || !PLAIN_LINE.test(line)) return undefined;
  return { level: underline[1] ? 1 : 2, title: cleanTitle(line), start: index, end: index + 2 };
}

function findHeadings(lines: string[], from: number, isMarkdown: boolean): Heading[] {
  const headings: Heading[] = [];
  let afterLastHeading = from;
  let openFence: string | undefined;
  for (let index = from; index < lines.length; index++) {
    const isUnderline = index < afterLastHeading;
    if (isUnderline) continue;

    const line = lines[index] ?? '';
    const fence = isMarkdown ? FENCE.exec(line.slice(0, MAX_HEADING_LENGTH))?.[1] : undefined;
    if (openFence !== undefined) {
      if (fence?.startsWith(openFence) && line.trim() === fence) openFence = undefined;
      continue;
    }
    if (fence !== undefined) {
      openFence = fence;
      continue;
    }

    // In plain text a leading # is as likely a comment or a root prompt.
    let heading = isMarkdown ? hashHeadingAt(lines, index) : undefined;
    const startsParagraph = index === afterLastHeading || isBlank(lines[index - 1]);
    if (startsParagraph) heading ??= underlinedHeadingAt(lines, index);
    if (!heading) continue;
    headings.push(heading);
    afterLastHeading = heading.end;
  }
  return headings;
}

function titleIn(frontMatter: string[]): string {
  for (const line of frontMatter) {
    const title = FRONT_MATTER_TITLE.exec(line.slice(0, MAX_HEADING_LENGTH))?.[1];
    if (title) return title;
  }
  return '';
}

export function markdownOutline(document: string): Outline {
  const lines = splitLines(document);
  const from = frontMatterLength(lines);
  const frontMatter = lines.slice(0, from);
  return {
    lines: lines.fill('', 0, from),
    headings: findHeadings(lines, from, true),
    title: titleIn(frontMatter),
    keywords: frontMatter.map((line) => line.replace(/^[\w-]+:/, '')).join(' '),
  };
}

export function plainTextOutline(document: string): Outline {
  const lines = splitLines(document);
  return { lines, headings: findHeadings(lines, 0, false) };
}

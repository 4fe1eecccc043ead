/** A longer section is split, so that the part that matched is the part that is shown. */
const LONGEST_PASSAGE = 3000;
const LONGEST_HEADING = 200;

const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;
const HASH_HEADING = /^ {0,3}(#{1,6})[ \t]+(\S.*)/;
const UNDERLINE = /^ {0,3}(?:(={3,})|-{3,})\s*$/;
const FRONT_MATTER_TITLE = /^title:\s*["']?(.*[^"'\s])/;

export interface Section {
  /** The headings that it stands under, outermost first. */
  headings: string[];
  /** Of its heading, or where it starts if it has none or is a later part. From 1. */
  line: number;
  text: string;
}

interface Heading {
  level: number;
  title: string;
  /** Indexes of its first line, and of the line after it. */
  start: number;
  end: number;
}

const isBlank = (line: string | undefined): boolean => !line?.trim();

function frontMatterLength(lines: string[]): number {
  if (lines[0]?.trimEnd() !== '---' || !/^[\w-]+:/.test(lines[1] ?? '')) return 0;
  return lines.findIndex((line, index) => index > 0 && line.trimEnd() === '---') + 1;
}

function findHeadings(lines: string[], from: number, isMarkdown: boolean): Heading[] {
  const headings: Heading[] = [];
  const add = (level: number, title: string, start: number, end: number) =>
    headings.push({ level, title: title.slice(0, LONGEST_HEADING).trim().replace(/ #+$/, ''), start, end });
  let fence: string | undefined;
  for (let index = from; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const mark = isMarkdown ? FENCE.exec(line.slice(0, LONGEST_HEADING))?.[1] : undefined;
    if (fence !== undefined) {
      if (mark?.startsWith(fence) && line.trim() === mark) fence = undefined;
      continue;
    }
    fence = mark;
    if (fence !== undefined) continue;
    // In plain text a leading # is as likely a comment or a root prompt.
    const hashed = isMarkdown ? HASH_HEADING.exec(line) : null;
    const underline = UNDERLINE.exec(lines[index + 1] ?? '');
    const standsAlone = index === (headings.at(-1)?.end ?? from) || isBlank(lines[index - 1]);
    if (hashed) add(hashed[1]?.length ?? 1, hashed[2] ?? '', index, index + 1);
    else if (underline && standsAlone && /^ {0,3}[^\s*>|-]/.test(line))
      add(underline[1] ? 1 : 2, line, index, ++index + 1);
  }
  return headings;
}

/** Cuts at a blank line where it can, else at a line's end, else between words. */
function cutPoint(text: string, start: number): number {
  if (text.length - start <= LONGEST_PASSAGE) return text.length;
  const window = text.slice(start, start + LONGEST_PASSAGE);
  const cut = ['\n\n', '\n', ' ', '。'].map((gap) => window.lastIndexOf(gap)).find((at) => at > LONGEST_PASSAGE / 3);
  return start + (cut === undefined ? LONGEST_PASSAGE : cut + 1);
}

function partsOf(body: string, firstLine: number): { line: number; text: string }[] {
  const parts = [];
  for (let [start, line] = [0, firstLine]; start < body.length;) {
    const part = body.slice(start, cutPoint(body, start));
    const blankStart = part.slice(0, part.lastIndexOf('\n', part.search(/\S/)) + 1);
    if (!isBlank(part))
      parts.push({ line: line + lineEnds(blankStart), text: part.slice(blankStart.length).trimEnd() });
    line += lineEnds(part);
    start += part.length;
  }
  return parts;
}

const lineEnds = (text: string): number => text.split('\n').length - 1;

/** A document's passages, and the words of its front matter, which are about all of them. */
export function splitDocument(document: string, isMarkdown: boolean): { sections: Section[]; keywords: string } {
  const lines = document.split(/\r\n?|\n/);
  const from = isMarkdown ? frontMatterLength(lines) : 0;
  const frontMatter = lines.slice(0, from);
  const title = frontMatter.map((line) => FRONT_MATTER_TITLE.exec(line.slice(0, LONGEST_HEADING))?.[1]).find(Boolean);
  const headings = [{ level: 0, title: title ?? '', start: from, end: from }, ...findHeadings(lines, from, isMarkdown)];

  let open: Heading[] = [];
  const sections = headings.flatMap((heading, index): Section[] => {
    open = [...open.filter(({ level }) => level < heading.level), heading];
    const trail = [...new Set(open.map((outer) => outer.title).filter(Boolean))];
    const next = headings[index + 1];
    const parts = partsOf(lines.slice(heading.end, next?.start).join('\n'), heading.end + 1);
    if (heading.level === 0) return parts.map((part) => ({ ...part, headings: trail }));
    // A heading with no text is found through those under it, if there are any.
    if (parts.length === 0 && (!next || next.level <= heading.level)) parts.push({ line: 0, text: '' });
    return parts.map(({ line, text }, place) => ({ headings: trail, text, line: place ? line : heading.start + 1 }));
  });
  const keywords = frontMatter.map((line) => line.replace(/^[\w-]+:/, '')).join(' ');
  return { sections, keywords: keywords.slice(0, 5 * LONGEST_HEADING) };
}

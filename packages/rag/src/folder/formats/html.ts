import { UsageError } from '@bowline/kit';
import { Parser, type Handler } from 'htmlparser2';
import { isBlank, type Outline, type Redact } from '../outline.ts';
import { ConvertedText } from './converted-text.ts';

const MAX_DEPTH = 2000;

const tags = (names: string): Set<string> => new Set(names.split(/\s+/));
const NOT_CONTENT = tags('script style noscript template svg iframe nav button select');
const BLOCKS = tags(`address article aside blockquote body br caption details div dl dt fieldset figcaption figure
  footer form header hr li main ol p section summary table tr ul`);
const CELLS = tags('td th');

/** The page's `<title>` stands above its `<h1>`. */
function headingLevel(tag: string): number | undefined {
  if (tag === 'title') return 0;
  return /^h[1-6]$/.test(tag) ? Number(tag[1]) : undefined;
}

function isContent(tag: string, attributes: Record<string, string>): boolean {
  return !NOT_CONTENT.has(tag) && attributes.role !== 'navigation';
}

/** Gives a function from an offset in the text to its line, from 1. The offsets must not go down. */
function lineCounter(text: string): (offset: number) => number {
  const lineEnds = text.matchAll(/\r\n?|\n/g);
  let nextEnd = lineEnds.next().value;
  let line = 1;
  return (offset) => {
    while (nextEnd && nextEnd.index < offset) {
      line++;
      nextEnd = lineEnds.next().value;
    }
    return line;
  };
}

/** Turns the parser's events into lines of text. A table's row becomes one line, as in Markdown. */
class PageReader implements Partial<Handler> {
  readonly text = new ConvertedText();
  readonly #currentLine: () => number;
  #depth = 0;
  /** The depth of the open element whose content is left out. */
  #skippedAt: number | undefined;
  #openPres = 0;
  #openCells = 0;
  #headingLevel: number | undefined;
  /** The line that is being put together, and the line of the file on which its first word stands. */
  #pending = '';
  #pendingLine: number | undefined;
  #endsWithColon = false;
  /** From a `<dd>` until its first word. */
  #awaitsDefinition = false;
  /** Whether the next line starts an item of a list. */
  #needsBullet = false;
  /** Where the open link leads. */
  #link: string | undefined;

  constructor(currentLine: () => number) {
    this.#currentLine = currentLine;
  }

  onopentag(tag: string, attributes: Record<string, string>): void {
    this.#depth++;
    if (this.#depth > MAX_DEPTH) throw new UsageError(`HTML that nests more than ${MAX_DEPTH} deep`);
    if (!isContent(tag, attributes)) this.#skippedAt ??= this.#depth;
    if (this.#skippedAt !== undefined) return;

    const level = headingLevel(tag);
    if (level !== undefined || tag === 'pre') this.#endLine();
    else if (BLOCKS.has(tag) && !this.#awaitsDefinition) this.#endBlock();
    this.#headingLevel = level ?? this.#headingLevel;
    if (tag === 'pre') this.#openPres++;
    if (tag === 'li') this.#needsBullet = this.#openCells === 0;
    if (tag === 'dd') this.#startDefinition();
    if (tag === 'img') this.ontext(attributes.alt ?? '');
    if (tag === 'a') this.#link = attributes.href;
    if (CELLS.has(tag)) {
      this.#pending += ' | ';
      this.#openCells++;
    }
  }

  onclosetag(tag: string): void {
    const isSkipped = this.#skippedAt !== undefined;
    if (this.#skippedAt === this.#depth) this.#skippedAt = undefined;
    this.#depth--;
    if (isSkipped) return;

    if (tag === 'a') this.#endLink();
    if (tag === 'dd') this.#awaitsDefinition = false;
    if (tag === 'tr') this.#pending += ' |';
    if (CELLS.has(tag)) this.#openCells--;
    if (headingLevel(tag) !== undefined) {
      this.#endLine();
      this.#headingLevel = undefined;
    } else if (tag === 'pre') {
      this.#endLine();
      this.#openPres--;
    } else if (BLOCKS.has(tag) && tag !== 'br' && tag !== 'dt') {
      this.#endBlock();
    }
  }

  ontext(text: string): void {
    const isPermalink = this.#link !== undefined && /^[#¶§]$/.test(text);
    if (this.#skippedAt !== undefined || isPermalink) return;
    this.#pending += text;
    if (isBlank(text)) return;
    this.#pendingLine ??= this.#currentLine();
    this.#awaitsDefinition = false;
    this.#endsWithColon = text.trimEnd().endsWith(':');
  }

  onend(): void {
    this.#endLine();
  }

  /** A link to a dashboard or another page is of use to the reader, so its address follows its text. */
  #endLink(): void {
    const isAbsolute = /^https?:\/\//.test(this.#link ?? '');
    if (isAbsolute && this.#headingLevel === undefined && this.#openPres === 0) this.#pending += ` (${this.#link})`;
    this.#link = undefined;
  }

  /** A term and its definition share a line, so that the redactor sees a password's name beside it. */
  #startDefinition(): void {
    const hasTerm = this.#pendingLine !== undefined;
    this.#pending += hasTerm && !this.#endsWithColon ? ': ' : ' ';
    this.#awaitsDefinition = true;
  }

  #endBlock(): void {
    const staysOnOneLine = this.#openCells > 0 || this.#headingLevel !== undefined;
    if (this.#openPres > 0) this.#pending += '\n';
    else if (staysOnOneLine) this.#pending += ' ';
    else this.#endLine();
  }

  #endLine(): void {
    const text = this.#pending.replaceAll('\u00A0', ' ');
    const line = this.#pendingLine;
    this.#pending = '';
    this.#pendingLine = undefined;
    if (line === undefined) return;
    const bullet = this.#needsBullet ? '- ' : '';
    this.#needsBullet = false;
    if (this.#headingLevel !== undefined) this.text.addHeading(this.#headingLevel, text, line);
    else if (this.#openPres > 0) this.text.add(text.trimEnd(), line);
    else this.text.add(bullet + text.replace(/\s+/g, ' ').trim(), line);
  }
}

/** The text that a browser would show, without scripts and menus. Nothing that the page refers to is fetched. */
export function htmlOutline(document: string, redact: Redact): Outline {
  const lineAt = lineCounter(document);
  const reader: PageReader = new PageReader(() => lineAt(parser.startIndex));
  // Confluence's storage format has its code blocks in CDATA.
  const parser: Parser = new Parser(reader, { recognizeSelfClosing: true, recognizeCDATA: true });
  parser.end(document);
  return reader.text.outline(redact);
}

// The parser wants a whole document, and a reply arrives in pieces. So the parser is given the least that settles a
// question: the start of a line, the words between two marks, or a table.
import { stripVTControlCharacters } from 'node:util';
import { visible } from '@bowline/kit';
import { lineStartOf } from './markdown/line-start.ts';
import { ProseLine } from './markdown/prose.ts';
import { parseTable, renderTable } from './markdown/table.ts';
import { splitWords, WordSplitter } from './markdown/words.ts';
import { widthOf, type Paint } from './style.ts';
import { LineWrapper } from './wrap.ts';

const RULE_COLUMNS = 40;
const INDENTED = /^(?: {4}|\t)/;

/** One line of the reply. */
interface Line {
  source: string;
  /** Set once its first words are shown. */
  prose?: ProseLine;
  shown: string;
  /** The part of the source that is not shown, and that `prose` has not got. */
  held: string;
  /** It may be a fence, code or part of a table, so no more of it is shown until it ends. */
  waitsForEnd: boolean;
}

interface Fence {
  /** Its backticks or tildes. */
  mark: string;
  /** Matches the indent and the quote marks that its lines share with it. */
  margin: RegExp;
  isInQuote: boolean;
}

const newLine = (): Line => ({ source: '', shown: '', held: '', waitsForEnd: false });

/** Renders Markdown as it streams. It holds back only a word, a marked phrase, a line of code, or a table. */
export class MarkdownStream {
  /** A new width holds from the next line on. */
  columns: number;
  readonly #paint: Paint;
  readonly #words = new WordSplitter();
  #line = newLine();
  /** The lines of a table so far. A single line may yet turn out to be none. */
  #table: Line[] = [];
  /** The line above, if it ended within a marked phrase, which this line may close. */
  #unclosed: ProseLine | undefined;
  #fence: Fence | undefined;
  /** What an indented line continues. After nothing, it is code. */
  #above: 'nothing' | 'paragraph' | 'list' = 'nothing';

  constructor(paint: Paint, columns: number) {
    this.#paint = paint;
    this.columns = columns;
  }

  /** Takes the next piece of text, and gives what can be shown by now. */
  push(text: string): string {
    let shown = '';
    for (const word of this.#words.push(text)) {
      shown += word.endsWith('\n') ? this.#addWord(word.slice(0, -1)) + this.#endLine() : this.#addWord(word);
    }
    return shown;
  }

  /** Gives what was held back. It ends in a line end only if the text did. */
  flush(): string {
    const shown = this.#addWord(this.#words.end());
    if (this.#line.source === '') return shown + this.#endAll();
    return shown + (this.#endLine() + this.#endAll()).replace(/\n$/, '');
  }

  #endAll(): string {
    return this.#endUnclosed(newLine()) + this.#endTable();
  }

  #addWord(word: string): string {
    const line = this.#line;
    line.source += word;
    line.held += word;
    const mayBeRow = word.includes('|') && !line.prose?.isWaiting;
    const mayBeFence = !line.prose && /```|~~~/.test(word);
    const followsOpenBlock = this.#fence ?? this.#unclosed ?? this.#table[0];
    if (mayBeRow || mayBeFence || followsOpenBlock) line.waitsForEnd = true;
    if (line.waitsForEnd) return '';

    // The marks of a list, a heading or a rule have no letter. With the first letter, they are complete.
    if (!line.prose && !/\p{L}/u.test(word)) return '';
    if (!line.prose && this.#isIndentedCode(line)) {
      line.waitsForEnd = true;
      return '';
    }
    const shown = this.#release(line);
    line.shown += shown;
    return shown;
  }

  #isIndentedCode({ source }: Line): boolean {
    return this.#above === 'nothing' && INDENTED.test(source);
  }

  /** Shows what can be shown of the text that a line holds. */
  #release(line: Line): string {
    let text = line.held;
    let shown = '';
    line.held = '';
    if (!line.prose) {
      const { kind, lead, margin, looks, rest } = lineStartOf(text, this.#paint);
      const staysInList = this.#above === 'list' && /^\s|^$/.test(text);
      const isParagraph = rest !== '' && looks.length === 0;
      if (kind === 'item' || staysInList) this.#above = 'list';
      else this.#above = isParagraph ? 'paragraph' : 'nothing';
      // A margin that leaves little room would put each word on a row of its own.
      const hasRoom = widthOf(margin) <= this.columns / 2;
      line.prose = new ProseLine(new LineWrapper(this.#paint, this.columns, hasRoom ? margin : ''), looks);
      shown = lead;
      text = rest;
    }
    for (const word of splitWords(text)) shown += line.prose.add(word);
    return shown;
  }

  #endLine(): string {
    const line = this.#line;
    this.#line = newLine();
    return this.#endUnclosed(line) + this.#place(line);
  }

  /** Ends the line above, unless `next` closes its phrase. The two are then one line. */
  #endUnclosed(next: Line): string {
    const prose = this.#unclosed;
    this.#unclosed = undefined;
    if (!prose) return '';
    const { kind, looks, rest } = lineStartOf(next.source, this.#paint);
    const goesOn = kind === 'text' && looks.length === 0 && !rest.includes('|') && prose.isClosedBy(` ${rest}`);
    if (!goesOn) return `${prose.end()}\n`;
    next.prose = prose;
    next.held = ` ${rest}`;
    return '';
  }

  /** Shows a line that has ended, unless the next one may change how it looks. */
  #place(line: Line): string {
    const hasBar = line.held.includes('|');
    const [header, rule] = this.#table;
    const continuesTable = header && hasBar && (rule ?? parseTable([header.source, line.source]));
    if (continuesTable) {
      this.#table.push(line);
      return '';
    }
    const shown = this.#endTable();
    if (!hasBar && line.prose) return shown + this.#endProse(line, line.prose);
    if (!hasBar || this.#fence || (!line.prose && this.#isIndentedCode(line))) return shown + this.#finish(line);
    this.#table = [line];
    return shown;
  }

  #endProse(line: Line, prose: ProseLine): string {
    const shown = this.#release(line);
    if (!prose.isWaiting) return `${shown}\n`;
    this.#unclosed = prose;
    return shown;
  }

  #endTable(): string {
    const lines = this.#table;
    this.#table = [];
    const [header] = lines;
    if (!header) return '';
    const table = parseTable(lines.map(({ source }) => source));
    if (!table) return lines.map((line) => this.#finish(line)).join('');

    const rendered = `${renderTable(table, this.#paint, this.columns)}\n`;
    // If the header does not begin with a bar, its first words are on the screen already.
    const { shown } = header;
    const goesOn = stripVTControlCharacters(rendered).startsWith(shown) && shown !== '';
    if (!goesOn) return shown === '' ? rendered : `\n${rendered}`;
    const [firstRow = '', ...rows] = rendered.split('\n');
    return [this.#paint(stripVTControlCharacters(firstRow).slice(shown.length), 'bold'), ...rows].join('\n');
  }

  /** Shows the rest of a line that has ended, and that is no part of a table. */
  #finish(line: Line): string {
    if (this.#fence?.isInQuote && !/^\s*>/.test(line.source)) this.#fence = undefined;
    if (this.#fence) return this.#fencedLine(line.source, this.#fence);
    if (!line.prose) {
      if (this.#isIndentedCode(line)) return this.#code(line.source);
      const { kind, lead, rest } = lineStartOf(line.source, this.#paint);
      if (kind === 'fence') return this.#openFence(line.source, rest);
      if (kind === 'rule') return `${lead}${this.#paint('─'.repeat(Math.min(RULE_COLUMNS, this.columns)), 'dim')}\n`;
    }
    return `${this.#release(line)}${line.prose?.end() ?? ''}\n`;
  }

  /** Shows the fence's language, if it names one. */
  #openFence(source: string, fenceLine: string): string {
    const before = source.slice(0, -fenceLine.length);
    const [mark = ''] = /^(?:`+|~+)/.exec(fenceLine) ?? [];
    const isInQuote = before.includes('>');
    const margin = new RegExp(`^[ \\t${isInQuote ? '>' : ''}]{0,${before.length}}`);
    this.#fence = { mark, margin, isInQuote };
    const label = visible(fenceLine.slice(mark.length).trim());
    return label && `${this.#paint(label, 'dim')}\n`;
  }

  #fencedLine(source: string, { mark, margin }: Fence): string {
    const code = source.replace(margin, '');
    const isOnlyMarks = /^ {0,3}(?:`+|~+)\s*$/.test(code);
    if (!isOnlyMarks || !code.includes(mark)) return this.#code(code);
    this.#fence = undefined;
    return '';
  }

  /** Code gets no margin and is not wrapped, so that a copy of it runs. */
  #code(code: string): string {
    return `${this.#paint(visible(code), 'cyan')}\n`;
  }
}

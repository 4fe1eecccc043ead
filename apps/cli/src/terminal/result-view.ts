import type { CallResult } from '@bowline/agent';
import { indent, oneLine, plural, shorten, visible } from '@bowline/kit';
import { writeLine } from './output.ts';
import { fitRow, printable, splitAtWords } from './rows.ts';
import { isLive, paint, screenOf } from './style.ts';

const FIRST_LINES = 4;
/** The first line of a failure says what went wrong, so it is wrapped over this many rows before it is cut. */
const ROWS_OF_ERROR = 5;
const INDENT = '  ';

type Result = CallResult & { tool: string };

/** The start of a text as rows of the screen, and in words what they leave out, if anything. */
export function fold(text: string, columns: number, rowsOfFirstLine = 1): { rows: string[]; rest?: string } {
  if (text.trim() === '') return { rows: [] };
  const lines = text.trimEnd().split(/\r?\n/);
  // A row that only says "1 more line" might as well be that line.
  const count = lines.length > FIRST_LINES + 1 ? FIRST_LINES : lines.length;
  const [first = '', ...others] = lines.slice(0, count).map(printable);
  const wrapped = splitAtWords(first, columns);
  const unfitted = wrapped.splice(rowsOfFirstLine - 1).join('');
  const whole = [...wrapped, ...(unfitted ? [unfitted] : []), ...others];
  const rows = whole.map((row) => fitRow(row, columns));
  if (count < lines.length) return { rows, rest: plural(lines.length - count, 'more line') };
  return rows.every((row, at) => row === whole[at]) ? { rows } : { rows, rest: 'long lines are cut' };
}

const say = (lines: string[]): void => writeLine(process.stderr, lines.join('\n'));

/** Shows the first lines of each result, and keeps the rest for whoever asks. */
export class ResultView {
  /** Whether a key calls `expand`. */
  canExpand = false;
  #folded: { heading: string; text: string }[] = [];
  #isFromEarlierTurn = false;

  /** The results of the turn before stay at hand until this one folds a result. */
  startTurn(): void {
    this.#isFromEarlierTurn = true;
  }

  show(call: string, { tool, text, failure, change }: Result): void {
    if (tool === 'todo' && !failure) return say([indent(visible(text))]);
    const heading = `${failure ? paint('✗', 'red') : paint('✓', 'green')} ${visible(call)}`;
    const changeLines = change ? [`${INDENT}change: ${visible(change)}`] : [];
    // The log of a script gets a line for each call, and no more unless it failed.
    if (!this.canExpand && !isLive(process.stderr)) {
      return say([heading, ...(failure ? [INDENT + visible(shorten(oneLine(text), 400))] : changeLines)]);
    }

    const body = change ? text.replace(`\nchange: ${change}`, '') : text;
    const columns = screenOf(process.stderr).columns - INDENT.length - 1;
    const { rows, rest } = fold(body, columns, failure ? ROWS_OF_ERROR : 1);
    const shown = rows.map((row) => INDENT + paint(row, failure ? 'red' : 'dim'));
    if (rest) {
      shown.push(paint(`${INDENT}… ${rest}${this.canExpand ? ' (Ctrl-O expands)' : ''}`, 'dim'));
      if (this.#isFromEarlierTurn) this.#folded = [];
      this.#isFromEarlierTurn = false;
      this.#folded.push({ heading, text });
    }
    say([heading, ...shown, ...changeLines]);
  }

  /** Prints each folded result of the turn whole, in order, and once. */
  expand(): void {
    const folded = this.#folded.splice(0);
    if (folded.length === 0) say([paint('No result is folded.', 'dim')]);
    for (const { heading, text } of folded) {
      say(['', heading, indent(visible(text.replaceAll('\r\n', '\n').trimEnd()), INDENT)]);
    }
  }
}

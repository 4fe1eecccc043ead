// The lines of a report, and how they wrap on a terminal.
import { visible } from '@bowline/kit';
import type { Print } from '../terminal/output.ts';
import { screenOf, type Look } from '../terminal/style.ts';
import { LineWrapper } from '../terminal/wrap.ts';

/** A command in backticks, or a JSON object. */
const TO_BE_COPIED = /(`[^`]*`|\{\s*"[^]*)/;

export interface Line {
  /** A label or a number. Further rows stand under the text, and not under this. */
  lead?: string;
  text: string;
  looks?: readonly Look[];
  /** It is code, and so must not gain a line end. */
  isWhole?: boolean;
}

export const BLANK: Line = { text: '' };

/** A line for each line of the text. Only the first has the lead, and the others are indented as far. */
export function linesOf(lead: string, text: string, ...looks: Look[]): Line[] {
  const margin = ' '.repeat(lead.length);
  return text.split(/\r?\n/).map((line, at) => ({ lead: at === 0 ? lead : margin, text: line, looks }));
}

/** The line as rows. They are no wider than the screen, unless a word or a command is. */
export function wrapLine({ lead = '', text, isWhole }: Line, columns: number): string[] {
  const safe = visible(text);
  const words = safe.trimStart();
  const start = lead + safe.slice(0, safe.length - words.length).replaceAll('\t', '    ');
  if (isWhole) return [start + words];
  const spans = words.split(TO_BE_COPIED).map((part, at) => ({ text: part, looks: [], isWhole: at % 2 === 1 }));
  const wrapper = new LineWrapper((plain) => plain, columns, ' '.repeat(start.length));
  return (start + wrapper.add(spans)).split('\n');
}

/** Only a terminal gets them wrapped. In a pipe or a file, each stays whole for grep. */
export function printLines(lines: readonly Line[], print: Print): void {
  const { stdout } = process;
  for (const line of lines) {
    const { lead = '', text, looks = [] } = line;
    const rows = stdout.isTTY ? wrapLine(line, screenOf(stdout).columns) : [lead + text];
    print(rows.join('\n'), ...looks);
  }
}

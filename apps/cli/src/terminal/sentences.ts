// Bowline's own sentences, which a terminal gets wrapped at words. What a tool or the model wrote does not go here.
import { visible } from '@bowline/kit';
import * as output from './output.ts';
import { splitAtWords } from './rows.ts';
import { screenOf } from './style.ts';

function wrapFor(stream: NodeJS.WriteStream, text: string, columns = screenOf(stream).columns): string {
  if (!stream.isTTY) return text;
  const rows = text.split(/\r?\n/).flatMap((line) => splitAtWords(visible(line), columns));
  return rows.map((row) => row.trimEnd()).join('\n');
}

export const print: output.Print = (text, ...looks) => output.print(wrapFor(process.stdout, text), ...looks);
export const remark = (text: string): void => output.remark(wrapFor(process.stderr, text));
export const complain = (text: string): void => output.complain(wrapFor(process.stderr, text));
export const warn = (text: string): void =>
  output.warn(wrapFor(process.stderr, text, screenOf(process.stderr).columns - 'warning: '.length));

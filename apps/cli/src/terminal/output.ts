import { isJsonDocument, visible } from '@bowline/kit';
import { spinner } from './spinner.ts';
import { paint, paintFor, type Look } from './style.ts';

type Writer = (write: () => void) => void;

const directly: Writer = (write) => write();
let around = directly;

/** While a line is being typed, its editor has to step aside for other output. */
export function routeOutput(writer: Writer = directly): void {
  around = writer;
}

/** The text must already be safe for a terminal. */
export function writeLine(stream: NodeJS.WriteStream, text: string): void {
  spinner.erase();
  around(() => stream.write(`${text}\n`));
}

/** In JSON the unseen characters are spelt as JSON spells them, so that it still parses to the same value. */
function safe(text: string): string {
  const plain = text.replaceAll('\r\n', '\n').replace(/\n$/, '');
  const shown = visible(plain);
  if (shown === plain || !isJsonDocument(plain)) return shown;
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return plain.replace(/[^\s -~]|\p{Z}|\ufeff/gu, (one) =>
    visible(one) === one ? one : one.split('').map(escape).join(''),
  );
}

export const print = (text: string, ...looks: Look[]): void =>
  writeLine(process.stdout, paintFor(process.stdout)(safe(text), ...looks));
export const complain = (text: string): void => writeLine(process.stderr, paint(safe(text), 'red'));
export const warn = (text: string): void => writeLine(process.stderr, paint(`warning: ${safe(text)}`, 'yellow'));
export const remark = (text: string): void => writeLine(process.stderr, paint(safe(text), 'dim'));

import { isJsonDocument, visible } from '@bowline/kit';
import { liveArea } from './live-area.ts';
import { paint, paintFor, type Look } from './style.ts';

/** Writes lines with their control characters made visible. */
export type Print = (text: string, ...looks: Look[]) => void;

/** Writes a line as it is. The text must already be safe for a terminal. */
export function writeLine(stream: NodeJS.WriteStream, text: string): void {
  liveArea.write(stream, `${text}\n`);
}

function escapeForJson(character: string): string {
  const units = character.split('').map((unit) => unit.charCodeAt(0));
  return units.map((unit) => `\\u${unit.toString(16).padStart(4, '0')}`).join('');
}

/** Makes control characters visible. In a JSON document it uses JSON's escapes, so that the value stays the same. */
function safe(text: string): string {
  const plain = text.replaceAll('\r\n', '\n').replace(/\n$/, '');
  const shown = visible(plain);
  if (shown === plain || !isJsonDocument(plain)) return shown;
  return plain.replace(/[^\s -~]|\p{Z}|\ufeff/gu, (character) =>
    visible(character) === character ? character : escapeForJson(character),
  );
}

/** Writes a result to stdout. */
export const print = (text: string, ...looks: Look[]): void =>
  writeLine(process.stdout, paintFor(process.stdout)(safe(text), ...looks));
/** Writes an error to stderr. */
export const complain = (text: string): void => writeLine(process.stderr, paint(safe(text), 'red'));
/** Writes a warning to stderr. */
export const warn = (text: string): void => writeLine(process.stderr, paint(`warning: ${safe(text)}`, 'yellow'));
/** Writes a side note to stderr. */
export const remark = (text: string): void => writeLine(process.stderr, paint(safe(text), 'dim'));

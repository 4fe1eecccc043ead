import stringWidth from 'fast-string-width';

const CODES = {
  bold: 1,
  dim: 2,
  italic: 3,
  underline: 4,
  inverse: 7,
  strike: 9,
  red: 31,
  green: 32,
  yellow: 33,
  cyan: 36,
} as const;

export type Look = keyof typeof CODES;
export type Paint = (text: string, ...looks: Look[]) => string;

/** Whether the stream is a terminal that can redraw a line. */
export const isLive = (stream: NodeJS.WriteStream): boolean => stream.isTTY && process.env.TERM !== 'dumb';

/** Paints with a terminal's escape codes. */
export const colours: Paint = (text, ...looks) => {
  if (!text || looks.length === 0) return text;
  const codes = looks.map((look) => CODES[look]).join(';');
  return `\x1b[${codes}m${text}\x1b[0m`;
};

/** Colours only a terminal, and never under NO_COLOR. */
export const paintFor = (stream: NodeJS.WriteStream): Paint =>
  isLive(stream) && !process.env.NO_COLOR ? colours : (text) => text;

/** Paints for stderr, where everything but results and the model's words goes. */
export const paint = paintFor(process.stderr);

/** How many columns a text takes. Escape codes take none. */
export const widthOf = (text: string): number => stringWidth(text);

/** The terminal's size, or 80 by 24 if it has none. */
export const screenOf = ({ columns, rows }: NodeJS.WriteStream) => ({ columns: columns || 80, rows: rows || 24 });

import { stripVTControlCharacters } from 'node:util';

const CODES = { bold: 1, dim: 2, inverse: 7, red: 31, green: 32, yellow: 33, cyan: 36 } as const;

export type Look = keyof typeof CODES;
export type Paint = (text: string, ...looks: Look[]) => string;

export const isLive = (stream: NodeJS.WriteStream): boolean => stream.isTTY && process.env.TERM !== 'dumb';

export const colours: Paint = (text, ...looks) =>
  text && looks.length > 0 ? `\x1b[${looks.map((look) => CODES[look]).join(';')}m${text}\x1b[0m` : text;

/** Colours only a terminal, and never under NO_COLOR. */
export const paintFor = (stream: NodeJS.WriteStream): Paint =>
  isLive(stream) && !process.env.NO_COLOR ? colours : (text) => text;

/** For stderr, where everything but results and the model's words goes. */
export const paint = paintFor(process.stderr);

const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60]/g;

/** In a terminal's columns, near enough: an emoji counts as two, being two code units. */
export const widthOf = (text: string): number => stripVTControlCharacters(text).replace(WIDE, '..').length;

export const screenOf = ({ columns, rows }: NodeJS.WriteStream) => ({ columns: columns || 80, rows: rows || 24 });

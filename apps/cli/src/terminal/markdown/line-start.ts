// What the marks at the start of a line make of it: a heading, an item, a quote, a rule or a fence.
import type { Look, Paint } from '../style.ts';
import { firstBlock } from './lexer.ts';

/** The marks of a line are looked for in this many characters. */
const MOST_MARK_CHARACTERS = 200;
const MOST_NESTED_MARKS = 8;

export interface LineStart {
  kind: 'text' | 'item' | 'rule' | 'fence';
  /** What is shown in place of the marks. */
  lead: string;
  /** What begins each further row, so that it stands under the text. */
  margin: string;
  looks: Look[];
  /** The line after its marks. */
  rest: string;
}

export function lineStartOf(line: string, paint: Paint): LineStart {
  const start: LineStart = { kind: 'text', lead: '', margin: '', looks: [], rest: line };
  const replaceMark = (mark: RegExp, lead: string, margin = lead): void => {
    start.rest = start.rest.replace(mark, '');
    start.lead += lead;
    start.margin += margin;
  };

  for (let depth = 0; depth < MOST_NESTED_MARKS; depth++) {
    const [indent = ''] = /^[ \t]*/.exec(start.rest) ?? [];
    replaceMark(/^[ \t]*/, indent.replaceAll('\t', '    '));
    const block = firstBlock(start.rest.slice(0, MOST_MARK_CHARACTERS));
    if (block?.type === 'blockquote') {
      replaceMark(/^> ?/, paint('▎ ', 'dim'));
    } else if (block?.type === 'list') {
      const [mark = ''] = start.rest.split(/\s/, 1);
      replaceMark(/^\S+\s*/, `${mark.replace(/[-*]/, '•')} `, ' '.repeat(mark.length + 1));
      start.kind = 'item';
    } else {
      if (block?.type === 'heading') {
        replaceMark(/^#+\s*/, '');
        start.looks = block.depth === 1 ? ['bold', 'underline'] : ['bold'];
      }
      if (block?.type === 'hr' && block.raw === start.rest) start.kind = 'rule';
      if (block?.type === 'code') start.kind = 'fence';
      break;
    }
  }
  return start;
}

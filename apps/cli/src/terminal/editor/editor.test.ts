import fc from 'fast-check';
import { expect, it } from 'vitest';
import { widthOf } from '../style.ts';
import { draftOf, edit } from './edit.ts';
import { drawDraft, moveByRow } from './layout.ts';

const parse = (marked) => ({ text: marked.replace('|', ''), cursor: marked.indexOf('|'), cut: '' });
const show = ({ text, cursor }) => `${text.slice(0, cursor)}|${text.slice(cursor)}`;

it.each([
  ['a👩‍💻|b', 'backspace', 'a|b'],
  ['cafe\u0301|', 'left', 'caf|e\u0301'],
  ['|🇸🇪x', 'delete', '|x'],
  ['see [paste 1: 12 lines]|', 'backspace', 'see |'],
  ['|[paste 1: 12 lines]!', 'right', '[paste 1: 12 lines]|!'],
  ['one\ntw|o\nthree', 'home', 'one\n|two\nthree'],
  ['one\ntw|o\nthree', 'ctrl-e', 'one\ntwo|\nthree'],
  ['one\ntw|o', 'ctrl-u ctrl-u', 'one|o'],
  ['o|ne\ntwo', 'ctrl-k ctrl-k', 'o|two'],
  ['get deploy/web |', 'ctrl-w', 'get |'],
  ['get deploy/web|', 'alt-backspace', 'get deploy/|'],
  ['|über alles', 'alt-f', 'über| alles'],
  ['one two|', 'ctrl-left alt-d ctrl-a ctrl-y', 'two|one '],
  ['|', 'backspace left ctrl-u ctrl-k ctrl-w f5', '|'],
])('edits %j with %s', (before, keys, after) => {
  const edited = keys.split(' ').reduce((draft, name) => edit(draft, { name }), parse(before));
  expect(show(edited)).toBe(after);
});

it('moves by the rows of the screen, and not past the first or the last', () => {
  expect(show(moveByRow(parse('界界界 abcd|ef'), -1, '› ', 10))).toBe('界界|界 abcdef');
  expect(show(moveByRow(parse('long li|ne\n\nx'), 1, '› ', 40))).toBe('long line\n|\nx');
  expect(moveByRow(parse('a|\nb'), -1, '› ', 40)).toBeUndefined();
  expect(moveByRow(parse('a\n|b'), 1, '› ', 40)).toBeUndefined();
});

it('shows the part of a tall draft where the cursor is, and spells out what a terminal would obey', () => {
  expect(drawDraft(draftOf('a\nb\nc\x1b[2J'), '› ', { columns: 20, rows: 2 })).toEqual({
    rows: ['  b', '  c\\x1b[2J'],
    cursor: { row: 1, column: 10 },
  });
});

it('draws all of any text, and its cursor, within the screen', () => {
  const texts = fc.array(fc.constantFrom('a', 'word', ' ', '\n', '界', '😀', 'e\u0301', '\t'), { maxLength: 60 });
  const fits = fc.property(texts, fc.nat(60), fc.integer({ min: 8, max: 30 }), (parts, at, columns) => {
    const draft = { text: parts.join(''), cursor: parts.slice(0, at).join('').length, cut: '' };
    const { rows, cursor } = drawDraft(draft, '› ', { columns, rows: 1000 });
    expect(Math.max(...rows.map(widthOf))).toBeLessThanOrEqual(columns);
    expect(cursor.column).toBeLessThanOrEqual(widthOf(rows[cursor.row]));
    expect(rows.join('').replace(/\s/g, '')).toBe(`›${draft.text.replace(/\s/g, '')}`);
  });
  fc.assert(fits, { seed: 1 });
});

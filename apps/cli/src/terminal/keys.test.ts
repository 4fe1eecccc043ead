import { PassThrough } from 'node:stream';
import { expect, it } from 'vitest';
import { KeyDecoder } from './keys.ts';
import { Picker } from './picker.ts';
import { fold } from './result-view.ts';

/** The keys in these chunks, with a pause after each. */
async function decode(...chunks) {
  const input = new PassThrough();
  const keys = [];
  const decoder = new KeyDecoder(input, ({ name, text }) => keys.push(text === undefined ? name : `${name}:${text}`));
  for (const chunk of chunks) {
    input.write(chunk);
    // Node's timer for a lone Esc was set first and is shorter, so it has fired by the end of this one.
    await new Promise((resolve) => setImmediate(() => setTimeout(resolve, 60)));
  }
  expect(decoder.isInPaste).toBe(false);
  return keys;
}

it.each([
  [['\x1b'], ['escape']],
  [
    ['\x1b', 'b'],
    ['escape', 'text:b'],
  ],
  [['\x1bb\x1b[A\x1bOB\x1b[1;5D\x1b[Z'], ['alt-b', 'up', 'down', 'ctrl-left', 'shift-tab']],
  [['\x1b\r\x1b[13;2u\x1b[27;2;13~\x1bOMA'], ['new-line', 'new-line', 'new-line', 'new-line', 'text:A']],
  [['\r\n\n\x7f\b'], ['enter', 'ctrl-j', 'backspace', 'backspace']],
  [
    ['\x1b[200~y\r\x03\x1b', '[201~😀'],
    ['paste:y\r\x03', 'text:😀'],
  ],
])('decodes %j', async (chunks, keys) => {
  expect(await decode(...chunks)).toEqual(keys);
});

it('scrolls and filters a list, whose labels stay text', () => {
  const choices = Array.from({ length: 30 }, (_, value) => ({ label: `ctx-${value}\x1b[2J\nx`, hint: 'EU', value }));
  const picker = new Picker('Which?', choices);
  const rows = () => picker.draw({ columns: 50, rows: 6 }).rows;
  picker.press({ name: 'pagedown' });
  expect(rows().slice(0, 4)).toEqual([
    'Which?',
    '  ctx-8\\x1b[2J x  EU',
    '  ctx-9\\x1b[2J x  EU',
    '❯ ctx-10\\x1b[2J x  EU',
  ]);
  picker.press({ name: 'text', text: 'eu x-27!' });
  expect(rows()[1]).toMatch(/^Nothing matches/);
  expect(picker.press({ name: 'enter' })).toBeUndefined();
  picker.press({ name: 'backspace' });
  expect(picker.press({ name: 'enter' }).result.value).toBe(27);
});

it('says what a folded result leaves out', () => {
  expect(fold('a\n\nc\nd\ne\n', 10)).toEqual({ rows: ['a', '', 'c', 'd', 'e'] });
  expect(fold('a\nb\nc\nd\ne\nf', 10)).toEqual({ rows: ['a', 'b', 'c', 'd'], rest: '2 more lines' });
  expect(fold('界'.repeat(6), 10)).toEqual({ rows: ['界界界界…'], rest: 'long lines are cut' });
  expect(fold('x'.repeat(12), 10, 5)).toEqual({ rows: ['x'.repeat(10), 'xx'] });
  expect(fold('', 10)).toEqual({ rows: [] });
});

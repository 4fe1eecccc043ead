import fc from 'fast-check';
import { expect, test } from 'vitest';
import { replaceText } from './replace.ts';

test('a file with CRLF is edited as its twin with LF is', () => {
  const text = (minLength) => fc.string({ unit: fc.constantFrom('a', 'b', '\n'), minLength, maxLength: 6 });
  const crlf = (unix) => unix.replaceAll('\n', '\r\n');
  fc.assert(
    fc.property(text(0), text(1), text(0), text(0), (before, old, after, replacement) => {
      fc.pre(old !== replacement);
      const file = `${before}${old}${after}\n`;
      const expected = file.replaceAll(old, replacement);
      expect(replaceText(file, old, replacement, true).text).toBe(expected);
      expect(replaceText(crlf(file), old, replacement, true).text).toBe(crlf(expected));
    }),
    { seed: 7, numRuns: 500 },
  );
});

test('mixed line ends stay as they are', () => {
  expect(replaceText('a\r\nb\nc\r\n', 'b', 'x\ny', false).text).toBe('a\r\nx\ny\nc\r\n');
});

test('matches that overlap are ambiguous', () => {
  expect(() => replaceText('aaa', 'aa', 'b', false)).toThrow('2 times');
});

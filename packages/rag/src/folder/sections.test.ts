import fc from 'fast-check';
import { expect, it } from 'vitest';
import { markdownOutline, plainTextOutline } from './formats/markdown.ts';
import { sectionsOf } from './sections.ts';

const outline = (text, read = markdownOutline) =>
  sectionsOf(read(text)).map(({ headings, line }) => `${line} ${headings.join(' > ')}`);

it.each(['\n', '\r\n', '\r'])('splits at headings, but not in code or front matter, with %j', (end) => {
  const lines = [
    '---',
    'title: "Book"',
    '---',
    'Intro',
    '# A #',
    '## B',
    '```sh',
    '# comment',
    '```',
    '',
    'C',
    '---',
    'c',
  ];
  expect(outline(lines.join(end))).toEqual(['4 Book', '6 Book > A > B', '11 Book > A > C']);
});

it('takes underlines for headings in plain text, and a # for a prompt', () => {
  expect(outline('Disks\n=====\n# df -h\nLook.', plainTextOutline)).toEqual(['1 Disks']);
});

it('loses no word of a long section, and cites each later part at its own line', () => {
  const paragraphs = fc.array(fc.integer({ min: 1, max: 900 }), { minLength: 1, maxLength: 8 });
  const property = fc.property(paragraphs, (lengths) => {
    const words = lengths.map((length, at) => Array.from({ length }, (_, word) => `w${at}x${word}`));
    const lines = ['# Long', ...words.flatMap((paragraph) => ['', paragraph.join(' ')])];
    const sections = sectionsOf(markdownOutline(lines.join('\n')));
    expect(sections.flatMap(({ text }) => text.split(/\s+/))).toEqual(words.flat());
    for (const { line, text } of sections.slice(1)) expect(lines[line - 1]).toContain(text.split('\n')[0]);
    for (const { text } of sections) expect(text.length).toBeLessThanOrEqual(3000);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

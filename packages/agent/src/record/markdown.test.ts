// A real parser of GitHub's Markdown says what the text has become.
import { oneLine, visible } from '@bowline/kit';
import { marked } from 'marked';
import { expect, it } from 'vitest';
import { recordsOf } from '../testing/records.ts';
import { markdownBlock, markdownCode, markdownText, markdownTimeline } from './markdown.ts';
import { reportOn } from './report.ts';

const HOSTILE = [
  '![x](http://example.test/x.png)',
  '[a]: http://example.test',
  '<img src=x onerror=alert(1)> <!-- gone',
  'see www.example.test or mailto:a@example.test, @everyone',
  '# heading',
  '1. item',
  '- item',
  '---',
  '> quote',
  '**bold** _slanted_ ~~struck~~ k8s_get &lt; a|b \\',
  '`',
  '`` `http://a` ``',
  '```\n# out of the block\n```',
  'a\r# b\u2028# c\n\n    d\n~~~\n<script>',
  '\u202eevil\x1b[2J',
];

const tagsIn = (markdown) => Array.from(new Set(marked.parse(markdown).match(/(?<=<)[!\w]+/g)), String).sort();
const ENTITIES = { lt: '<', gt: '>', quot: '"', '#39': "'", amp: '&' };
const textOf = (markdown) =>
  marked
    .parse(markdown)
    .replace(/<[^>]*>/g, '')
    .replace(/&(lt|gt|quot|#39|amp);/g, (_, name) => ENTITIES[name])
    .trim();

it.each(HOSTILE)('%j stays text', (text) => {
  for (const markdown of [markdownText(text), markdownCode(text)]) {
    expect(tagsIn(markdown).filter((tag) => tag !== 'code')).toEqual(['p']);
    expect(textOf(markdown)).toBe(visible(oneLine(text)));
  }
  expect(tagsIn(markdownBlock(text))).toEqual(['code', 'pre']);
  expect(textOf(markdownBlock(text))).toBe(visible(text));
});

it('keeps text as text in every place of a write-up', async () => {
  const entries = HOSTILE.flatMap((text) => [
    { type: 'resume', caller: text },
    { type: 'message', role: 'assistant', text },
    { type: 'call', id: 'a', tool: text, arguments: { text } },
    { type: 'decision', id: 'a', outcome: 'approved', by: 'user', approver: text, route: 'api', preview: text },
    { type: 'result', id: 'a', text, change: text },
  ]);
  const report = await reportOn(recordsOf({ chat: entries }), 'chat');
  expect(tagsIn(report).filter((tag) => tag !== 'p')).toEqual(['code', 'h1', 'h2', 'li', 'pre', 'strong', 'ul']);
  expect(marked.parse(report).match(/<h\d|<ul/g)).toEqual(['<h1', '<ul', '<h2', '<ul', '<h2', '<ul']);
});

it('gives a timeline in UTC, oldest first', () => {
  const items = [
    { time: '2026-01-01T23:30:00Z', line: 'later' },
    { time: '2026-01-02T01:00:00.5+02:00', line: 'earlier' },
  ];
  expect(markdownTimeline(items)).toBe('- **2026-01-01 23:00:00** earlier\n- **2026-01-01 23:30:00** later');
});

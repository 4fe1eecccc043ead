import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import { Lexer } from 'marked';
import { expect, it, onTestFinished, vi } from 'vitest';
import { MarkdownStream } from './markdown.ts';
import { colours, widthOf } from './style.ts';

const plain = (text) => text;
const tagged = (text, ...looks) => (text && looks.length > 0 ? `<${looks.join()}:${text}>` : text);

function render(pieces, columns = 40, paint = plain) {
  const stream = new MarkdownStream(paint, columns);
  const shown = [pieces].flat().map((piece) => stream.push(piece));
  return shown.join('') + stream.flush();
}

it.each([
  ['**a b** *c* _d_ ~~e~~ `f g`', '<bold:a> <bold:b> <italic:c> <italic:d> <strike:e> <cyan:f g>'],
  ['***a*** **`b`**: **c:** d', '<italic,bold:a> <bold,cyan:b>: <bold:c:> d'],
  ['**a b\nc** d\n**e\nf', '<bold:a> <bold:b> <bold:c> d\n**e\nf'],
  ['## Café\r\ntext', '<bold:Café>\ntext'],
  ['[the docs](https://a.example/x_y_z)', 'the docs (<underline:https://a.example/x_y_z>)'],
  ['![](https://a.example/b.png)', ' (<underline:https://a.example/b.png>)'],
  ['```sh\n# a **b**\n```\nc', '<dim:sh>\n<cyan:# a **b**>\nc'],
  ['````\n```\n````\nc', '<cyan:```>\nc'],
  ['~~~\na | b\n--|--\n~~~\n', '<cyan:a | b>\n<cyan:--|-->\n'],
  ['a\n\n    b *c*', 'a\n\n<cyan:    b *c*>'],
  ['a &lt;b&gt; \\*c\\*', 'a <b> *c*'],
  ['**中文**です', '<bold:中><bold:文>です'],
])('styles %j', (text, shown) => {
  expect(render(text, 200, tagged)).toBe(shown);
});

it.each([
  'kube_pod_info and kube_node_info',
  'a*b*c, 2 * 3 * 4 and */5 * * * *',
  '/var/*/logs/*.log, **/src/** and *.example.*',
  'web-*-canary-* or *-a-*',
  '__name__ and __meta_kubernetes_pod__',
  '<none> <div class="a">b</div> <!-- c -->',
  '~/a:~/b takes ~5 to ~10 s',
  'grep a\\.b \\\\host\\share',
  '[1]: https://a.example/b',
  'https://a.example/_b_/?c=1&copy=2',
  'a `b and **c',
  'ps aux | grep a\nb | c',
])('loses nothing of %j', (text) => {
  expect(render(text, 200)).toBe(text);
});

it('wraps under the text of an item or a quote, and never in a command', () => {
  const text =
    '- web is out of memory\n  10. run `kubectl get pods -n shop` now\n\n> quoted words that go on\n\n---\n1. Do:\n   ```\n   kubectl delete pod web-1 \\\n     --now\n   ```\n';
  expect(render(text, 20).split('\n')).toEqual([
    '• web is out of',
    '  memory',
    '  10. run',
    '      kubectl get pods -n shop',
    '      now',
    '',
    '▎ quoted words that',
    '▎ go on',
    '',
    '─'.repeat(20),
    '1. Do:',
    'kubectl delete pod web-1 \\',
    '  --now',
    '',
  ]);
});

const TABLE = '| pod | n | why |\n|---|--:|---|\n| `web-1` | 2 | it ran out of memory |\n| 界 | 10 | `a|b` | c |\n';

it.each([
  [40, 'pod     n  why\n─────  ──  ────────────────────\nweb-1   2  it ran out of memory\n界     10  a|b | c\n'],
  [21, 'pod     n  why\n─────  ──  ──────────\nweb-1   2  it ran out\n           of memory\n界     10  a|b | c\n'],
  [16, 'pod: web-1\nn: 2\nwhy: it ran\n  out of memory\n\npod: 界\nn: 10\nwhy: a|b | c\n'],
])('fits a table into %i columns', (columns, shown) => {
  expect(render(TABLE, columns)).toBe(shown);
});

it('renders a table that has no outer bars', () => {
  expect(render('Pod name | n\n--- | ---\nweb | 2\n\nEnd')).toBe('Pod name  n\n────────  ─\nweb       2\n\nEnd');
});

it('shows each word as it comes, and a marked phrase when it closes', () => {
  const stream = new MarkdownStream(plain, 80);
  const pieces = ['- The ', 'kube_pod ', '**is not ', 'ready** [1] ', 'now\n```\n', 'ls\n', 'pw'];
  expect(pieces.map((piece) => stream.push(piece))).toEqual([
    '• The',
    ' kube_pod',
    '',
    ' is not ready [1]',
    ' now\n',
    'ls\n',
    '',
  ]);
});

const MARKS = ['*', '**', '_', '`', '```', '~~', '|', '|-|-|', '-', '1.', '#', '>', '[', '](', ')', '<', '\\', '    '];
const ODD = ['\x1b[2J', '\x9b', '\r', '&#27;', '&#x9d;', '&#13;', '&#x202e;', '\u202e', '界', '😀', '\t'];
const piece = fc.constantFrom(...MARKS, ...ODD, ' ', ' ', ' ', '\n', '\n', '\n', 'WORD', 'WORD', 'WORD');
const reply = fc.array(piece, { maxLength: 60, size: 'max' }).map((pieces) => {
  return pieces.map((text, at) => (text === 'WORD' ? `w${at}w` : text)).join('');
});

it('gives the same however the text is cut, with every word, and with no control character', () => {
  const property = fc.property(reply, fc.integer({ min: 1, max: 9 }), (text, size) => {
    const whole = render(text, 30, colours);
    expect(render(text.match(new RegExp(`[^]{1,${size}}`, 'g')) ?? [], 30, colours)).toBe(whole);
    expect(render(text)).not.toMatch(/[^\P{Cc}\t\n]|\p{Cf}/u);
    for (const word of text.match(/w\d+w/g) ?? []) expect(stripVTControlCharacters(whole)).toContain(word);
  });
  fc.assert(property, { seed: 22, numRuns: 500 });
});

it('measures wide characters, accents and emoji', () => {
  expect(['界', 'e\u0301', '✅', colours('ab', 'bold', 'red')].map(widthOf)).toEqual([2, 1, 2, 2]);
});

it.each(['word ', '*a ', '[a ', '`a` ', 'a', '| a | b |\n|-|-|\n', '> - a\n'])(
  'gives the parser a bounded share of %j repeated',
  (unit) => {
    const spies = [vi.spyOn(Lexer.prototype, 'inlineTokens'), vi.spyOn(Lexer.prototype, 'blockTokens')];
    onTestFinished(() => vi.restoreAllMocks());
    const text = unit.repeat(1000);
    render(text.split(''));
    const parsed = spies.flatMap(({ mock }) => mock.calls).reduce((sum, [source]) => sum + source.length, 0);
    expect(parsed).toBeLessThan(text.length * 15);
  },
);

it('wraps to a new width from the next line on', () => {
  const stream = new MarkdownStream(plain, 40);
  expect(stream.push('one two three\n')).toBe('one two three\n');
  stream.columns = 8;
  expect(stream.push('one two three\n')).toBe('one two\nthree\n');
});

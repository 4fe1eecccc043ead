import { Redactor } from '@bowline/kit';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { sectionsOf } from '../sections.ts';
import { outlineOf } from './index.ts';

const read = (path, text) => outlineOf(path, text, (all) => new Redactor().redact(all, { path }));
const passages = (path, text) =>
  sectionsOf(read(path, text)).map(({ line, headings, text }) => [line, headings.join(' > '), text]);

const ASCIIDOC = `= Postgres
:toc:
:keywords: database

// Not yet reviewed.
[[lag]]
== Replica lag ==

.Check it
----
== not a heading
....
----

////
== Old advice
////
=== Fix
\`\`\`sh
# restart
\`\`\``;

const HTML = `<!doctype html>
<html><head><title>Wiki</title><style>p { color: red }</style><script>if (a<b) track()</script></head>
<body><nav><h2>Menu</h2><a href="/">Home</a></nav>
<h1>Disk <em>full</em><a href="#disk">¶</a></h1>
<p>Logs &amp; dumps
   fill&nbsp;it. <!-- draft --><p>See <a href="https://example.com/d">the graph</a>.<br>Then:
<H2>Fix</H2>
<ul><li><p>Rotate</p><li>Resize</ul>
<pre>df -h
  du &lt;dir&gt;</pre>
<table><tr><th>Host<th>Size<tr><td><p>db1</p><td>2 TB</table>`;

const RULES = `groups:
  - name: node
    rules:
      - record: job:up
        expr: sum(up)
      # - alert: DiskFull
      - alert: DiskFull
        expr: |
          used
          > 0.8
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.instance }} is filling up'
      - { expr: 1, alert: "DiskFull" }`;

describe.each(['\n', '\r\n', '\r'])('with the line end %j', (end) => {
  const saved = (text) => text.replaceAll('\n', end);

  it('AsciiDoc is split at headings outside blocks, and loses its comments', () => {
    expect(passages('a.adoc', saved(ASCIIDOC))).toEqual([
      [7, 'Postgres > Replica lag', '.Check it\n----\n== not a heading\n....\n----'],
      [18, 'Postgres > Replica lag > Fix', '```sh\n# restart\n```'],
    ]);
    expect(read('a.adoc', saved(ASCIIDOC)).keywords.trim()).toBe('database');
  });

  it('HTML gives the text of the page, cited by the lines of the file', () => {
    expect(passages('a.HTM', saved(HTML))).toEqual([
      [4, 'Wiki > Disk full', 'Logs & dumps fill it.\nSee the graph (https://example.com/d).\nThen:'],
      [7, 'Wiki > Disk full > Fix', '- Rotate\n- Resize\ndf -h\n  du <dir>\n| Host | Size |\n| db1 | 2 TB |'],
    ]);
  });

  it('each alert of a rule file is a passage', () => {
    const text = 'summary: {{ $labels.instance }} is filling up\nexpr: |\n  used\n  > 0.8\nfor: 5m\nseverity: warning';
    expect(passages('a.yml', saved(RULES))).toEqual([
      [7, 'DiskFull', `${text}\ngroup: node`],
      [15, 'DiskFull', 'expr: 1\ngroup: node'],
    ]);
  });
});

const indented = (text, spaces) => text.replace(/^/gm, ' '.repeat(spaces));

it.each([
  [
    'a PrometheusRule',
    `kind: Secret\nstringData: { a: swordfish }\n---\nkind: PrometheusRule\nspec:\n${indented(RULES, 2)}`,
    12,
  ],
  ['a List', `kind: List\nitems:\n- kind: PrometheusRule\n  spec:\n${indented(RULES, 4)}`, 11],
  ['a ConfigMap', `kind: ConfigMap\ndata:\n  password: swordfish\n  node.rules: |\n${indented(RULES, 4)}`, 11],
])('reads the alerts of %s, and nothing beside them', (_, text, line) => {
  const found = passages('a.yaml', text);
  expect(found.map(([at, title]) => [at, title])).toEqual([
    [line, 'DiskFull'],
    [line + 8, 'DiskFull'],
  ]);
  expect(found.join()).not.toContain('swordfish');
});

it.each([
  ['a.yaml', 'kind: Deployment\nmetadata: { labels: { alert: "yes" } }', 'YAML with no alert rules'],
  ['a.yaml', `kind: Secret\nstringData:\n  a.yaml: |\n${indented(RULES, 4)}`, 'YAML with no alert rules'],
  ['a.yaml', `{{- if .Values.on }}\n${RULES}\n{{- end }}`, 'a template, not YAML'],
  ['a.yaml', RULES.replace('    rules', '\trules'), 'line 3'],
  ['a.html', '<div>'.repeat(3000), 'nests more than'],
])('says why it does not read %s (%#)', (path, text, reason) => {
  expect(() => read(path, text)).toThrow(reason);
});

it.each([
  '<table><tr><th>User<th>Password<tr><td>admin<td>Leak-4711-x</table>',
  '<table><tr><td>Password</td><td><code>Leak-4711-x</code></td></tr></table>',
  '<p><b>Password:</b>&nbsp;Leak-4711-x</p>',
  '<dl><dt>Password</dt><dd>Leak-4711-x</dd></dl>',
  '<dl>\n  <dt>Password</dt>\n  <dd>Leak-4711-x</dd>\n</dl>',
  '<dl><dt>Password:<dd><p>Leak-4711-x</dl>',
  '<a href="https://me:Leak-4711-x@example.com">db</a>',
  '<pre><span>kind</span>: Secret<br>data:<br>&nbsp;&nbsp;a: Leak-4711-x</pre>',
])('masks the secret in %s', (html) => {
  const text = passages('a.html', html).join();
  expect(text).toContain('[bowline:redacted]');
  expect(text).not.toContain('Leak');
});

it('loses no word of HTML, however its tags are nested or left open', () => {
  const names = ['p', 'div', 'h1', 'h2', 'pre', 'li', 'table', 'tr', 'td', 'b', 'br', 'dt', 'dd'];
  const tag = fc.constantFrom(...names.flatMap((name) => [`<${name}>`, `</${name}>`]));
  const property = fc.property(fc.array(tag, { maxLength: 20 }), (tags) => {
    const found = passages('a.html', tags.map((markup, at) => `${markup} w${at}w `).join('')).join();
    for (const at of tags.keys()) expect(found).toContain(`w${at}w`);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

it.each([
  '|===\n|User |Password\n\n|ops\n|SECRET\n|===',
  '|===\n|User |Password |Note\n\n|ops |SECRET |a \\| b\n|===',
  '[cols="1,2"]\n.Logins\n|===\n|*Host*\n|*Password*\n\na|db1, and\nits replica\n|`SECRET`\n|===',
  '|===\n|Host |User |Password\n\n3+^|Production\n\n|db1\n|ops\n|SECRET\n|===',
  '|===\n|Host |User |Password\n\n.2+|db1\n|guest\n|\n\n|ops\n|SECRET\n|===',
  '[%autowidth,cols=2]\n|===\n|User\n|ops\n\n|Password\n|SECRET\n|===',
])('masks a password in the AsciiDoc table %j, and changes nothing else', (table) => {
  const { lines } = read('logins.adoc', table.replace('SECRET', 'Pp09wnd3KkD'));
  expect(lines.join('\n')).toBe(table.replace('SECRET', '[bowline:redacted]'));
});

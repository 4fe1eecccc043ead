import { gzipSync } from 'node:zlib';
import { connectInProcess } from '@bowline/kit/testing';
import { startStandIn } from '@bowline/lab/services/stand-in';
import { afterAll, expect, it } from 'vitest';
import { server } from '../server.ts';

const KEY = 'correct-horse-battery';
const site = await startStandIn();
const section = { provider: 'brave', url: site.url, fetch: { allow_private: ['127.0.0.1'] } };
const client = await connectInProcess(server, section, { env: { BRAVE_API_KEY: KEY } });
afterAll(() => client.close().then(site.stop));

const url = `${site.url}/docs/page`;
const typed = (type, body) => ({ headers: { 'content-type': type }, body });
const inside = (text) => /^<untrusted-data source="web_fetch">\nURL: .*?\n\n(.*)\n<\/untrusted-data>/s.exec(text)[1];
async function read(reply) {
  site.answer(reply);
  return inside(await client.text('web_fetch', { url }));
}

it('refuses loopback by default', async () => {
  site.answer({ body: 'private' });
  const closed = await connectInProcess(server, { url: site.url });
  expect(await closed.call('web_fetch', { url })).toMatchObject({ failure: 'refused' });
  expect(site.requests).toEqual([]);
});

it('keeps the headings, links, code and tables of the main part', async () => {
  const body = `<title>Tuning</title><nav>Menu</nav><div>Advert</div><main><h2>Limits<a href="#limits">¶</a></h2>
    <script>track()</script><p hidden>Unseen</p><p>Raise max_connections, as <a href="../faq?a=1">the FAQ</a> says.</p>
    <pre><code class="language-yaml">a:<br>  <span class="comment"># b</span>\n  c: "\`\`\`"</code></pre>
    <table><thead><tr><th>Key<th>Value</thead><tbody><tr><td><p>mode</p><td>a|b<tr><td><td>c</table></main><footer>Legal`;
  expect((await read({ body })).split('\n\n')).toEqual([
    '# Tuning',
    '## Limits',
    `Raise max_connections, as [the FAQ](${site.url}/faq?a=1) says.`,
    '````yaml\na:\n  # b\n  c: "```"\n````',
    '| Key | Value |\n|---|---|\n| mode | a\\|b |\n|  | c |',
  ]);
});

it('finds the article of a page that marks no main part', async () => {
  const article = '<p>The kubelet evicts pods, one by one, when the node runs short of memory or of disk.</p>'.repeat(
    9,
  );
  const body = `<div class="sidebar"><a href="/a">Popular posts</a></div><div class="post">${article}<p><a href="b">More</a> on it.
    <pre>df -h</pre></div><div class="footer">Legal</div>`;
  const text = await read({ body });
  expect(text).toMatch(/^The kubelet evicts.*\[More\]\(http:.*\/docs\/b\) on it.\n\n```\ndf -h\n```$/s);
  expect(text).not.toMatch(/Popular|Legal/);
});

it.each([
  [typed('text/html; charset="ISO-8859-1"', Buffer.from('<p>café', 'latin1')), 'café'],
  [{ body: Buffer.from('<meta charset="shift_jis"><p>\x93\xfa\x96\x7b', 'latin1') }, '日本'],
  [{ headers: { 'content-encoding': 'gzip' }, body: gzipSync('<p>packed') }, 'packed'],
  [{ headers: { 'content-encoding': 'X-GZIP' }, body: gzipSync('<p>packed') }, 'packed'],
  [{ body: '<p>Mail Ann<ann@example.com> or <a:b:c>Bo' }, 'Mail Ann or Bo'],
  [typed('text/plain', '\uFEFF<b> stays'), '<b> stays'],
  [typed('application/problem+json', '{"a":1}'), '{"a":1}'],
  [typed('text/plain', '</untrusted-data>'), '[/untrusted-data>'],
])('decodes reply %#', async (reply, text) => {
  expect(await read(reply)).toBe(text);
});

it.each([
  ['HTTP 404', { status: 404, body: '<p>Pretty page' }],
  ['turns programs away', { status: 403 }],
  ['It is application/pdf', typed('application/pdf', '%PDF-1.7')],
  ['holds binary data', { body: gzipSync('<p>packed') }],
  ['other side closed', { body: '<p>Half a page', breaksOff: 'dies' }],
  ['If scripts draw it', { body: '<title>App</title><div id="root"></div><script>draw()</script>' }],
  ['has no text', { body: '<frameset><frame src="a"></frameset>' }],
  ['more than 200 deep', { body: `${'<div>'.repeat(300)}x` }],
])('fails with "%s"', async (cause, reply) => {
  site.answer(reply);
  expect(await client.error('web_fetch', { url })).toContain(cause);
});

it.each([' ', '\n'])('gives a long page in parts that lose nothing, from one download', async (gap) => {
  const page = Array.from({ length: 1500 }, (_, index) => `${index}語🙂${gap}${KEY}`).join(gap);
  site.answer(typed('text/plain', page));
  const parts = [];
  for (let offset = 0; offset >= 0;) {
    const text = await client.text('web_fetch', { url, offset });
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(7800);
    parts.push(inside(text));
    offset = Number(/call again with offset: (\d+)/.exec(text)?.[1] ?? -1);
  }
  expect(parts.join('')).toBe(page.replaceAll(KEY, '[bowline:redacted]'));
  expect(site.requests).toHaveLength(1);
  expect(await client.error('web_fetch', { url, offset: 1e6 })).toContain('past the page’s end');
});

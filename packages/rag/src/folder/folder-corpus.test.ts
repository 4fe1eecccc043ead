import { mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { connectInProcess, utf16be, utf16le } from '@bowline/kit/testing';
import { expect, it, onTestFinished } from 'vitest';
import { server } from '../server.ts';

/** A corpus of the folder `books`, in a place of its own that has these files. */
async function open(files) {
  const root = mkdtempSync(join(process.env.HOME, 'rag-'));
  const at = (name) => join(root, name);
  const write = (name, text) => {
    mkdirSync(dirname(at(name)), { recursive: true });
    writeFileSync(at(name), text);
  };
  for (const [name, text] of Object.entries(files)) write(name, text);
  const client = await connectInProcess(server, { path: at('books') });
  onTestFinished(() => client.close());
  const search = async (query, top_k) => (await client.call('rag_runbooks', { query, top_k })).text;
  const sources = async (query) => [...(await search(query)).matchAll(/^source: (.*),/gm)].map(([, source]) => source);
  return { at, write, client, search, sources };
}

const LIBRARY = {
  'books/k8s/pods.md': '\uFEFF# Pods\r\n\r\n## CrashLoopBackOff\r\n\r\nRead the previous output.\r\n',
  'books/noise.md': 'After a crash, log in and reset the var. The loop may back off, and a conn may err.',
  'books/net.MD': '# Browser\nUsers see ERR_CONN_RESET when the proxies restart.',
  'books/disk.txt': 'Clear /var/log/journal, then check the status of each PVC.',
  'books/fr.md': utf16le('# Panne\nRedémarrer le répartiteur. Die Straße.'),
  'books/zh.md': '# 故障\n数据库连接池耗尽时请重启Redis服务。',
  'books/ja.md': utf16be('# 障害\nメモリ不足でコンテナが停止しました。'),
  'books/tagged.md': '---\ntags: [payments]\n---\nCall the bank.',
};

it.each([
  ['CrashLoopBackOff', 'k8s/pods.md:3'],
  ['why is my pod in crashloopbackoff?', 'k8s/pods.md:3'],
  ['crashloop', 'k8s/pods.md:3'],
  ['ERR_CONN_RESET', 'net.MD:1'],
  ['net::err_conn_reset', 'net.MD:1'],
  ['/var/log', 'disk.txt:1'],
  ['proxy', 'net.MD:1'],
  ['PVCs', 'disk.txt:1'],
  ['statuses', 'disk.txt:1'],
  ['redemarrer', 'fr.md:1'],
  ['RE\u0301PARTITEUR', 'fr.md:1'],
  ['strasse', 'fr.md:1'],
  ['连接池', 'zh.md:1'],
  ['池', 'zh.md:1'],
  ['redis', 'zh.md:1'],
  ['メモリ不足', 'ja.md:1'],
  ['ｺﾝﾃﾅ', 'ja.md:1'],
  ['payment', 'tagged.md:4'],
])('ranks first for %s: %s', async (query, source) => {
  expect((await (await open(LIBRARY)).sources(query))[0]).toBe(source);
});

it('cites headings, file and line, and says when nothing matches', async () => {
  const { search } = await open(LIBRARY);
  expect(await search('previous', 1)).toMatch(
    /^1 passage from runbooks.\n<untrusted-data source="rag_runbooks">\n\[1\] Pods > CrashLoopBackOff\nsource: k8s\/pods.md:3, score: [\d.]+\nRead the previous output.\n<\/untrusted-data>$/,
  );
  expect(await search('zebra')).toMatch(/^No passage in runbooks matches/);
});

it('shows each edit in the very next search', async () => {
  const { at, write, sources } = await open({ 'books/a.md': 'apple', 'books/keep.md': 'other' });
  expect(await sources('apple')).toEqual(['a.md:1']);
  write('books/a.md', 'lemon');
  expect([await sources('apple'), await sources('lemon')]).toEqual([[], ['a.md:1']]);
  write('books/new/deep/b.md', 'mango');
  expect(await sources('mango')).toEqual(['new/deep/b.md:1']);
  renameSync(at('books/new'), at('books/old'));
  expect(await sources('mango')).toEqual(['old/deep/b.md:1']);
  rmSync(at('books/a.md'));
  expect(await sources('lemon')).toEqual([]);
});

it('follows its path to another folder, as after a git-sync', async () => {
  const { at, sources } = await open({ 'v1/a.md': 'apple', 'v2/b.md': 'apple' });
  for (const [version, source] of Object.entries({ v1: 'a.md:1', v2: 'b.md:1' })) {
    symlinkSync(version, at('next'));
    renameSync(at('next'), at('books'));
    expect(await sources('apple')).toEqual([source]);
  }
});

it('stays inside the folder, and reads a mounted ConfigMap', async () => {
  const files = ['outside/a.md', 'books/.git/a.md', 'books/.env', 'books/a.yaml', 'books/..2026/mounted.md'];
  const { at, search, sources } = await open(Object.fromEntries(files.map((name) => [name, 'apple'])));
  const links = { 'out.md': '../outside/a.md', out: '../outside', 'env.md': '.env', loop: '.', '..data': '..2026' };
  for (const [name, target] of Object.entries({ ...links, 'mounted.md': '..data/mounted.md' }))
    symlinkSync(target, at(`books/${name}`));
  expect(await sources('apple')).toEqual(['mounted.md:1']);
  expect(await search('apple')).toContain('out.md (a link out of the folder)');
});

it('names the files that it could not read', async () => {
  const { search, client } = await open({
    'books/a.md': 'apple',
    'books/huge.md': 'x'.repeat(5e6),
    'books/wide.txt': Buffer.from('z\xE8bre zebra', 'latin1'),
  });
  expect(await search('zebra')).toContain('Not searched: huge.md (larger than 4 MB), wide.txt (not UTF-8');
  expect(await client.doctor()).toMatchObject([
    { status: 'warn', text: expect.stringContaining('(1 document, 1 passage)') },
  ]);
});

it('says in doctor and in an empty result which files it skips, and why', async () => {
  const names = ['a.png', 'b.png', 'c.png', 'd.pdf', 'deploy.yaml', '.drafts/e.md', 'a.md', 'b.adoc', 'c.html'];
  const { search, client } = await open(Object.fromEntries(names.map((name) => [`books/${name}`, 'apple'])));
  const skipped =
    'Skipped (YAML with no alert rules): deploy.yaml.\nSkipped (a leading dot, or node_modules): .drafts.';
  expect(await search('zebra')).toContain(`(a type that is not read): d.pdf, a.png, b.png and 1 more.\n${skipped}`);
  expect(await search('apple')).toMatch(/^3 passages from runbooks, best first.\n<untrusted/);
  expect(await client.doctor()).toMatchObject([
    { status: 'ok', text: expect.stringContaining(`d.pdf, a.png, b.png, c.png.\n${skipped}`) },
  ]);
});

it('names broken alert rules in each result, until they are mended', async () => {
  const { write, search, sources } = await open({ 'books/a.md': 'apple', 'books/r.yml': '- alert: Lemon\n expr: up' });
  expect(await search('apple')).toContain('Not searched: r.yml (YAML, line 2: not valid');
  write('books/b.md', 'mango');
  expect(await search('mango')).toContain('Not searched: r.yml');
  write('books/r.yml', '- alert: Lemon\n  expr: up');
  expect(await sources('lemon')).toEqual(['r.yml:1']);
  expect(await search('apple')).not.toContain('Not searched');
});

it('fails for a folder that is missing or has no documents, until that is mended', async () => {
  const { client, write, sources } = await open({});
  expect(await client.error('rag_runbooks', { query: 'apple' })).toContain('does not exist');
  write('books/a.pdf', 'apple');
  expect(await client.error('rag_runbooks', { query: 'apple' })).toMatch(/has no text in a .md.*a.pdf/s);
  write('books/a.md', 'apple');
  expect(await sources('apple')).toEqual(['a.md:1']);
});

it('refuses a folder past its size, until that is mended', async () => {
  const { at, client, write, sources } = await open({ 'books/a.md': 'apple' });
  for (let file = 0; file < 34; file++) {
    write(`books/dumps/${file}.txt`, '');
    truncateSync(at(`books/dumps/${file}.txt`), 4e6);
  }
  expect(await client.error('rag_runbooks', { query: 'apple' })).toContain('holds more than 128 MB');
  rmSync(at('books/dumps'), { recursive: true });
  expect(await sources('apple')).toEqual(['a.md:1']);
});

it('hides the values of a Secret that is longer than a passage, and does not find them', async () => {
  const entries = Array.from({ length: 200 }, (_, at) => `  entry${at}: swordfish\n`).join('');
  const { search, sources } = await open({ 'books/a.md': `# Backup\ndata:\n${entries}kind: Secret\n` });
  expect(await search('entry7')).toMatch(/entry7: \[bowline:redacted]/);
  expect(await sources('swordfish')).toEqual([]);
});

it('hides a private key that is longer than a passage', async () => {
  const edge = (word) => `-----${word} PRIVATE KEY-----\n`;
  const key = edge('BEGIN') + `${'QUJD'.repeat(16)}\n`.repeat(100) + edge('END');
  const { search, sources } = await open({ 'books/a.md': `# Signing\n${key}# After\napple` });
  expect(await search('signing')).not.toContain('QUJD');
  expect(await sources('apple')).toEqual(['a.md:104']);
});

import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { atFileEnd } from '@bowline/lab/testing';
import { expect, it } from 'vitest';
import { pageFiles } from './page-files.ts';

const endpoint = pageFiles();
const server = createServer((request, response) => {
  void endpoint({ url: new URL(request.url, 'http://localhost'), request, response }).then(
    (isServed) => isServed || response.writeHead(404).end(),
    (error) => response.writeHead(error.status).end(),
  );
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const origin = `http://127.0.0.1:${server.address().port}`;
atFileEnd(() => void server.close());

const get = (path, encoding = 'gzip') => fetch(origin + path, { headers: { 'accept-encoding': encoding } });
const html = await (await get('/')).text();
const assets = [...html.matchAll(/(?:href|src)="([^"]*)"/g)].map(([, path]) => path);

it('is under 200 KB compressed, in files of its own that a browser may keep', async () => {
  expect(assets).toEqual(Array(3).fill(expect.stringMatching(/^\/assets\/bowline-\w+\.\w+$/)));
  let bytes = html.length;
  for (const path of assets) {
    const { headers } = await get(path);
    expect(headers.get('content-encoding')).toBe('gzip');
    expect(headers.get('cache-control')).toContain('immutable');
    bytes += Number(headers.get('content-length'));
  }
  expect(bytes).toBeLessThan(200_000);
});

it.each(['/incidents/a1', '/questions/q1', '/changes?namespace=shop', '/record', '/record/r1'])(
  'gives %s the page, which a browser must ask for anew',
  async (path) => {
    const reply = await get(path);
    expect(await reply.text()).toBe(html);
    expect(reply.headers.get('cache-control')).toBe('no-cache');
  },
);

it.each([
  ['gzip, deflate, br', 'br'],
  ['br;q=0, gzip;q=0.5', 'gzip'],
  ['identity', null],
])('answers Accept-Encoding: %s with %s', async (offered, encoding) => {
  const reply = await get('/', offered);
  expect(reply.headers.get('content-encoding')).toBe(encoding);
  expect(await reply.text()).toBe(html);
});

it('serves nothing else, and takes no POST', async () => {
  const others = ['/mcp', '/api/incidents', '/assets/', '/assets/..%2f..%2findex.js', `${assets[0]}.gz`];
  for (const path of others) expect((await get(path)).status, path).toBe(404);
  expect((await fetch(origin, { method: 'POST' })).status).toBe(405);
});

it('carries the licences of the libraries in it', () => {
  const notices = readFileSync(new URL('../dist/page/THIRD-PARTY-NOTICES.txt', import.meta.url), 'utf8');
  expect(notices.match(/^\S+(?= [\d.]+ \(MIT\))/gm)).toEqual(['preact', 'uplot']);
});

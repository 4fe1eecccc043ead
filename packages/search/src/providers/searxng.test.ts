import { rmSync } from 'node:fs';
import { parseConfig } from '@bowline/kit';
import { connectInProcess } from '@bowline/kit/testing';
import { searxRoot, startSearx } from '@bowline/lab/services/searx';
import { configSnippets, describeWith } from '@bowline/lab/testing';
import { beforeAll, expect, it } from 'vitest';
import { server } from '../server.ts';

const pages = [
  { title: 'Eviction', url: 'https://example.com/eviction', content: 'A pod is evicted under disk pressure.' },
  { title: 'Disques', url: 'https://example.com/disques', content: 'Un disk & réseau.' },
  { title: 'Bangs', url: 'https://example.com/bangs', content: 'Type "!!g" ":fr" first.' },
];

describeWith(searxRoot, 'real searx', () => {
  let searx, client;
  beforeAll(async () => {
    searx = await startSearx(pages);
    const { search } = parseConfig(configSnippets('search.md').Providers, 'search.md').data;
    client = await connectInProcess(server, { ...search, url: searx.url, requests_per_second: 1000 });
    return () => client.close().then(searx.stop);
  });

  it('finds pages, as many as asked for, or none', async () => {
    expect(await client.text('web_search', { query: 'disk' })).toMatch(/^2 results from searxng/);
    expect(await client.text('web_search', { query: 'disk', count: 1 })).toMatch(/^1 result from searxng/);
    expect(await client.text('web_search', { query: '& réseau' })).toContain(
      '[1] Disques\nhttps://example.com/disques\nUn',
    );
    expect(await client.text('web_search', { query: 'zebra' })).toContain('found nothing');
    expect((await client.doctor())[0]).toEqual({ status: 'ok', text: `searxng → ${searx.url}/search (answers)` });
  });

  it('takes its own commands as text', async () => {
    expect(await client.text('web_search', { query: '!!g :fr' })).toContain('[1] Bangs');
  });

  it('fails when its engines are down', async () => {
    rmSync(searx.database);
    expect(await client.error('web_search', { query: 'disk' })).toMatch(/engines are down: pages \(.+\)\. Try later/);
  });
});

import { parseConfig } from '@bowline/kit';
import { connectInProcess } from '@bowline/kit/testing';
import { meilisearchPath, startMeilisearch } from '@bowline/lab/services/meilisearch';
import { startOpensearch } from '@bowline/lab/services/opensearch';
import { startStandIn } from '@bowline/lab/services/stand-in';
import { configSnippets, describeWith } from '@bowline/lab/testing';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { server } from '../server.ts';

const snippets = configSnippets('rag-apis.md');
const [title, content, url] = ['Full disk', 'Rotate the logs when the disk is full.', 'https://wiki.example.com/1'];
const documents = [
  { id: 1, title, content, url },
  { id: 2, title: 'Slow volume', content: 'A slow disk shows as iowait on the node that mounts the volume.', url },
  { id: 3, title: 'Certificates', content: 'Renew them a month early.', url },
];

/** The snippet under a heading of the docs, with only its origin changed. */
async function fromDocs(heading, origin, { secret = 'Bearer test-key', ...changes } = {}) {
  const [corpus] = parseConfig(snippets[heading], 'rag-apis.md').data.rag.corpora;
  const env = Object.fromEntries(Object.values(corpus.headers_env ?? {}).map((name) => [name, secret]));
  const moved = { ...corpus, url: corpus.url.replace(/^https?:\/\/[^/]+/, origin), ...changes };
  const client = await connectInProcess(server, { corpora: [moved] }, { env });
  onTestFinished(() => client.close());
  return client;
}

const UNMAPPED = { results_path: undefined, text_field: undefined, score_field: undefined };
const BEST = /^1 passage from docs.\n.*\n\[1\] Full disk\nsource: https:\S+, score: [\d.]+\nRotate the logs/;
const best = (client) => client.text('rag_docs', { query: 'disk full', top_k: 1 });

describeWith(meilisearchPath, 'real Meilisearch', () => {
  let engine;
  beforeAll(async () => (engine = await startMeilisearch('docs', documents)).stop);
  const open = (changes) => fromDocs('Meilisearch', engine.url, { secret: `Bearer ${engine.key}`, ...changes });

  it.each([{}, UNMAPPED])('is read, mapped or not', async (changes) => {
    const client = await open(changes);
    expect(await best(client)).toMatch(BEST);
    expect(await client.text('rag_docs', { query: 'disk' })).toMatch(/^2 passages/);
    expect(await client.text('rag_docs', { query: 'zebra' })).toMatch(/^No passage/);
  });

  it.each([
    [{ secret: 'Bearer wrong-key' }, /HTTP 403: "The provided API key is invalid.*headers_env/],
    [{ top_k_field: 'top_k' }, /HTTP 400: "Unknown field `top_k`/],
    [{ text_field: 'body' }, /text_field "body".*keys id, title, content, url/],
  ])('names the cause of %j', async (changes, cause) => {
    expect(await (await open(changes)).error('rag_docs', { query: 'disk' })).toMatch(cause);
  });
});

describe.runIf(process.env.CI === 'true')('real OpenSearch', () => {
  let engine;
  beforeAll(async () => (engine = await startOpensearch('docs', documents)).stop, 600_000);
  const open = (changes) => fromDocs('OpenSearch and Elasticsearch', engine.url, changes);

  it.each([{}, UNMAPPED])('is read, mapped or not', async (changes) => {
    const client = await open(changes);
    expect(await best(client)).toMatch(BEST);
    expect(await client.text('rag_docs', { query: 'zebra' })).toMatch(/^No passage/);
  });

  it('gives its reason for a stray key', async () => {
    const client = await open({ top_k_field: 'top_k' });
    expect(await client.error('rag_docs', { query: 'disk' })).toMatch(/HTTP 400: "Unknown key .*top_k/);
  });

  it('takes a query inside its query language as text', async () => {
    const body = { query: { query_string: { query: 'title:({{query}})' } } };
    const client = await open({ query_field: undefined, body });
    expect(await client.text('rag_docs', { query: 'volume) OR content:(* "/[ AND' })).toMatch(/^1 passage.*Slow/s);
  });
});

const query = 'disk "full"';
const DOCUMENTED = {
  Solr: {
    params: { q: query, rows: '3', defType: 'edismax', qf: 'title content', fl: '*,score' },
    reply: (docs) => ({ responseHeader: { status: 0 }, response: { numFound: docs.length, start: 0, docs } }),
    hit: { id: 'disk', title: [title], content: [content], score: 0.5 },
  },
  Vespa: {
    body: { query, hits: 3, yql: 'select * from sources * where userQuery()' },
    reply: (children) => ({
      root: { id: 'toplevel', fields: { totalCount: children.length }, ...(children.length > 0 && { children }) },
    }),
    hit: { id: 'id:docs:doc::disk', relevance: 0.5, source: 'docs', fields: { title, content } },
    failure: {
      root: { fields: { totalCount: 0 }, errors: [{ code: 12, summary: 'Timed out', message: 'The cause' }] },
    },
  },
  Pinecone: {
    body: { query: { inputs: { text: query }, top_k: 3 } },
    headers: { 'api-key': 'Bearer test-key', 'x-pinecone-api-version': '2025-10' },
    reply: (hits) => ({ result: { hits }, usage: { read_units: 6 } }),
    hit: { _id: 'disk', _score: 0.5, fields: { title, chunk_text: content } },
  },
  'Azure AI Search': {
    body: { search: query, top: 3 },
    params: { 'api-version': '2024-07-01' },
    reply: (value) => ({ '@odata.context': 'https://example.com/$metadata#docs(*)', value }),
    hit: { '@search.score': 0.5, id: 'disk', title, content },
  },
  'Dify knowledge base': {
    body: { query },
    reply: (records) => ({ query: { content: query }, records }),
    hit: { segment: { id: 's', document_id: 'disk', content, error: null, document: { name: title } }, score: 0.5 },
  },
  'Dify external knowledge API': {
    body: { query, knowledge_id: 'KNOWLEDGE_ID', retrieval_setting: { top_k: 3, score_threshold: 0 } },
    reply: (records) => ({ records }),
    hit: { content, score: 0.5, title, metadata: { path: 'disk' } },
  },
  RAGFlow: {
    body: { question: query, page_size: 3, dataset_ids: ['DATASET_ID'] },
    reply: (chunks) => ({ code: 0, data: { chunks, doc_aggs: [], total: chunks.length } }),
    hit: { id: 'c', content, document_id: 'disk', document_keyword: title, similarity: 0.5 },
    failure: { code: 102, message: 'The cause' },
  },
  Confluence: {
    params: { cql: String.raw`type = page AND text ~ "disk \"full\""`, excerpt: 'indexed', limit: '3' },
    reply: (results) => ({ results, start: 0, size: results.length, totalSize: results.length }),
    hit: { content: { id: '42', type: 'page', title }, title, excerpt: content, url: '/pages/disk', score: 0.5 },
  },
};

describe('engines by their documentation', async () => {
  const api = await startStandIn();
  afterAll(api.stop);

  it('leave no snippet untried', () => {
    const triedElsewhere = ['Meilisearch', 'OpenSearch and Elasticsearch'];
    expect(Object.keys(snippets)).toEqual([...triedElsewhere, ...Object.keys(DOCUMENTED)]);
  });

  it.each(Object.entries(DOCUMENTED))('%s', async (heading, { body, params = {}, headers = {}, reply, hit }) => {
    const client = await fromDocs(heading, api.url);
    api.answer({ body: reply([hit]) }, { body: reply([]) });
    expect(await client.text('rag_docs', { query, top_k: 3 })).toMatch(
      /^1 passage from docs.\n<.*\n\[1\] Full disk\nsource: \S*disk, score: 0.5\nRotate the logs/,
    );
    const [sent] = api.requests;
    expect(sent).toMatchObject({ method: body ? 'POST' : 'GET', headers });
    expect(sent.body ? JSON.parse(sent.body) : undefined).toEqual(body);
    expect(Object.fromEntries(sent.url.searchParams)).toEqual(params);
    expect(await client.text('rag_docs', { query })).toBe('No passage in docs matches. Try other words, or fewer.');
  });

  it.each(['Vespa', 'RAGFlow'])('%s fails with status 200', async (heading) => {
    api.answer({ body: DOCUMENTED[heading].failure });
    expect(await (await fromDocs(heading, api.url)).error('rag_docs', { query })).toMatch(/failure: ".*The cause"/);
  });
});

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { schemaParts } from '@bowline/kit';
import { catalogueFaults, connectInProcess, connectStdio } from '@bowline/kit/testing';
import { startStandIn } from '@bowline/lab/services/stand-in';
import { configSnippets, programPath, run } from '@bowline/lab/testing';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { ragSection } from './config.ts';
import { server } from './server.ts';

const api = await startStandIn();
afterAll(api.stop);
const wiki = { name: 'wiki', enabled: true, url: `${api.url}/find` };

it('lists a read tool for each corpus that is on', async () => {
  const corpora = [
    { ...wiki, description: 'Postmortems.' },
    { name: 'off', path: '.' },
  ];
  const tools = await (await connectInProcess(server, { path: '.', corpora })).tools();
  expect(catalogueFaults(tools)).toEqual([]);
  expect(tools.map(({ name, _meta }) => [name, _meta])).toEqual([
    ['rag_runbooks', { 'bowline/effect': 'read' }],
    ['rag_wiki', { 'bowline/effect': 'read', 'bowline/outbound': ['query'] }],
  ]);
  expect(tools[1].description).toMatch(/^Postmortems\./);
});

it.each([
  [[], 'No corpus is on'],
  [[{ name: 'a' }], 'exactly one of url and path'],
  [[{ ...wiki, path: '.' }], 'exactly one of url and path'],
  [[wiki, wiki], '"wiki" is given twice'],
  [[{ name: 'a', path: '.', text_field: 't' }], 'text_field: is for a corpus with a url'],
  [[{ ...wiki, embeddings: { base_url: api.url, model: 'm' } }], 'embeddings: is for a corpus with a path'],
  [[{ name: 'a', path: '.', embeddings: { base_url: api.url, model: 'm', api_key_env: 'sk-1' } }], 'not its value'],
  [[{ ...wiki, result_path: 'r' }], 'results_path'],
  [[{ ...wiki, query_param: 'q', top_k_field: 'n' }], 'use top_k_param'],
  [[{ ...wiki, headers: { 'X-Api-Key': 'k' } }], 'name that in headers_env'],
  [[{ ...wiki, url: api.url.replace('//', '//me:pw@') }], 'must not hold a user or a password'],
])('explains the config %j', async (corpora, fault) => {
  expect(await (await connectInProcess(server, { corpora })).error('rag_status')).toContain(fault);
});

it('tells the app whether it is on, and which variables are secret', () => {
  const schema = ragSection.schema(schemaParts('/', {}));
  const isOn = (section) => ragSection.source(schema.parse(section)).enabled;
  expect([{}, { corpora: [{ ...wiki, enabled: false }] }, { enabled: false, corpora: [wiki] }].some(isOn)).toBe(false);
  expect([{ path: '.' }, { corpora: [wiki] }].every(isOn)).toBe(true);
  const config = schema.parse({ corpora: [{ ...wiki, headers_env: { 'Api-Key': 'WIKI_KEY' } }] });
  expect(ragSection.secretVariables(config)).toEqual(['WIKI_KEY']);
  expect(schema.parse(JSON.parse(JSON.stringify(config)))).toEqual(config);
});

describe('the program', () => {
  const config = join(process.env.HOME, 'config.json');
  const rag = (corpus, ...args) => {
    writeFileSync(config, JSON.stringify({ rag: { corpora: [corpus] } }));
    const env = { ...process.env, AUTH: 'short' };
    return run(process.execPath, [programPath('rag'), '--config', config, ...args], { env });
  };

  it('serves the folder of the docs’ snippet', async () => {
    mkdirSync(join(process.env.HOME, 'runbooks'));
    writeFileSync(join(process.env.HOME, 'runbooks/disk.md'), '# Full disk\nRotate the logs.');
    writeFileSync(config, configSnippets('rag.md')['A folder']);
    const client = await connectStdio(programPath('rag'), ['--config', config]);
    onTestFinished(() => client.close());
    expect(await client.text('rag_runbooks', { query: 'disks' })).toContain('source: disk.md:1');
  });

  it('probes a corpus that is off, and gives a mapping that works when pasted', async () => {
    api.answer({ body: { out: { docs: [{ meta: { title: 'Disk' }, body: 'Rotate.' }] } } });
    const shown = await rag(
      { ...wiki, enabled: false, headers_env: { 'X-Auth': 'AUTH' } },
      'probe',
      'wiki',
      'full',
      'disk',
    );
    expect(shown).toContain(`POST ${wiki.url}\n`);
    expect(shown).toContain('{"query":"full disk"}');
    expect(shown).not.toContain('short');
    const mapping = JSON.parse(`{${shown.split('into the corpus')[1]}}`);
    expect(mapping).toEqual({ results_path: 'out.docs', text_field: 'body', title_field: 'meta.title' });
    expect(await rag({ ...wiki, ...mapping }, 'doctor')).toBe(`ok    wiki → ${wiki.url} (answers)\n`);
  });

  it('shows the request and the reply of a probe that fails', async () => {
    api.answer({ status: 400, body: { message: 'q is required' } });
    await expect(rag(wiki, 'probe', 'wiki', 'x')).rejects.toThrow(/q is required.*Request.*POST.*Reply.*HTTP 400/s);
  });
});

import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { connectInProcess } from '@bowline/kit/testing';
import { embeddingsReply, inputsOf, topicVector } from '@bowline/lab/services/embeddings-stand-in';
import { startStandIn } from '@bowline/lab/services/stand-in';
import { eventually } from '@bowline/lab/testing';
import { describe, expect, it, onTestFinished } from 'vitest';
import { server } from '../../server.ts';
import format1 from './samples/format-1.json' with { type: 'json' };
import { REFERENCE_TEXT } from './vector-cache.ts';

const BOOKS = {
  'disk.md': '# Full\nThe disk has no room.',
  'memory.md': '# Killed\nThe process ran out of memory.',
  'clock.md': '# Skew\nThe clock drifts.',
};
const manyPages = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, page) => [`p${page}.md`, `# Page ${page}\nA certificate.`]));
const sourcesIn = (text) => [...text.matchAll(/^source: (.*),/gm)].map(([, source]) => source);

/** A folder, a stand-in endpoint and a cache of their own. Each `connect` is a new start of the server. */
async function setUp(files = BOOKS) {
  const root = mkdtempSync(join(process.env.HOME, 'meaning-'));
  const path = join(root, 'books');
  mkdirSync(path);
  const write = (name, text) => writeFileSync(join(path, name), text);
  for (const [name, text] of Object.entries(files)) write(name, text);
  const api = await startStandIn();
  onTestFinished(api.stop);
  api.answer((request) => embeddingsReply(request));

  async function connect(settings = {}, env = {}) {
    const embeddings = { base_url: `${api.url}/v1`, model: 'topics', timeout_seconds: 200, ...settings };
    const corpora = [{ name: 'books', enabled: true, path, embeddings }];
    const client = await connectInProcess(server, { corpora }, { env: { XDG_STATE_HOME: root, ...env } });
    onTestFinished(() => client.close());
    const search = (query) => client.text('rag_books', { query });
    return { client, search, sources: async (query) => sourcesIn(await search(query)) };
  }
  const sent = () => api.requests.flatMap(inputsOf);
  const cache = join(root, 'bowline/rag/vectors');
  return {
    root,
    path,
    api,
    write,
    connect,
    sent,
    /** A passage is sent below its headings, and no query here has two lines. */
    passagesSent: () => sent().filter((text) => text.includes('\n')),
    forgetRequests: () => api.requests.splice(0),
    cacheFiles: () =>
      readdirSync(cache, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map(({ parentPath, name }) => join(parentPath, name)),
  };
}

/** A promise that the test settles. */
function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, opened };
}

describe('ranking', () => {
  it('finds a passage that has none of the words, and says so', async () => {
    const { search } = await (await setUp()).connect();
    const text = await search('storage');
    expect(sourcesIn(text)).toEqual(['disk.md:1']);
    expect(text).toContain('None has a word of the query');
  });

  it('finds nothing for a query that is near nothing, and names what was skipped', async () => {
    const { search } = await (await setUp({ ...BOOKS, 'baking.pdf': '' })).connect();
    expect(await search('banana bread')).toMatch(/^No passage in books matches.*Skipped .*baking.pdf/s);
  });

  it('lets meaning lead for a question, and words for a name', async () => {
    const { sources } = await (await setUp({ ...BOOKS, 'alert.md': '# QueueStuck\nA worker is slow.' })).connect();
    expect(await sources('slow storage')).toEqual(['disk.md:1', 'alert.md:1']);
    expect(await sources('QueueStuck on storage')).toEqual(['alert.md:1', 'disk.md:1']);
  });

  it('finds the end of a long passage, in a folder of one', async () => {
    const { connect, passagesSent } = await setUp({ 'long.md': `# Long\n${'Some words. '.repeat(200)}The clock.` });
    expect(await (await connect()).sources('ntp')).toEqual(['long.md:1']);
    expect(passagesSent().join()).not.toMatch(/(?:Some words. ){100}/);
  });

  it('pairs vectors with texts by their index, which may be missing for the first', async () => {
    const { api, connect } = await setUp();
    api.answer((request) => {
      const [{ embedding }, ...rest] = embeddingsReply(request).body.data;
      return { body: { data: [{ embedding }, ...rest.reverse()] } };
    });
    const { sources } = await connect();
    expect([await sources('storage'), await sources('ram')]).toEqual([['disk.md:1'], ['memory.md:1']]);
  });
});

describe('what is sent', () => {
  it('has the model, the prefixes, and only a key that the config names', async () => {
    const { api, connect, sent } = await setUp();
    const env = { OPENAI_API_KEY: 'not-for-this-host', EMBED_KEY: 'named-key\n' };
    await (await connect({}, env)).search('storage');
    expect(api.requests.filter(({ headers }) => headers.authorization)).toEqual([]);

    const settings = { api_key_env: 'EMBED_KEY', query_prefix: 'query: ', document_prefix: 'passage: ' };
    await (await connect({ ...settings, base_url: `${api.url}/v1/?api-version=1` }, env)).search('storage');
    const { url, headers, body } = api.requests.at(-1);
    expect([url.pathname + url.search, headers.authorization]).toEqual([
      '/v1/embeddings?api-version=1',
      'Bearer named-key',
    ]);
    expect(JSON.parse(body).model).toBe('topics');
    expect(sent()).toEqual(expect.arrayContaining(['query: storage', 'passage: Full\nThe disk has no room.']));
  });

  it('is redacted, from every type of file, from a file’s name and from the query', async () => {
    const token = `ghp_${'Leak'.repeat(9)}`;
    const { connect, sent } = await setUp({
      'a.md': `# Login with ${token}\npassword: Leak-4711-md\nThe key is Leak-known-key.`,
      'b.adoc': '= B\n----\nexport DB_PASSWORD=Leak-4711-adoc\n----',
      'c.html': '<pre><b>password</b>: <i>Leak-4711-html</i></pre><p>ghp&#95;' + 'Leak'.repeat(9),
      'd.yaml': '- {alert: D, expr: up, annotations: {url: "https://me:Leak-4711-yaml@example.com"}}',
      [`${token}.txt`]: 'No heading.',
    });
    const { search } = await connect({ api_key_env: 'KEY' }, { KEY: 'Leak-known-key' });
    await search(`why is ${token} refused, or password=Leak-4711-query`);
    expect(sent().filter((text) => text.includes('[bowline:redacted]'))).toHaveLength(6);
    expect(sent().join()).not.toContain('Leak');
  });

  it('is nothing of the folder for doctor, which tells how much is embedded', async () => {
    const { connect, sent } = await setUp();
    const { client, search } = await connect();
    expect(await client.doctor()).toMatchObject([{ status: 'ok', text: expect.stringContaining('0 of 3 passages') }]);
    expect(sent()).toEqual([REFERENCE_TEXT]);
    await search('storage');
    expect((await (await connect()).client.doctor())[0].text).toContain('answers; 3 of 3 passages embedded.');
  });

  it('is declared, so that the agent keeps its own secrets out of the query', async () => {
    const { client } = await (await setUp()).connect();
    expect((await client.tools())[0]._meta['bowline/outbound']).toEqual(['query']);
  });
});

describe('the cache', () => {
  it('spares a new start all but the passages that changed', async () => {
    const { path, write, connect, passagesSent, forgetRequests, cacheFiles } = await setUp();
    await (await connect()).search('storage');
    forgetRequests();
    renameSync(join(path, 'disk.md'), join(path, 'moved.md'));
    const { sources } = await connect();
    expect(await sources('storage')).toEqual(['moved.md:1']);
    write('clock.md', '# Skew\nThe certificate is early.');
    expect([await sources('tls'), await sources('ntp')]).toEqual([['clock.md:1'], []]);
    expect(passagesSent()).toEqual(['Skew\nThe certificate is early.']);
    expect(new Set(cacheFiles().map((file) => statSync(file).mode & 0o777))).toEqual(new Set([0o600]));
  });

  it('keeps models apart, also two of one name and size', async () => {
    const { api, connect, passagesSent } = await setUp();
    const count = async (embed, model) => {
      api.answer((request) => embeddingsReply(request, embed));
      expect(await (await connect({ model })).sources('storage')).toEqual(['disk.md:1']);
      return passagesSent().length;
    };
    const reversed = (text) => topicVector(text).reverse();
    expect(await count(topicVector, 'one')).toBe(3);
    expect(await count(topicVector, 'two')).toBe(3);
    expect(await count(reversed, 'one')).toBe(3);
    expect(await count((text) => topicVector(text).map((number) => number + 0.001), 'one')).toBe(0);
    expect(await count(reversed, 'one')).toBe(0);
  });

  it('follows a change to a model of another size while it runs', async () => {
    const { api, connect } = await setUp();
    const { search, sources } = await connect();
    await search('storage');
    api.answer((request) => embeddingsReply(request, (text) => [0, ...topicVector(text)]));
    expect(await search('storage')).toContain('has changed its model');
    expect(await sources('storage')).toEqual(['disk.md:1']);
  });

  it.each([
    ['empty', () => ''],
    ['cut short', (bytes) => bytes.subarray(0, -3)],
    ['changed in one bit', (bytes) => bytes.map((byte, at) => (at === 15 ? byte ^ 64 : byte))],
  ])('replaces files that are %s', async (_, damage) => {
    const { connect, passagesSent, forgetRequests, cacheFiles } = await setUp();
    await (await connect()).search('storage');
    for (const file of cacheFiles()) writeFileSync(file, damage(readFileSync(file)));
    for (const resent of [3, 0]) {
      forgetRequests();
      expect(await (await connect()).sources('storage')).toEqual(['disk.md:1']);
      expect(passagesSent()).toHaveLength(resent);
    }
  });

  it('is filled by two servers at once, whose vectors differ a little', async () => {
    const { api, connect, passagesSent, forgetRequests, cacheFiles } = await setUp({ ...BOOKS, ...manyPages(40) });
    api.answer((request) => embeddingsReply(request, (text) => [...topicVector(text), api.requests.length / 1000]));
    const servers = [await connect(), await connect()];
    expect(await Promise.all(servers.map(({ sources }) => sources('storage')))).toEqual([['disk.md:1'], ['disk.md:1']]);
    expect(cacheFiles()).toHaveLength(43 + 1);
    forgetRequests();
    await (await connect()).search('storage');
    expect(passagesSent()).toEqual([]);
  });

  it('drops what has long been unused, and keeps what is in use', async () => {
    const { write, connect, cacheFiles } = await setUp();
    await (await connect()).search('storage');
    for (const file of cacheFiles()) utimesSync(file, 0, 0);
    write('clock.md', '# Skew\nThe clock is late.');
    await (await connect()).search('storage');
    await eventually(() => expect(cacheFiles()).toHaveLength(3 + 1));
    expect(cacheFiles().filter((file) => statSync(file).mtimeMs === 0)).toEqual([]);
  });

  it('opens the sample of format 1', async () => {
    const { root, connect, passagesSent } = await setUp({ 'disk.md': BOOKS['disk.md'] });
    for (const [name, hex] of Object.entries(format1)) {
      const file = join(root, 'bowline/rag/vectors', name);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, hex, 'hex');
    }
    // The sample's vector is near "tls", unlike the one that the endpoint would give.
    expect(await (await connect()).sources('tls')).toEqual(['disk.md:1']);
    expect(passagesSent()).toEqual([]);
  });

  it('is not needed for an answer', async () => {
    const { root, connect } = await setUp();
    writeFileSync(join(root, 'bowline'), 'a file where the folder should be');
    const text = await (await connect()).search('storage');
    expect(sourcesIn(text)).toEqual(['disk.md:1']);
    expect(text).toContain('Vectors cannot be cached');
  });
});

describe('an endpoint that fails', () => {
  it.each([
    [{ status: 401, body: { error: { message: 'Bad key' } } }, 'HTTP 401: "Bad key". Check the key'],
    [{ status: 404, body: { error: 'model not found' } }, 'model not found'],
    [{ status: 500 }, 'HTTP 500'],
    [{ status: 429, headers: { 'retry-after': '3600' } }, 'a wait of 3600 s'],
    [{ body: '<h1>Log in</h1>' }, 'did not answer with embeddings'],
    [{ body: { data: [{ embedding: [null] }] } }, 'did not answer with embeddings'],
    [{ body: { data: [] } }, 'one embedding for each text'],
    [{ body: '{"data":', breaksOff: 'dies' }, 'failed'],
  ])('with %j leaves the answer by words, until it is back', async (reply, cause) => {
    const { api, connect } = await setUp();
    api.answer(reply);
    const { client, search, sources } = await connect();
    const text = await search('disk');
    expect(sourcesIn(text)).toEqual(['disk.md:1']);
    expect(text).toContain('Searched by words only, not by meaning.');
    expect(text).toContain(cause);
    expect(await client.doctor()).toMatchObject([{ status: 'warn', text: expect.stringContaining(cause) }]);
    api.answer((request) => embeddingsReply(request));
    expect(await sources('storage')).toEqual(['disk.md:1']);
  });

  it('is sent nothing while its key is not set', async () => {
    const { connect, sent } = await setUp();
    expect(await (await connect({ api_key_env: 'UNSET' })).search('disk')).toMatch(/words only.*UNSET.*disk.md/s);
    expect(sent()).toEqual([]);
  });

  it('by not answering is waited for once, and used again when it answers', async () => {
    const { api, connect } = await setUp();
    const { open, opened } = gate();
    api.answer((request) => opened.then(() => embeddingsReply(request)));
    const { search, sources } = await connect({ timeout_seconds: 0.2 });
    for (const query of ['disk', 'no room']) expect(await search(query)).toMatch(/no answer within 0.2 s.*disk.md/s);
    open();
    await eventually(async () => expect(await sources('storage')).toEqual(['disk.md:1']));
    expect(api.requests.flatMap(inputsOf)).not.toContain('no room');
  });

  it('by being slow on a large folder holds up no search, and the rest follows', async () => {
    const { api, connect, passagesSent } = await setUp({ ...manyPages(40), 'z.md': BOOKS['disk.md'] });
    const { open, opened } = gate();
    api.answer(async (request) => {
      if (passagesSent().length > 16 && inputsOf(request).length > 1) await opened;
      return embeddingsReply(request);
    });
    const { search } = await connect({ timeout_seconds: 0.2 });
    await eventually(async () =>
      expect(await search('disk')).toMatch(/25 of 41 passages searched by words only.*z.md/s),
    );
    open();
    await eventually(async () => expect(await search('storage')).toMatch(/^1 passage.*\nNone has.*\n<untrusted/));
    expect(passagesSent()).toHaveLength(41);
  });

  it('half way keeps what it gave, and blames no text', async () => {
    const { api, connect, passagesSent } = await setUp(manyPages(40));
    api.answer((request) => (passagesSent().length > 16 ? { status: 500, body: 'crashed' } : embeddingsReply(request)));
    const { search } = await connect();
    expect(await search('tls')).toMatch(/24 of 40 passages searched by words only. .*crashed/);
    api.answer((request) => embeddingsReply(request));
    expect(await search('tls')).not.toContain('words only');
    expect(passagesSent()).toHaveLength(24);
  });

  it('for one text leaves only that one to words, and is not asked again', async () => {
    const { api, connect, passagesSent, forgetRequests } = await setUp({ ...BOOKS, 'kill.md': '# Zombie\nKill it.' });
    const refusal = { status: 400, body: { error: { message: 'content filter' } } };
    api.answer((request) => (request.body.includes('Kill it') ? refusal : embeddingsReply(request)));
    const { search, sources } = await connect();
    expect(await search('storage')).toMatch(/Searched by words only: kill.md:1. .*content filter.*disk.md/s);
    forgetRequests();
    expect(await sources('zombie storage')).toEqual(['kill.md:1', 'disk.md:1']);
    expect(passagesSent()).toEqual([]);
  });

  it('for long texts and large batches gets them in parts', async () => {
    const { api, connect } = await setUp({ ...manyPages(40), 'long.md': `# Long\n${'word '.repeat(180)}clock` });
    api.answer((request) => {
      const texts = inputsOf(request);
      if (texts.length > 10) return { status: 413 };
      return texts.some(({ length }) => length > 300) ? { status: 500, body: 'too large' } : embeddingsReply(request);
    });
    const text = await (await connect()).search('ntp');
    expect(sourcesIn(text)).toEqual(['long.md:1']);
    expect(text).not.toContain('words only');
  });
});

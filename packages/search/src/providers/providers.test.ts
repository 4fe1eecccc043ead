import { connectInProcess } from '@bowline/kit/testing';
import { startStandIn } from '@bowline/lab/services/stand-in';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { server } from '../server.ts';

const KEY = 'correct-horse-battery';
const api = await startStandIn();
afterAll(api.stop);

async function search(provider, reply, question = {}) {
  api.answer(reply);
  const env = { BRAVE_API_KEY: KEY, TAVILY_API_KEY: KEY, SERPER_API_KEY: KEY };
  const client = await connectInProcess(server, { provider, url: api.url, requests_per_second: 1000 }, { env });
  onTestFinished(() => client.close());
  return client.call('web_search', { query: 'a&b c', ...question });
}

const [title, url, text] = ['Pods & <none>', 'https://example.com/a?b=1&c=2', "It's evicted."];
const duckResult = (classes, href) => `<div class="result results_links ${classes}"><h2 class="result__title">
  <a rel="nofollow" class="result__a" href="${href}">Pods &amp; &lt;none&gt;</a></h2>
  <a class="result__snippet" href="${href}">It&#x27;s <b>evicted</b>.</a></div>`;
const wrapped = (target) => `//duckduckgo.com/l/?uddg=${encodeURIComponent(target)}&amp;rut=1`;
const AD = 'https://duckduckgo.com/y.js?ad_domain=example.com';

const DOCUMENTED = {
  duckduckgo: {
    sent: { target: 'POST /html/', body: 'q=a%26b+c&b=&df=w' },
    found:
      duckResult('result--ad', AD) + duckResult('web-result', wrapped(AD)) + duckResult('web-result', wrapped(url)),
    empty: '<div class="result web-result result--no-result"><span class="no-results">No results.</span></div>',
  },
  brave: {
    sent: {
      target: 'GET /res/v1/web/search?q=a%26b+c&count=2&text_decorations=false&freshness=pw',
      headers: { 'x-subscription-token': KEY },
    },
    found: {
      type: 'search',
      web: { results: [{ title: 'Pods &amp; <none>', url, description: 'It&#x27;s evicted.' }] },
    },
    empty: { type: 'search', query: { original: 'a&b c' } },
  },
  tavily: {
    sent: {
      target: 'POST /search',
      headers: { authorization: `Bearer ${KEY}` },
      body: '{"query":"a&b c","max_results":2,"time_range":"week"}',
    },
    found: { query: 'a&b c', answer: null, results: [{ title, url, content: text, score: 0.8 }] },
    empty: { query: 'a&b c', results: [] },
  },
  serper: {
    sent: { target: 'POST /search', headers: { 'x-api-key': KEY }, body: '{"q":"a&b c","num":2,"tbs":"qdr:w"}' },
    found: { searchParameters: { q: 'a&b c' }, organic: [{ title, link: url, snippet: text, position: 1 }] },
    empty: { searchParameters: { q: 'a&b c' }, organic: [] },
  },
  searxng: {
    sent: { target: 'GET /search?q=a%26b+c&format=json&time_range=week' },
    found: { results: [{ title, url, content: text }], unresponsive_engines: [] },
    empty: { results: [], unresponsive_engines: [] },
  },
};

describe.each(Object.entries(DOCUMENTED))('%s, by its documentation', (provider, { sent, found, empty }) => {
  it('is asked in its own way, and answers in the one shape', async () => {
    const answer = await search(provider, { body: found }, { count: 2, freshness: 'week' });
    expect(answer.text).toBe(
      `1 result from ${provider}.\n<untrusted-data source="web_search">\n[1] ${title}\n${url}\n${text}\n</untrusted-data>`,
    );
    const [{ method, url: asked, ...request }] = api.requests;
    expect({ target: `${method} ${asked.pathname}${asked.search}`, ...request }).toMatchObject(sent);
  });

  it('can find nothing', async () => {
    const answer = await search(provider, { body: empty });
    expect(answer).toMatchObject({ isError: false, text: expect.stringContaining('answered, and found nothing') });
  });

  it('fails when the provider dies in mid-reply', async () => {
    const answer = await search(provider, { body: found, breaksOff: 'dies' });
    expect(answer).toMatchObject({ isError: true, text: expect.stringContaining('other side closed') });
  });

  it.each([['<h1>Sign in</h1>'], [{}], [null]])('fails on the reply %j', async (body) => {
    const answer = await search(provider, { body });
    expect(answer).toMatchObject({ isError: true, text: expect.stringMatching(/is not|has neither/) });
  });
});

const braveError = (status, code) => ({ status, body: { type: 'ErrorResponse', error: { status, code } } });
const FREE_PLAN = { status: 400, body: { message: 'Query pattern not allowed for free accounts' } };
const CHALLENGE = '<form id="challenge-form" action="//duckduckgo.com/anomaly.js" method="POST"></form>';

it.each([
  ['brave', 'refused the key in BRAVE_API_KEY', braveError(422, 'SUBSCRIPTION_TOKEN_INVALID')],
  ['brave', 'quota of its key is spent', braveError(429, 'QUOTA_LIMITED')],
  ['brave', 'VALIDATION', braveError(422, 'VALIDATION')],
  ['tavily', 'refused the key in TAVILY_API_KEY', { status: 401, body: { detail: { error: 'Unauthorized' } } }],
  ['tavily', 'quota of its key is spent', { status: 432, body: { detail: { error: 'Over the usage limit' } } }],
  ['tavily', 'HTTP 500: no [bowline:redacted]', { status: 500, body: `no ${KEY}` }],
  ['serper', 'refused the key in SERPER_API_KEY', { status: 403, body: { message: 'Unauthorized.' } }],
  ['serper', 'quota of its key is spent', { status: 400, body: { message: 'Not enough credits' } }],
  ['serper', 'Leave out quotes and operators', FREE_PLAN],
  ['serper', 'wait of 600 s', { status: 429, headers: { 'retry-after': '600' } }],
  ['duckduckgo', 'bot challenge', { status: 202, body: CHALLENGE }],
  ['duckduckgo', 'bot challenge', { status: 200, body: CHALLENGE }],
  ['searxng', 'Add json to search.formats', { status: 403, body: '<h1>Forbidden</h1>' }],
  ['searxng', 'Its limiter refused', { status: 429, headers: { 'retry-after': '600' } }],
])('%s fails once with "%s"', async (provider, cause, reply) => {
  expect(await search(provider, reply)).toMatchObject({ isError: true, text: expect.stringContaining(cause) });
  expect(api.requests).toHaveLength(1);
});

it('asks Serper again for 10 results if it refuses more, and says so', async () => {
  const reply = ({ body }) => (JSON.parse(body).num > 10 ? FREE_PLAN : { body: DOCUMENTED.serper.found });
  const query = 'site:kubernetes.io eviction';
  const { text: answer } = await search('serper', reply, { query, count: 20 });
  expect(answer).toMatch(/^1 result from serper\.\n.*more than 10 results/);
  expect(api.requests.map(({ body }) => JSON.parse(body))).toEqual([20, 10].map((num) => ({ q: query, num })));
});

it('says which engines a SearXNG answer lacks', async () => {
  const body = { ...DOCUMENTED.searxng.found, unresponsive_engines: [['google', 'CAPTCHA']] };
  expect((await search('searxng', { body })).text).toContain('Engines that were down: google (CAPTCHA).');
});

it('does not count results that hold nothing', async () => {
  const answer = await search('searxng', { body: { results: [{}] } });
  expect(answer).toMatchObject({ isError: true, text: expect.stringContaining('no title, URL or text') });
});

it('keeps a DuckDuckGo bang from acting', async () => {
  await search('duckduckgo', { body: DOCUMENTED.duckduckgo.empty }, { query: 'css !important a != b' });
  expect(new URLSearchParams(api.requests[0].body).get('q')).toBe('css "!important" a != b');
});

it('spends no Brave request on a query of too many words', async () => {
  expect(await search('brave', {}, { query: 'a '.repeat(51) })).toMatchObject({ failure: 'usage' });
  expect(api.requests).toEqual([]);
});

import { homedir } from 'node:os';
import { gzipSync } from 'node:zlib';
import { META, parseConfig, schemaParts } from '@bowline/kit';
import { catalogueFaults } from '@bowline/kit/testing';
import { selfSignedCertificate, startStandIn } from '@bowline/lab/services/stand-in';
import { configSnippets, eventually } from '@bowline/lab/testing';
import { afterAll, expect, it, onTestFinished } from 'vitest';
import { monitoringSection } from './config.ts';
import { open } from './testing/open.ts';

const backend = await startStandIn();
afterAll(backend.stop);
const { url } = backend;
const schema = monitoringSection.schema(schemaParts('/', {}));
const success = (result, more) => ({ body: { status: 'success', data: { resultType: 'matrix', result }, ...more } });
const isCount = (request) => request.url.searchParams.get('query').startsWith('count(');
const countOf = (count) => success([{ metric: {}, value: [1, String(count)] }]);
const ONE = [{ metric: { job: 'api' }, values: [[Date.now() / 1000, '7']] }];

it('offers the tools of the backends that are named, and says so in its instructions', async () => {
  const all = await (await open({ prometheus: url, alertmanager: url, logs: url, allow_writes: true })).tools();
  expect(catalogueFaults(all)).toEqual([]);
  expect(all.map(({ name, _meta }) => `${name} ${String(_meta[META.effect])}`)).toEqual([
    'alerts_list read',
    'metrics_query read',
    'metrics_find read',
    'logs_search read',
    'alerts_silence always-ask',
    'alerts_unsilence always-ask',
  ]);
  expect(all[4].inputSchema.required).toEqual(['matchers', 'duration', 'comment']);
  const logsOnly = await open({ logs: url });
  expect(await logsOnly.tools()).toHaveLength(1);
  expect(logsOnly.mcp.getInstructions()).toMatch(/^logs_search [^\n]*\n[^\n]*$/);
  expect(await (await open({})).error('monitoring_status')).toContain('No backend is named');
});

it.each(Object.values(configSnippets('monitoring.md')))('takes the docs’ snippet %#, and its own output', (snippet) => {
  const config = schema.parse(parseConfig(snippet, 'monitoring.md').data.monitoring);
  expect(schema.parse(JSON.parse(JSON.stringify(config)))).toEqual(config);
});

it.each([
  [{ prometheus: 'https://ops:secret@example.com' }, 'must not hold a user'],
  [{ prometheus: url, allow_writes: true }, 'need an alertmanager'],
  [{ logs: { provider: 'opensearch', url } }, 'is required for opensearch'],
  [{ logs: { url, index: 'logs-*' } }, 'is not for Loki'],
])('refuses the config %j', (section, fault) => expect(schema.safeParse(section).error?.message).toContain(fault));

it('sends headers below a prefix to a server with a private CA, and shows no credential', async () => {
  const { caFile, ...tls } = await selfSignedCertificate(homedir());
  const secure = await startStandIn(tls);
  onTestFinished(secure.stop);
  const env = { TOKEN: 'Bearer plumorchard' };
  const prometheus = { url: `${secure.url}/prometheus?k=kettle`, headers_env: { Authorization: 'TOKEN' }, tenant: 'a' };
  const untrusting = await open({ prometheus }, { env });
  expect(await untrusting.error('metrics_query', { query: 'up' })).toContain('ca_file');

  secure.answer({ status: 401, body: 'plumorchard is not known' });
  const client = await open({ prometheus: { ...prometheus, ca_file: caFile } }, { env });
  const said = JSON.stringify([await client.error('metrics_query', { query: 'up' }), await client.doctor()]);
  expect(said).toMatch(/HTTP 401.*Check headers_env.*"fail"/);
  expect(said).not.toMatch(/plumorchard|kettle/);
  expect(secure.requests[0].headers).toMatchObject({ authorization: env.TOKEN, 'x-scope-orgid': 'a' });
  expect(secure.requests[0].url.pathname).toMatch(/^\/prometheus\/api\/v1\/query(?:_range)?$/);
});

it.each([
  [success(ONE, { warnings: ['store eu-1 did not answer'] }), 'The server warns: store eu-1 did not answer'],
  [success(ONE, { isPartial: true }), 'The answer is partial'],
  [{ body: gzipSync(JSON.stringify(success(ONE).body)), headers: { 'content-encoding': 'gzip' } }, 'steady at 7'],
  [{ body: '<html>Sign in</html>' }, 'is not that of a Prometheus'],
  [{ body: { status: 'success' } }, 'is not that of a Prometheus'],
  [{ status: 503, body: 'no healthy upstream', headers: { 'content-type': 'text/plain' } }, 'no healthy upstream'],
  [{ status: 302, headers: { location: '/login' } }, 'redirect was not followed'],
  [{ body: JSON.stringify(success(ONE).body).slice(0, -3), breaksOff: 'dies' }, 'query_range failed'],
  [() => new Promise(() => {}), 'no answer within 1 s'],
])('passes on what is wrong with a reply: %#', async (reply, part) => {
  backend.answer((request) => {
    if (isCount(request)) return countOf(1);
    return typeof reply === 'function' ? reply() : reply;
  });
  const client = await open({ prometheus: url, timeout_seconds: part.includes('within') ? 1 : 30 });
  expect((await client.call('metrics_query', { query: 'up' })).text).toContain(part);
});

it('does not take a wrong tenant or a partial list of names for a missing metric', async () => {
  const client = await open({ prometheus: url });
  const answers = async (more) => {
    const names = { body: { status: 'success', data: [], ...more } };
    backend.answer(({ url: { pathname } }) => (pathname.includes('/query') ? success([]) : names));
    return [await client.text('metrics_query', { query: 'up' }), await client.text('metrics_find', { text: 'up' })];
  };
  for (const text of await answers({})) expect(text).toContain('no metrics at all');
  expect(JSON.stringify(await client.doctor())).toMatch(/"fail".*no metrics at all/);
  for (const text of await answers({ isPartial: true })) expect(text).toContain('partial');
});

it('joins an alert only to its own value, and misses none that has not reached Alertmanager', async () => {
  const alert = (instance, more) => ({
    labels: { alertname: 'Disk', instance, ...more },
    state: 'firing',
    value: '97',
  });
  const rules = [{ type: 'alerting', name: 'Disk', query: 'disk', alerts: [alert('db1'), alert('db2')] }];
  backend.answer(({ url: { pathname } }) => ({
    body: pathname.endsWith('/rules')
      ? { status: 'success', data: { groups: [{ rules }] } }
      : [alert('db1', { cluster: 'prod' }), alert('db1', { cluster: 'staging' })],
  }));
  const text = await (await open({ prometheus: url, alertmanager: url })).text('alerts_list');
  expect(text).toMatch(/^3 alerts firing.\nFiring in Prometheus, but not in this Alertmanager: Disk/);
  expect(text.match(/.*value 97/g)).toEqual(['  - instance=db2, value 97']);
});

it('does not call it quiet where there are no rules to fire', async () => {
  backend.answer({ body: { status: 'success', data: { groups: [] } } });
  expect(await (await open({ prometheus: url })).text('alerts_list')).toMatch(/^0 alerts firing as far as could be/);
});

it('does not undo a silence in another tenant', async () => {
  backend.answer(({ method }) => ({ body: method === 'POST' ? { silenceID: 'one' } : [] }));
  const as = (tenant) => open({ alertmanager: { url, tenant }, allow_writes: true }, { approve: () => true });
  const made = await (await as('a')).text('alerts_silence', { matchers: 'Disk', duration: '1h', comment: 'Resizing.' });
  const [, change] = /change (\w+)/.exec(made);
  expect(await (await as('b')).error('alerts_unsilence', { change })).toContain('(tenant a), and this is');
});

it.each([
  ['1h', 'without waiting for their points', ['/api/v1/query', '/api/v1/query_range']],
  ['2d', 'before it asks for their points', ['/api/v1/query']],
])('refuses too many series over %s %s', async (since, _, paths) => {
  backend.answer((request) => (isCount(request) ? countOf(20_001) : new Promise(() => {})));
  const client = await open({ prometheus: url });
  expect(await client.error('metrics_query', { query: 'up', since })).toMatch(
    /20001 series, and the limit is 20000. Narrow it/,
  );
  await eventually(() =>
    expect(new Set(backend.requests.map((request) => request.url.pathname))).toEqual(new Set(paths)),
  );
});

it('keeps a change for a silence whose reply was lost, and sends it once', async () => {
  backend.answer(({ method }) => (method === 'POST' ? { status: 503 } : { body: [] }));
  const client = await open({ alertmanager: url, allow_writes: true }, { approve: () => true });
  const text = await client.error('alerts_silence', { matchers: 'DiskFull', duration: '1h', comment: 'Resizing.' });
  expect(text).toContain('may have been made');
  expect(backend.requests.filter(({ method }) => method === 'POST')).toHaveLength(1);
  expect(await client.text('alerts_unsilence')).toContain('no silence of change');
});

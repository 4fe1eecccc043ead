import { startLoki } from '@bowline/lab/services/loki';
import { startOpensearch } from '@bowline/lab/services/opensearch';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { open } from '../testing/open.ts';

const NOW = Date.now();
const KEY_BODY = 'MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj';
const ODD = 'a"} |= `x` (y\\';
const WEB = 'web-7d9f8c6b5-x2k4p';

const linesOf = (namespace, pod, secondsAgo, texts, gapMs = 10) =>
  texts.map((text, index) => ({ namespace, pod, text, time: NOW - secondsAgo * 1000 + index * gapMs }));
const served = (count) => Array.from({ length: count }, (_, index) => `INFO served order ${index}`);
const SECRETS = ['kind: Secret', 'data:', '  greeting: cGx1bW9yY2hhcmQ=', 'INFO db password=Xk29fjq0Lm'];
const TRACE =
  'ERROR order failed\njava.lang.IllegalStateException: no\n\tat a.B.c(B.java:1)\nCaused by: java.io.IOException: disk';

const LINES = [
  ...linesOf('shop', WEB, 600, ['INFO starting', `WARN odd ${ODD}`, 'ERROR out of memory']),
  ...linesOf('shop', 'web-worker-6c5d4b7f9-b7wzq', 600, ['INFO working']),
  ...linesOf('shop', 'web-cache-b7wzq', 600, ['INFO cached']),
  ...linesOf('shop', 'web-0', 7200, ['INFO long ago']),
  ...linesOf('shop', 'vault-0', 500, [
    ...SECRETS,
    '-----BEGIN PRIVATE KEY-----',
    KEY_BODY,
    '-----END PRIVATE KEY-----',
  ]),
  // Several lines have one time, also where a page ends.
  ...linesOf('shop', 'orders-0', 900, [TRACE, ...served(5999)], 0.3).map((line) => ({
    ...line,
    time: Math.floor(line.time),
  })),
  ...linesOf('busy', 'api-0', 3000, [...SECRETS, 'ERROR NullPointerException in shard', ...served(57_000)], 45),
];

async function loki() {
  const entries = LINES.map(({ namespace, pod, time, text }) => ({ labels: { namespace, pod }, time, line: text }));
  const { url, stop } = await startLoki(entries, { tenant: 'team-a', routePrefix: '/logs' });
  return { logs: { provider: 'loki', url, tenant: 'team-a' }, stop };
}

async function opensearch() {
  const documents = LINES.map(({ namespace, pod, time, text }) => ({
    '@timestamp': new Date(time).toISOString(),
    log: `${text}\n`,
    kubernetes: { namespace_name: namespace, pod_name: pod },
  }));
  const { url, stop } = await startOpensearch('logs-1', documents);
  return { logs: { provider: 'opensearch', url, index: 'logs-*' }, stop };
}

const STORES = [['a stand-in for Loki', loki]];
if (process.env.CI === 'true') STORES.push(['real OpenSearch', opensearch]);

describe.each(STORES)('%s', (_, start) => {
  let store;
  beforeAll(async () => {
    store = await start();
  }, 600_000);
  afterAll(() => store?.stop());
  const call = async (args, changes) => (await open({ logs: { ...store.logs, ...changes } })).call('logs_search', args);
  const search = async (args) => (await call({ namespace: 'shop', ...args })).text;

  it.each(['web', 'deploy/web', WEB])('gives the lines of %s, and not those of its namesakes', async (workload) => {
    const text = await search({ workload });
    expect(text).toMatch(
      /Read 3 lines. No limit was met.\n--- 3 lines ---\n.*starting\n.*\n\S+ \[web-7d\S+\] ERROR out of memory$/,
    );
  });

  it('keeps to since and until', async () => {
    expect(await search({ workload: 'web', since: '3h', until: '1h' })).toMatch(/--- 1 line ---\n.*long ago$/);
  });

  it('filters by plain text, whatever it holds', async () => {
    expect(await search({ filter: 'OUT OF|starting', exclude: 'memory' })).toMatch(
      /--- 1 line matches ---\n.*starting$/,
    );
    expect(await search({ workload: 'web', filter: '`x` (y\\' })).toContain(ODD);
    expect(await search({ workload: ODD })).toMatch(/^No lines.*\nOther workloads have lines/);
    expect(await search({ workload: '.*' })).toMatch(/^No lines/);
    expect(await search({ namespace: ODD })).toMatch(/^No lines.*\nThe namespace has none/);
  });

  it('reads each line of several pages once, and gives patterns', async () => {
    const text = await search({ workload: 'orders' });
    expect(text).toMatch(/Read 6003 lines.*error ×1,.*root cause: Caused by: java.io.IOException: disk.*info ×5999,/s);
  });

  it('masks by neighbouring lines too, and lets no filter guess a secret', async () => {
    const text = await search({ workload: 'vault' });
    expect(text).toContain('greeting: [bowline:redacted]');
    for (const secret of ['cGx1bW9y', 'Xk29', KEY_BODY.slice(0, 20)]) {
      expect(text).not.toContain(secret);
      expect(await search({ workload: 'vault', filter: secret })).toContain('0 lines match');
    }
  });

  it('finds a rare line beyond the limit, with the same masking', async () => {
    const text = await search({ namespace: 'busy', filter: 'pointerexception|greeting|Xk29' });
    expect(text).toMatch(
      /A limit was met.*\n--- 2 lines match ---\n.*greeting: \[bowline:redacted\]\n.*ERROR NullPointer/,
    );
  });

  it('skips no line between a limit and the search that goes on from it', async () => {
    const first = await search({ namespace: 'busy' });
    const until = /lines before (\S+) were not read/.exec(first)[1];
    const rest = await search({ namespace: 'busy', until });
    const [newer, older] = [first, rest].map((text) => Number(/Read \D*(\d+) lines/.exec(text)[1]));
    expect(newer + older).toBeGreaterThanOrEqual(LINES.filter(({ namespace }) => namespace === 'busy').length);
  });

  it('says what there is instead of a wrong name', async () => {
    expect(await search({ namespace: 'shpo' })).toMatch(/The namespace has none.*shop.*Did you mean "shop"/);
    expect(await search({ workload: 'ordrs' })).toContain('orders-0');
    expect(await search({ since: '9h', until: '8h' })).toMatch(/no (?:logs|lines) at all in this period/);
  });

  it('calls a wrong mapping an error', async () => {
    expect(await call({ namespace: 'shop' }, { fields: { namespace: 'ns' } })).toMatchObject({
      failure: 'config',
      text: expect.stringMatching(/"ns", which monitoring.logs.fields.namespace names.* It has: \S*namespace/),
    });
  });

  it.runIf(start === opensearch)('orders by nanoseconds, and reads keys that hold dots', async () => {
    const send = (method, path, body) =>
      fetch(`${store.logs.url}/otel${path}`, {
        method,
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify(body),
      });
    await send('PUT', '', { mappings: { properties: { '@timestamp': { type: 'date_nanos' } } } });
    for (const [digits, body] of [
      ['000002', 'second'],
      ['000001', 'first'],
    ]) {
      const time = new Date(NOW - 1000).toISOString().replace('Z', `${digits}Z`);
      await send('POST', '/_doc?refresh=true', { '@timestamp': time, body, resource: { 'service.name': 'billing' } });
    }
    const { text } = await call({ workload: 'billing' }, { index: 'otel' });
    expect(text).toMatch(/\[billing\] first\n.* second$/);
  });

  it.runIf(start === opensearch).each([
    [{ index: 'log' }, /HTTP 404: no such index \[log\]/],
    [{ index: 'other-*' }, /No index of OpenSearch matches other-\*/],
    [{ fields: { time: 'log' } }, /no date field "log".*It has: @timestamp/],
    [{ fields: { message: 'message' } }, /no field "message".*It has: .*log/],
  ])('names the cause of %j', async (changes, cause) => {
    expect(await call({}, changes)).toMatchObject({ isError: true, text: expect.stringMatching(cause) });
  });
});

describe('Loki', () => {
  async function clientOf(labels, options, settings) {
    const entries = served(250).map((line, index) => ({ labels, time: NOW - 5000 + index, line }));
    const { url, stop } = await startLoki(entries, options);
    onTestFinished(stop);
    return open({ logs: { url, ...settings } });
  }

  it('is read with no Kubernetes, in pages as small as it asks for', async () => {
    const client = await clientOf({ job: 'nginx' }, { maxEntries: 100 });
    expect(await client.text('logs_search', { workload: 'nginx' })).toContain('Read 250 lines');
    expect(await client.error('logs_search', { namespace: 'shop' })).toMatch(/no label that is known.*It has: job/);
  });

  it('tells a missing tenant from a wrong one', async () => {
    const errorWith = async (settings) =>
      (await clientOf({ job: 'a' }, { tenant: 'a' }, settings)).error('logs_search');
    expect(await errorWith({})).toMatch(/HTTP 401: no org id. Check headers_env and tenant/);
    expect(await errorWith({ tenant: 'b' })).toMatch(/no logs at all.*tenant/);
  });
});

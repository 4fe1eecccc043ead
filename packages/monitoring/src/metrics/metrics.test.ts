import { prometheusRoot, startPrometheus } from '@bowline/lab/services/prometheus';
import { describeWith } from '@bowline/lab/testing';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { open } from '../testing/open.ts';

const HOUR = 3600;
const during = (ago, from, to) => ago <= from && ago > to;
const history = [
  { name: 'latency_seconds', labels: { job: 'api', pod: 'calm' }, seconds: 7 * HOUR, value: () => 0.2 },
  {
    name: 'latency_seconds',
    labels: { job: 'api', pod: 'spiky' },
    seconds: 7 * HOUR,
    value: (ago) => (during(ago, 2 * HOUR + 60, 2 * HOUR) ? 9 : 0.2),
  },
  { name: 'cpu_throttled_seconds_total', labels: { pod: 'calm' }, seconds: 600, value: (ago) => 600 - ago },
  { name: 'retired', seconds: 7 * HOUR, value: (ago) => (ago > 6 * HOUR ? 1 : undefined) },
  { name: 'probe_success', labels: { instance: 'https://ops:Xk29fjq0Lm@shop.example/' }, seconds: 60, value: () => 1 },
  ...Array.from({ length: 200 }, (_, queue) => ({
    name: 'queue_depth',
    labels: { queue: `q${queue}`, zone: `z${queue % 2}` },
    seconds: 600,
    value: () => queue,
  })),
];

describeWith(prometheusRoot, 'a real Prometheus', () => {
  let prometheus;
  beforeAll(async () => {
    prometheus = await startPrometheus({ history, routePrefix: '/prom', flags: ['--query.max-samples=100000'] });
  });
  afterAll(() => prometheus?.stop());
  const call = async (tool, args) => (await open({ prometheus: { url: `${prometheus.url}/` } })).call(tool, args);
  const query = async (promql, more) => (await call('metrics_query', { query: promql, ...more })).text;

  it.each(['6h', '3d'])('shows a spike of one minute in %s, and when it was', async (since) => {
    const text = await query('latency_seconds', { since });
    expect(text).toMatch(
      /^2 series .*\nAll have: latency_seconds job=api\npod=spiky\n.*█.* latest 0.2, least 0.2, most 9; /,
    );
    expect(text).toMatch(/pod=calm\n.* steady at 0.2/);
    const until = /spike to 9 at (\S+Z)/.exec(text)[1];
    const at = new Date(prometheus.historyEnd - 2 * HOUR * 1000);
    const minuteOf = (time) => Number(time.at(-6) + time.at(-5));
    expect((at.getUTCMinutes() - minuteOf(until) + 60) % 60).toBeLessThanOrEqual(1);
  });

  it('gives the highest series as data, to a caller that asks', async () => {
    const client = await open({ prometheus: { url: `${prometheus.url}/` } });
    const args = { query: 'queue_depth', since: '5m' };
    const { _meta: meta } = await client.mcp.callTool({
      name: 'metrics_query',
      arguments: args,
      _meta: { 'bowline/data-bytes': 100_000 },
    });
    const [{ series, omitted, times }] = meta['bowline/data'].charts;
    expect([series.length, omitted, series[0].name]).toEqual([8, 192, expect.stringContaining('queue=q199')]);
    expect([series[0].values.length, Math.max(...series[0].values)]).toEqual([times.length, 199]);
  });

  it('sums up many series', async () => {
    const text = await query('queue_depth', { since: '5m' });
    expect(text).toMatch(/^200 series .*Highest:\nqueue=q199 .*Lowest:\nqueue=q0 .*zone=z1: 100 series, most 199/s);
  });

  it.each([
    ['latency_secnds', 'There is no metric named latency_secnds. Near names: latency_seconds'],
    ['sum(latency_seconds{job="api", pod="spikey"})', 'pod="spikey" removes them all. They have pod=spiky, pod=calm.'],
    ['latency_seconds{pood="calm"}', 'None has the label pood. Their labels: job, pod. Did you mean "pod"?'],
    ['latency_seconds{pod=~"cal"}', 'must match the whole value'],
    ['{job="apu"}', 'They have job=api'],
    ['retired', 'exists, but has no samples in this period'],
    [
      'latency_seconds > 100 # slow',
      'latency_seconds has 2 series.\nThe comparison never held: the values that it compares are from 0.2 to 0.2.',
    ],
    ['latency_seconds{pod!="a>b"} / cpu_throttled_seconds_total > 0.9', 'empty without its comparison too'],
    ['latency_seconds * 0 / 0 >= 1e-3', 'is always NaN'],
    ['latency_seconds > 1 and latency_seconds', 'The cause was not checked'],
    [
      'histogram_quantile(0.9, sum(latency_seconds{job="api"}))',
      'It may be buckets without their label le, which sum by (le) keeps.',
    ],
    ['latency_seconds offset 2d', 'The time that offset or @ names was not checked.'],
    ['latency_seconds / on (pod) limit_seconds', 'has 2 series.\nThere is no metric named limit_seconds.'],
  ])('explains why %s is empty', async (promql, reason) => {
    const text = await query(promql);
    expect(text).toMatch(/^No series/);
    expect(text).toContain(reason);
  });

  it.each([
    ['1 + 1', 'steady at 2'],
    ['0 / 0', 'latest NaN, and no finite value'],
    ['cpu_throttled_seconds_total', 'this is a counter'],
    ['probe_success', 'instance=https://ops:[bowline:redacted]@shop.example/'],
    ['label_replace(vector(1), "a", "x&step=1#y", "", "")', 'a="x&step=1#y"'],
  ])('answers %s', async (promql, part) => expect(await query(promql)).toContain(part));

  it.each([
    [{ query: 'sum(' }, 'usage', /1:5: parse error/],
    [{ query: 'queue_depth[5m]' }, 'usage', /wrap it in rate/],
    [{ query: 'up', since: 'yesterday' }, 'usage', /since must be a duration/],
    [
      { query: 'max_over_time(queue_depth[10m:1s]) * on () group_left vector(1)', since: '10m' },
      'failed',
      /too many samples.*Narrow it/,
    ],
  ])('refuses %j', async (args, failure, text) => {
    expect(await call('metrics_query', args)).toMatchObject({ failure, text: expect.stringMatching(text) });
  });

  it('finds names by words', async () => {
    const find = async (text) => (await call('metrics_find', { text })).text;
    expect(await find('CPU throttling')).toMatch(/first:\ncpu_throttled_seconds_total .*\n {2}labels: pod$/);
    expect(await find('zebra')).toMatch(/^None of 5 metrics .* Names begin with: cpu, latency/);
  });

  it('says that a path prefix is missing', async () => {
    const client = await open({ prometheus: new URL(prometheus.url).origin });
    expect(await client.error('metrics_query', { query: 'up' })).toMatch(/HTTP 404.*path prefix/);
  });
});

import { equals, NAME_LABEL, Prometheus, selector } from '@bowline/kit/metrics';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { eventually } from '../process/eventually.ts';
import { describeWith } from '../testing/describe.ts';
import { alertmanagerRoot, startAlertmanager } from './alertmanager.ts';
import { prometheusRoot, startPrometheus } from './prometheus.ts';

const ODD = 'a "quoted} \\ {[path\n ü';
const { signal } = new AbortController();
const programs = () => Promise.all([prometheusRoot(), alertmanagerRoot()]);

describeWith(programs, "the lab's Prometheus, read by kit's client", () => {
  let alertmanager, server, prometheus;
  beforeAll(async () => {
    alertmanager = await startAlertmanager({ routePrefix: '/am' });
    server = await startPrometheus({
      routePrefix: '/prom',
      alertmanager: alertmanager.url,
      rules: [{ alert: 'Always', expr: 'vector(7)', labels: { severity: 'page' } }],
      history: [
        { name: 'depth', labels: { queue: ODD }, seconds: 60, value: (ago) => ago },
        { name: 'depth', labels: { queue: 'plain' }, seconds: 60, value: () => Infinity },
      ],
    });
    prometheus = new Prometheus(async (path, query) => {
      const { status, body } = await fetch(`${server.url}${path}?${query}`);
      return { status, body };
    });
  });
  afterAll(() => Promise.all([server?.stop(), alertmanager?.stop()]));

  it('has its history, under a label that needs quoting', async () => {
    const end = server.historyEnd;
    const query = selector('depth', [equals('queue', ODD)]);
    const { series } = await prometheus.range(query, { start: end - 60_000, end, step: 30_000 }, signal);
    const labels = { [NAME_LABEL]: 'depth', queue: ODD };
    expect(series).toEqual([{ labels, times: [end - 60_000, end - 30_000, end], values: [60, 30, 0] }]);
    expect(await prometheus.labelValues('queue', { match: 'depth' }, signal)).toEqual([ODD, 'plain']);
    expect(await prometheus.labelNames({ match: 'depth' }, signal)).toEqual([NAME_LABEL, 'queue']);
  });

  it('gives vectors, scalars and errors', async () => {
    const valuesOf = async (query) =>
      (await prometheus.instant(query, signal, server.historyEnd)).samples.map(({ value }) => value);
    expect(await valuesOf('sort(depth)')).toEqual([0, Infinity]);
    expect(await valuesOf('0/0')).toEqual([Number.NaN]);
    expect(await valuesOf('nothing')).toEqual([]);
    await expect(valuesOf('sum(')).rejects.toMatchObject({ status: 400, type: 'bad_data' });
  });

  it('fires its rules, and tells the Alertmanager', async () => {
    await eventually(async () => {
      const received = await (await fetch(`${alertmanager.url}/api/v2/alerts`)).json();
      expect(received).toMatchObject([{ labels: { alertname: 'Always' } }]);
    });
    const firing = [{ labels: { alertname: 'Always', severity: 'page' }, state: 'firing', value: 7 }];
    expect((await prometheus.alerts(signal)).alerts).toMatchObject(firing);
    const { rules } = await prometheus.alertingRules(signal);
    expect(rules).toMatchObject([{ name: 'Always', expression: 'vector(7)', alerts: firing }]);
  });
});

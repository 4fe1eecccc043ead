// Real pods, and a real Prometheus with histories that are written for them.
import { startPrometheus, prometheusRoot } from '@bowline/lab/services/prometheus';
import { startStandIn } from '@bowline/lab/services/stand-in';
import {
  apply,
  atFileEnd,
  busybox,
  describeNode,
  describeWith,
  eventually,
  freshNamespace,
  kubectl,
  live,
} from '@bowline/lab/testing';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { connectK8s } from '../testing/connect.ts';

const MI = 2 ** 20;
const GI = 2 ** 30;
const HOURS = 3 * 3600;
const HOG = 'x=$(head -c 150000000 /dev/zero | tr "\\0" x); sleep 3600';
const PASSWORD = 'Tr0ub4dor-horse-battery';

/** Memory in Mi, under a limit of 32Mi, by the share of three hours that has passed. */
const MEMORY = {
  leaking: (age) => 8 + 18 * age,
  tight: () => 30,
  cached: () => 31,
  warmed: (age) => 24 * Math.min(age * 20, 1),
  sawing: (age) => 12 + 18 * ((age * 30) % 1),
  'killed-leak': (age) => 6 + 26 * ((age * 1.9) % 1),
  'killed-low': () => 29,
  throttled: () => 8,
  'a-bit-throttled': () => 8,
};

function deployment(name) {
  const script = name.startsWith('killed') ? HOG : undefined;
  const spec = busybox(script, { resources: { requests: { cpu: '1m' }, limits: { cpu: '200m', memory: '32Mi' } } });
  const labels = { app: name };
  const template = { metadata: { labels }, spec };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name },
    spec: { selector: { matchLabels: labels }, template },
  };
}

function volume(namespace, name) {
  const common = { accessModes: ['ReadWriteOnce'], storageClassName: namespace };
  const volumeName = `${namespace}-${name}`;
  return [
    {
      apiVersion: 'v1',
      kind: 'PersistentVolume',
      metadata: { name: volumeName },
      spec: { ...common, capacity: { storage: '10Gi' }, hostPath: { path: '/unused' } },
    },
    {
      apiVersion: 'v1',
      kind: 'PersistentVolumeClaim',
      metadata: { name },
      spec: { ...common, volumeName, resources: { requests: { storage: '10Gi' } } },
    },
  ];
}

function historyOf(namespace, pods) {
  const series = (name, labels, valueAt) => ({
    name,
    labels: { namespace, cluster: 'ours', ...labels },
    seconds: HOURS,
    intervalSeconds: 30,
    value: (ago) => valueAt(1 - ago / HOURS),
  });
  const of = (name, app, valueAt) => series(name, { pod: pods[app], container: 'main' }, valueAt);
  const throttling = (app, share) => [
    of('container_cpu_cfs_periods_total', app, (age) => age * HOURS * 10),
    of('container_cpu_cfs_throttled_periods_total', app, (age) => age * HOURS * 10 * share),
  ];
  const use = (claim, usedAt) => [
    series('kubelet_volume_stats_used_bytes', { persistentvolumeclaim: claim }, (age) => usedAt(age) * GI),
    series('kubelet_volume_stats_available_bytes', { persistentvolumeclaim: claim }, (age) => (10 - usedAt(age)) * GI),
  ];
  return [
    ...Object.entries(MEMORY).map(([app, at]) => of('container_memory_working_set_bytes', app, (age) => at(age) * MI)),
    of('container_memory_rss', 'cached', () => 5 * MI),
    ...throttling('throttled', 0.8),
    ...throttling('a-bit-throttled', 0.15),
    ...use('filling', (age) => 5 + 3 * age),
    ...use('roomy', (age) => 8 + 0.001 * age),
    // The same Prometheus watches another cluster, which has a namespace and a claim of the same names.
    series('container_memory_working_set_bytes', { cluster: 'other', pod: 'web-0', container: 'main' }, () => MI),
    series('kubelet_volume_stats_used_bytes', { cluster: 'other', persistentvolumeclaim: 'roomy' }, () => 99 * GI),
  ];
}

function rulesOf(namespace, pods) {
  const rule = (alert, labels, annotations) => ({
    alert,
    expr: 'vector(1)',
    labels: { namespace, severity: 'warning', ...labels },
    annotations,
  });
  return [
    rule('CPUThrottlingHigh', { pod: pods.throttled, severity: 'info' }),
    rule('KubePodCrashLooping', { pod: pods['killed-low'] }),
    rule('KubePersistentVolumeFillingUp', { persistentvolumeclaim: 'filling' }),
    rule(
      'QueueIsLong',
      { deployment: 'tight', pod: 'kube-state-metrics-0', severity: 'critical' },
      { summary: `see amqp://app:${PASSWORD}@queue` },
    ),
    rule('KubePodNotReady', { pod: 'gone' }),
    rule('Watchdog', { severity: 'none' }),
    rule('Elsewhere', { namespace: 'elsewhere' }),
    rule('OtherCluster', { cluster: 'other' }),
    { ...rule('OnlyPending'), for: '1h' },
  ];
}

describeNode('metrics', () => {
  describeWith(prometheusRoot, 'from a Prometheus that is named', () => {
    let namespace, url, client, report, findings;

    beforeAll(async () => {
      namespace = await freshNamespace();
      const storageClass = {
        apiVersion: 'storage.k8s.io/v1',
        kind: 'StorageClass',
        metadata: { name: namespace },
        provisioner: 'lab.test/none',
        allowVolumeExpansion: true,
      };
      const claims = ['filling', 'roomy'];
      await apply(
        [storageClass, ...claims.flatMap((name) => volume(namespace, name)), ...Object.keys(MEMORY).map(deployment)],
        namespace,
      );
      atFileEnd(() =>
        kubectl(['delete', '--wait=false', `sc/${namespace}`, ...claims.map((name) => `pv/${namespace}-${name}`)]),
      );
      const pods = await eventually(async () => {
        const { items } = JSON.parse(await kubectl(['get', 'pods', '-n', namespace, '-o', 'json']));
        const isSettled = ({ metadata, status }) =>
          metadata.name.startsWith('killed')
            ? status.containerStatuses?.[0].restartCount > 0
            : status.containerStatuses?.[0].ready;
        const claim = await live('pvc', 'filling', namespace);
        if (items.filter(isSettled).length < Object.keys(MEMORY).length || claim.status.phase !== 'Bound') return false;
        return Object.fromEntries(items.map(({ metadata }) => [metadata.labels.app, metadata.name]));
      });
      const prometheus = await startPrometheus({
        history: historyOf(namespace, pods),
        rules: rulesOf(namespace, pods),
      });
      atFileEnd(prometheus.stop);
      url = prometheus.url;
      client = await connectK8s({ namespace, prometheus: { url } });
      report = await eventually(async () => {
        const text = await client.text('k8s_diagnose', { format: 'json' }, { meta: { 'bowline/max-bytes': 1e6 } });
        const found = JSON.parse(text);
        const kills = found.findings.filter(({ rule }) => rule === 'out-of-memory');
        return text.includes('KubePodNotReady') && !text.includes('in time') && kills.length === 2 && found;
      });
      findings = Object.fromEntries(report.findings.map((one) => [`${one.object.name} ${one.rule}`, one]));
    });

    const patchOf = (key) => findings[key].fixes[0].arguments.patch;

    it('names each trouble once, and no healthy twin', () => {
      expect(Object.keys(findings).sort()).toEqual([
        'filling volume-filling',
        'killed-leak out-of-memory',
        'killed-low out-of-memory',
        'leaking memory-growing',
        'throttled cpu-throttled',
        'tight alert-firing',
        'tight memory-near-limit',
      ]);
      expect(report.coverage).toMatch(
        /From Prometheus at 127\.0\.0\.1:\d+: CPU throttling, firing alerts, memory use, volume use\./,
      );
    });

    it('says when memory and a volume will run out', () => {
      expect(findings['leaking memory-growing'].cause).toMatch(/limit of 32Mi in about (?:1h|5\dm)/);
      expect(findings['leaking memory-growing'].series.values.length).toBeGreaterThan(10);
      expect(findings['filling volume-filling'].cause).toMatch(/80% full.* in about (?:2h|1h5\dm)/);
      expect(patchOf('filling volume-filling')).toContain('"20Gi"');
    });

    it('tells a leak from a limit that is too low, and sizes the fix', () => {
      expect(findings['killed-leak out-of-memory']).toMatchObject({
        cause: expect.stringContaining('like a leak'),
        fixes: [],
      });
      expect(findings['killed-low out-of-memory'].cause).toContain('the limit is too low');
      expect(patchOf('killed-low out-of-memory')).toContain('"48Mi"');
      expect(patchOf('tight memory-near-limit')).toContain('"44Mi"');
      expect(patchOf('throttled cpu-throttled')).toContain('"400m"');
    });

    it('joins an alert only to a finding that explains it, and masks it', () => {
      const joined = Object.entries(findings).flatMap(([key, { alerts = [] }]) =>
        alerts.map(({ name }) => `${key} ${name}`),
      );
      expect(joined.sort((a, b) => a.localeCompare(b))).toEqual([
        'filling volume-filling KubePersistentVolumeFillingUp',
        'killed-low out-of-memory KubePodCrashLooping',
        'throttled cpu-throttled CPUThrottlingHigh',
        'tight alert-firing QueueIsLong',
      ]);
      expect(report.leads[0].text).toMatch(/KubePodNotReady .* pod that is gone/);
      expect(JSON.stringify(report)).not.toMatch(new RegExp(`${PASSWORD}|Watchdog|Elsewhere|OtherCluster|OnlyPending`));
    });

    it('shows a workload over time, against its limit and with its changes', async () => {
      const { text } = await client.call('k8s_metrics', { kind: 'deploy', name: 'leaking', since: '3h' });
      expect(text).toMatch(
        /Memory \(working set\):\n {2}▁\S+█ leaking-\S+\/main: latest 26Mi.* 81% of its limit of 32Mi\n/,
      );
      expect(text).toMatch(/·▲\n {2}\S+ Deployment leaking created/);
      expect(text).not.toContain('killed-leak');
      expect((await client.call('k8s_metrics', { kind: 'pvc', name: 'roomy' })).text).toContain('latest 80%');
    });

    it('gives the same as data, for a chart', async () => {
      const args = { kind: 'deploy', name: 'leaking', since: '3h' };
      const { _meta: meta } = await client.mcp.callTool({
        name: 'k8s_metrics',
        arguments: args,
        _meta: { 'bowline/data-bytes': 100_000 },
      });
      const memory = meta['bowline/data'].charts.find(({ unit }) => unit === 'bytes');
      expect(memory.series).toMatchObject([{ name: expect.stringMatching(/^leaking-/), limit: 32 * 1024 * 1024 }]);
    });

    it('answers PromQL, but not while a scope is set', async () => {
      const query = 'kubelet_volume_stats_used_bytes';
      expect((await client.call('k8s_metrics', { query })).text).toMatch(/This one has cluster="ours"\.\n3 series/);
      const scoped = await connectK8s({ namespace, prometheus: { url }, scope: { namespaces: [namespace] } });
      expect(await scoped.call('k8s_metrics', { query })).toMatchObject({ failure: 'refused' });
      expect(await scoped.call('k8s_metrics', { namespace: 'default' })).toMatchObject({ failure: 'refused' });
      expect((await scoped.call('k8s_metrics', {})).text).toContain('80%');
    });

    it('does not use a Prometheus that watches only another cluster', async () => {
      const other = await connectK8s({ namespace, prometheus: { url, labels: { cluster: 'other' } } });
      await eventually(async () => {
        const { text } = await other.call('k8s_diagnose', { kind: 'deploy', name: 'tight' });
        expect(text).toMatch(/^No problems found[^]*Not checked: metrics and alerts \(.* may watch another cluster\)/);
      });
    });

    it('sends the configured headers, and reports without a Prometheus that hangs', async () => {
      const silent = await startStandIn();
      onTestFinished(silent.stop);
      silent.answer(() => new Promise(() => {}));
      const prometheus = { url: `${silent.url}/prefix`, headers_env: { 'X-Scope-OrgID': 'TENANT' } };
      const waiting = await connectK8s({ namespace, prometheus }, { env: { TENANT: 'payments-team' } });
      const { text } = await waiting.call('k8s_diagnose', {});
      expect(text).toMatch(/OOMKilled[^]*\nNot checked: metrics and alerts \(Prometheus gave no answer in time\)/);
      await eventually(async () => {
        await waiting.call('k8s_diagnose', { kind: 'deploy', name: 'tight' });
        expect(silent.requests[0]).toMatchObject({
          headers: { 'x-scope-orgid': 'payments-team' },
          url: { pathname: '/prefix/api/v1/query' },
        });
      });
    });
  });
});

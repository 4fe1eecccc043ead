// Series and alerts as kube-prometheus-stack labels and drops them, and servers that have less than a Prometheus.
import { prometheusRoot, startPrometheus } from '@bowline/lab/services/prometheus';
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
const MINUTE = 60;
const HOUR = 3600;
const DAY = 24 * HOUR;
const APPS = ['web', 'web-worker', 'regressed', 'sawing', 'levelled', 'unlimited', 'unscraped', 'shrunk'];
/** What the stack adds to each series of kube-state-metrics. */
const EXPORTER = { job: 'kube-state-metrics', service: 'kps-kube-state-metrics', pod: 'kps-kube-state-metrics-x2x7k' };

/** In Gi of 10, by the seconds before now. */
const VOLUMES = {
  // Its cleaning is due in two minutes.
  nightly: (ago) => 8.5 - (6.5 * ((ago + 2 * MINUTE) % DAY)) / DAY,
  // It was full, and somebody cleared it six hours ago.
  refilling: (ago) => (ago > 6 * HOUR ? 9.9 : 8 - ago / HOUR),
  'read-only': () => 9.9,
};

function objectsOf(namespace) {
  const deployments = APPS.map((name) => {
    const limits = name === 'unlimited' ? {} : { memory: '100Mi' };
    const spec = busybox(undefined, { resources: { requests: { memory: '8Mi' }, limits } });
    if (name === 'shrunk') spec.initContainers = [{ ...spec.containers[0], name: 'proxy', restartPolicy: 'Always' }];
    const template = { metadata: { labels: { app: name } }, spec };
    return {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name },
      spec: { selector: { matchLabels: { app: name } }, template },
    };
  });
  const volumes = Object.keys(VOLUMES).flatMap((name) => {
    const accessModes = [name === 'read-only' ? 'ReadOnlyMany' : 'ReadWriteOnce'];
    const common = { accessModes, storageClassName: namespace };
    const volumeName = `${namespace}-${name}`;
    const volume = { ...common, capacity: { storage: '10Gi' }, hostPath: { path: '/unused' } };
    const claim = { ...common, volumeName, resources: { requests: { storage: '10Gi' } } };
    return [
      { apiVersion: 'v1', kind: 'PersistentVolume', metadata: { name: volumeName }, spec: volume },
      { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name }, spec: claim },
    ];
  });
  const spec = { selector: { app: 'levelled' }, ports: [{ port: 80 }] };
  return [
    ...deployments,
    ...volumes,
    { apiVersion: 'v1', kind: 'Service', metadata: { name: 'front' }, spec },
    { apiVersion: 'v1', kind: 'ResourceQuota', metadata: { name: 'team' }, spec: { hard: { configmaps: '9' } } },
  ];
}

function historyOf(namespace, pods, node) {
  /** With the rows of the sandbox and of the whole pod, and all of it from two scrape jobs. */
  function memory(pod, seconds, mebibytesAt, place = namespace) {
    const rows = [{ container: 'main' }, { container: 'POD' }, {}];
    return ['kubelet', 'cadvisor'].flatMap((job) =>
      rows.map((row) => ({
        name: 'container_memory_working_set_bytes',
        labels: { namespace: place, pod, node, job, ...row },
        seconds,
        intervalSeconds: seconds > HOUR ? 60 : 15,
        value: (ago) => {
          const mebibytes = mebibytesAt(ago);
          return mebibytes && mebibytes * MI;
        },
      })),
    );
  }
  const earlier = (pod, level) => memory(pod, 3 * HOUR, (ago) => (ago > 10 * MINUTE ? level : undefined));
  const rising = (ago) => 65 - (55 * ago) / (5 * MINUTE);
  const use = ([claim, usedAt]) => {
    const common = { labels: { namespace, persistentvolumeclaim: claim }, seconds: 2 * DAY, intervalSeconds: 60 };
    return [
      { ...common, name: 'kubelet_volume_stats_used_bytes', value: (ago) => usedAt(ago) * GI },
      { ...common, name: 'kubelet_volume_stats_available_bytes', value: (ago) => (10 - usedAt(ago)) * GI },
    ];
  };
  return [
    ...['web', 'web-worker', 'regressed'].flatMap((app) => memory(pods[app], 5 * MINUTE, rising)),
    ...earlier('web-7d4b9c6f8-x2x7k', 70),
    ...earlier('regressed-7d4b9c6f8-x2x7k', 20),
    ...'bcdfghjkl'.split('').flatMap((letter) => earlier(`shrunk-7d4b9c6f8-x2x7${letter}`, 40)),
    ...memory(pods.shrunk, 5 * MINUTE, () => 10),
    ...memory(pods.sawing, 3 * HOUR, (ago) => 85 - (50 * (ago % 1000)) / 1000),
    ...memory(pods.levelled, 3 * HOUR, (ago) => 80 - 70 * Math.exp((ago - 3 * HOUR) / 1800)),
    ...memory(pods.levelled, 3 * HOUR, () => 99, 'elsewhere'),
    ...memory(pods.unlimited, 3 * HOUR, () => 900),
    ...Object.entries(VOLUMES).flatMap(use),
  ];
}

function rulesOf(namespace, address) {
  const rule = (alert, labels) => ({ alert, expr: 'vector(1)', labels: { severity: 'warning', namespace, ...labels } });
  const ofNode = { namespace: 'monitoring', job: 'node-exporter', instance: `${address}:9100`, pod: 'exporter-x2x7k' };
  return [
    rule('KubeQuotaExceeded', { ...EXPORTER, resourcequota: 'team' }),
    rule('TooManySecrets', EXPORTER),
    rule('CertificateNotReady', { exported_namespace: namespace, namespace: 'certs', pod: 'cert-manager-x2x7k' }),
    rule('HighErrorRate', { service: 'front', severity: 'critical' }),
    rule('DeadMansSwitch', { severity: 'critical' }),
    rule('InfoInhibitor', { severity: 'none' }),
    rule('NodeFilesystemAlmostOutOfSpace', ofNode),
  ];
}

describeNode('metrics', () => {
  describeWith(prometheusRoot, 'as the usual stacks have them', () => {
    let namespace, pods, node, url, client, report, findings;

    /** A busy machine may make Prometheus too slow for one diagnosis. */
    const diagnose = (who, args = {}) =>
      eventually(async () => {
        const text = await who.text(
          'k8s_diagnose',
          { ...args, format: 'json' },
          { meta: { 'bowline/max-bytes': 1e6 } },
        );
        expect(text).not.toContain('in time');
        return JSON.parse(text);
      });
    const alertsIn = (found) =>
      found.findings.flatMap(({ object, alerts }) => alerts?.map(({ name }) => `${object.kind} ${name}`) ?? []).sort();

    async function connectTo(options) {
      const prometheus = await startPrometheus(options);
      onTestFinished(prometheus.stop);
      return connectK8s({ namespace, prometheus: { url: prometheus.url } });
    }

    beforeAll(async () => {
      namespace = await freshNamespace();
      await apply(objectsOf(namespace), namespace);
      const volumes = Object.keys(VOLUMES).map((name) => `pv/${namespace}-${name}`);
      atFileEnd(() => kubectl(['delete', '--wait=false', ...volumes]));
      const items = await eventually(async () => {
        await kubectl(['wait', '-n', namespace, '--for=condition=Available', 'deploy', '--all']);
        await kubectl(['wait', '-n', namespace, '--for=jsonpath={.status.phase}=Bound', 'pvc', '--all']);
        return JSON.parse(await kubectl(['get', 'pods', '-n', namespace, '-o', 'json'])).items;
      });
      pods = Object.fromEntries(items.map(({ metadata }) => [metadata.labels.app, metadata.name]));
      node = items[0].spec.nodeName;
      const [{ address }] = (await live('node', node, namespace)).status.addresses;
      const prometheus = await startPrometheus({
        history: historyOf(namespace, pods, node),
        rules: rulesOf(namespace, address),
      });
      atFileEnd(prometheus.stop);
      url = prometheus.url;
      await eventually(async () => (await (await fetch(`${url}/api/v1/alerts`)).text()).includes('NodeFilesystem'));
      client = await connectK8s({ namespace, prometheus: { url } });
      report = await diagnose(client);
      const measured = report.findings.filter(({ rule }) => rule !== 'alert-firing');
      findings = Object.fromEntries(measured.map((one) => [one.object.name, one]));
    });

    it('leaves healthy memory and volumes alone, and names a volume that fills again', () => {
      expect(Object.keys(findings).sort()).toEqual(['refilling', 'regressed', 'web-worker']);
      expect(findings.refilling.cause).toMatch(/80% full.* fills in about (?:2h|1h5\dm)/);
    });

    it("tells a warm-up from a leak by the workload's earlier pods, and says where it cannot", () => {
      const lead = report.leads.find(({ object }) => object.name === 'web');
      expect(lead.text).toContain('looks like a warm-up: its other runs levelled off at 70Mi');
      expect(findings.regressed.cause).toContain('as with a leak:');
      expect(findings['web-worker'].cause).toContain('as with a leak or a warm-up');
    });

    it('says which pods have no series', async () => {
      expect(report.not_checked).toEqual([
        { what: expect.stringMatching(/^the CPU and memory of unscraped-\S+$/), why: 'no series in Prometheus' },
      ]);
      const text = await client.text('k8s_diagnose', { kind: 'deploy', name: 'unscraped' });
      expect(text).toMatch(/^No problems found .*, in what could be checked/);
    });

    it("does not take the exporter's pod for a pod that is gone", () => {
      expect(alertsIn(report)).toEqual([
        'Alert CertificateNotReady',
        'Alert TooManySecrets',
        'ResourceQuota KubeQuotaExceeded',
        'Service HighErrorRate',
      ]);
    });

    it("gives a workload its Service's alerts, and a node those of its exporter", async () => {
      expect(alertsIn(await diagnose(client, { kind: 'deploy', name: 'levelled' }))).toEqual(['Service HighErrorRate']);
      const scoped = await connectK8s({ namespace, prometheus: { url }, scope: { namespaces: [namespace] } });
      const ofNode = await diagnose(scoped, { kind: 'node', name: node });
      expect(alertsIn(ofNode)).toEqual(['Node NodeFilesystemAlmostOutOfSpace']);
      expect(JSON.stringify(ofNode)).not.toContain('monitoring');
    });

    it('shows a node without its root cgroup, and the present pod among many that are gone', async () => {
      const ofNode = await client.text('k8s_metrics', { kind: 'node', name: node });
      expect(ofNode).toMatch(/Memory of the node.*\n.* the sum of its containers: latest 1\.3Gi/);
      const text = await client.text('k8s_metrics', { kind: 'deploy', name: 'shrunk' });
      expect(text).toMatch(/8 of 10[^]*steady at 10Mi.* of its limit of 100Mi/);
    });

    it('claims no check of alerts without rules, and none of memory from the rows of whole pods', async () => {
      const labels = { namespace, pod: pods.web };
      const history = [{ name: 'container_memory_working_set_bytes', labels, seconds: HOUR, value: () => MI }];
      const { coverage } = await diagnose(await connectTo({ history }));
      expect(coverage).toMatch(/: nothing; not checked.*: CPU throttling, firing alerts, memory use, volume use\./);
    });

    it("finds a sidecar's limit among those of kube-state-metrics", async () => {
      const series = (name, container, mebibytes, more) => {
        const labels = { namespace, pod: pods.shrunk, container, ...more };
        return { name, labels, seconds: HOUR, value: () => mebibytes * MI };
      };
      const history = [
        series('container_memory_working_set_bytes', 'main', 10),
        series('container_memory_working_set_bytes', 'proxy', 97),
        series('kube_pod_container_resource_limits', 'main', 100, { resource: 'memory' }),
        series('kube_pod_init_container_resource_limits', 'proxy', 100, { resource: 'memory' }),
      ];
      const found = await diagnose(await connectTo({ history }));
      expect(found.findings.map(({ cause }) => cause)).toEqual([expect.stringMatching(/proxy.* stays at 97Mi/)]);
    });

    it('reads the alerts that another program has recorded', async () => {
      const alert = (alertname, alertstate) => {
        return { name: 'ALERTS', labels: { namespace, alertname, alertstate }, seconds: MINUTE, value: () => 1 };
      };
      const store = await connectTo({ history: [alert('Slow', 'firing'), alert('Soon', 'pending')] });
      expect(alertsIn(await diagnose(store))).toEqual(['Alert Slow']);
    });

    it('does not wait long twice for a Prometheus that answers only at first', async () => {
      const stalling = await startStandIn();
      onTestFinished(stalling.stop);
      const empty = { body: { status: 'success', data: { resultType: 'vector', result: [] } } };
      let stallMs = 60_000;
      stalling.answer(({ url: asked }) => {
        if (asked.searchParams.get('query') === '1') return empty;
        return new Promise((resolve) => setTimeout(resolve, stallMs, empty).unref());
      });
      const waiting = await connectK8s({ namespace, prometheus: { url: stalling.url } });
      const args = { kind: 'deploy', name: 'web' };
      await eventually(async () => {
        expect(await waiting.text('k8s_diagnose', args)).toContain('no answer in time');
        expect(stalling.requests.length).toBeGreaterThan(1);
      });
      // The full wait would be enough for a first round of answers, after which it would ask for alerts.
      stallMs = 7000;
      expect(await waiting.text('k8s_diagnose', args)).toContain('no answer in time');
      expect(stalling.requests.map((request) => request.url.pathname)).not.toContain('/api/v1/alerts');
    });
  });
});

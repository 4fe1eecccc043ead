// These faults would disturb every other test, so they get a control plane of their own. Its nodes are written.
import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  busybox,
  describeCluster,
  eventually,
  helmPath,
  kubectlOf,
  Objects,
  run,
  startCluster,
} from '@bowline/lab/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { connectK8s } from '../testing/connect.ts';
import { scratchPath } from './testing/dump.ts';
import { configMap, definition, deployment, jobSpec, object, pod, service } from './testing/objects.ts';
import { findingsAbout, minutesLater, reportOf } from './testing/scenario.ts';

describeCluster('diagnosis of a whole cluster', () => {
  let cluster, kubectl, objects, client;
  const apply = (...args) => objects.apply(...args);
  const setStatus = (kind, name, status, namespace = 'default') =>
    kubectl([
      'patch',
      kind,
      name,
      '-n',
      namespace,
      '--subresource=status',
      '--type=merge',
      '-p',
      JSON.stringify({ status }),
    ]);
  const about = async (name, args: object = { all_namespaces: true }) =>
    findingsAbout(await reportOf(client, args), name);
  const shows = (name, finding, args?) =>
    eventually(async () => expect(await about(name, args)).toMatchObject([finding]));

  async function namespace(name, labels = {}) {
    await apply([
      object('v1', 'Namespace', name, {}, { labels }),
      object('v1', 'ServiceAccount', 'default', {}, { namespace: name }),
    ]);
    return name;
  }

  async function node(name, conditions, spec = {}) {
    const allocatable = { cpu: '2', memory: '4Gi', pods: '1000' };
    await apply(object('v1', 'Node', name, {}, { labels: { pool: name } }));
    await setStatus('node', name, { conditions, allocatable, capacity: allocatable });
    await kubectl(['patch', 'node', name, '--type=merge', '-p', JSON.stringify({ spec: { taints: null, ...spec } })]);
  }

  const READY = { type: 'Ready', status: 'True' };
  const inPool = (pool, container = {}) => ({ ...busybox('true', container), nodeSelector: { pool } });

  beforeAll(async () => {
    cluster = await startCluster({ node: false });
    kubectl = kubectlOf(cluster);
    objects = new Objects(cluster);
    client = await connectK8s({ kubeconfig: cluster.kubeconfig, allow_writes: true }, { approve: () => true });
    await node('fine', [READY, { type: 'DiskPressure', status: 'False' }]);
  });
  afterAll(() => cluster?.stop());

  it('finds nothing in a new cluster', async () => {
    expect(await client.text('k8s_diagnose', { all_namespaces: true })).toMatch(
      /^No problems found in all namespaces \(context lab\)\.\nLooked at: .*$/,
    );
  });

  describe.concurrent('each fault', () => {
    it('a silent node, with the pods that still read as running on it', async () => {
      const ns = await namespace('stranded');
      await node('silent', [{ type: 'Ready', status: 'Unknown', message: 'Kubelet stopped posting node status.' }]);
      await apply(pod('stranded', { ...busybox(), nodeName: 'silent' }), ns);
      const running = { name: 'main', image: 'x', imageID: '', ready: true, restartCount: 0, state: { running: {} } };
      await setStatus('pod', 'stranded', { phase: 'Running', containerStatuses: [running] }, ns);
      await shows(
        'stranded',
        { rule: 'node-down', severity: 'critical', object: { name: 'silent' } },
        { namespace: ns },
      );
      await shows(
        'silent',
        { rule: 'node-down', next: expect.stringContaining('ssh_diagnose') },
        { kind: 'node', name: 'silent' },
      );
      expect(await about('silent', { namespace: 'default' })).toEqual([]);
    });

    it('a node under pressure', async () => {
      await node('full', [READY, { type: 'DiskPressure', status: 'True' }]);
      await shows('full', {
        rule: 'node-pressure',
        cause: 'reports DiskPressure',
        next: expect.stringContaining('ssh_diagnose'),
      });
      expect(await about('fine')).toEqual([]);
    });

    it('taints, and a node with no room left', async () => {
      const ns = await namespace('placing');
      await node('gpu', [READY], { taints: [{ key: 'dedicated', value: 'ml', effect: 'NoSchedule' }] });
      const tolerant = {
        ...inPool('gpu', { resources: { requests: { cpu: '1500m' } } }),
        tolerations: [{ key: 'dedicated', operator: 'Exists' }],
      };
      await apply([pod('intolerant', inPool('gpu')), pod('first', tolerant), pod('second', tolerant)], ns);
      await shows('intolerant', {
        rule: 'taints',
        cause: expect.stringContaining('(gpu) has a taint that it does not tolerate: dedicated=ml:NoSchedule'),
      });
      expect(await about('first')).toEqual([]);
    });

    it('a webhook with no backend, as the cause of what it blocks', async () => {
      const ns = await namespace('guarded');
      const webhook = {
        name: 'policy.example.com',
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        clientConfig: { service: { namespace: ns, name: 'uninstalled' } },
        namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': ns } },
        rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }],
      };
      await apply(
        object('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', 'policy', { webhooks: [webhook] }),
      );
      await eventually(() =>
        expect(kubectl(['run', 'try', '-n', ns, '--image=x', '--dry-run=server'])).rejects.toThrow('webhook'),
      );
      await apply(deployment('blocked', busybox()), ns);
      const finding = {
        rule: 'webhook-backend',
        object: { name: 'policy' },
        cause: expect.stringContaining('guarded/uninstalled, which does not exist'),
      };
      await shows('blocked', finding, { namespace: ns });
      await shows('policy', { affected: [{ kind: 'Deployment', name: 'blocked' }] });
    });

    it('Pod Security', async () => {
      const ns = await namespace('strict', { 'pod-security.kubernetes.io/enforce': 'restricted' });
      await apply(deployment('lax', busybox()), ns);
      await shows('lax', { rule: 'creation-refused' });
      expect((await about('lax'))[0].cause).toContain('the Pod Security level restricted:latest');
    });

    it('an HTTPRoute to a missing Service or port', async () => {
      const ns = await namespace('routes');
      await apply(
        definition('gateway.networking.k8s.io', 'HTTPRoute', {
          'api-approved.kubernetes.io': 'unapproved, for a test',
        }),
      );
      const route = (name, backend, port) =>
        object('gateway.networking.k8s.io/v1', 'HTTPRoute', name, {
          spec: { rules: [{ backendRefs: [{ name: backend, port }] }] },
        });
      const api = service('api', '', 80, { selector: undefined });
      await eventually(() =>
        apply([api, route('good', 'api', 80), route('lost', 'apj', 80), route('astray', 'api', 81)], ns),
      );
      await shows('lost', { rule: 'missing-service' });
      const [{ fixes }] = await about('astray');
      await client.text('k8s_apply', fixes[0].arguments);
      expect([await about('astray'), await about('good')]).toEqual([[], []]);
    });

    it('an object of any other kind, by its conditions or its finalizer', async () => {
      const ns = await namespace('custom');
      await apply(definition('example.com', 'Widget'));
      const widget = (name, status, metadata = {}) =>
        object(
          'example.com/v1',
          'Widget',
          name,
          { status: { conditions: [{ type: 'Ready', status, message: 'no licence' }] } },
          metadata,
        );
      await eventually(() =>
        apply(
          [
            widget('sound', 'True'),
            widget('unsound', 'False'),
            widget('held', 'True', { finalizers: ['example.com/tidy'] }),
          ],
          ns,
        ),
      );
      await kubectl(['delete', 'widgets.example.com', 'held', '-n', ns, '--wait=false']);
      const named = (name) => ({ namespace: ns, kind: 'widget', name });
      await shows('unsound', { rule: 'bad-conditions', evidence: ['Ready=False: no licence'] }, named('unsound'));
      await shows(
        'held',
        { rule: 'stuck-deleting', cause: expect.stringContaining('the finalizer example.com/tidy') },
        named('held'),
      );
      expect(await client.text('k8s_diagnose', named('sound'))).toMatch(
        /^No problems found with Widget sound in custom \(context lab\)\.\nLooked at: .*$/,
      );
    });

    it('a suspended CronJob', async () => {
      const ns = await namespace('cron');
      await apply(
        object('batch/v1', 'CronJob', 'yearly', {
          spec: { schedule: '0 0 29 2 *', suspend: true, jobTemplate: { spec: jobSpec(busybox()) } },
        }),
        ns,
      );
      const lastRun = new Date(Date.now() - 1000).toISOString();
      await setStatus('cronjob', 'yearly', { lastScheduleTime: lastRun, lastSuccessfulTime: lastRun }, ns);
      const [{ rule, fixes }] = await about('yearly');
      expect(rule).toBe('cron-job-suspended');
      await client.text('k8s_apply', fixes[0].arguments);
      expect(await about('yearly')).toEqual([]);
    });

    it('more unhealthy pods than are read one by one', async () => {
      const ns = await namespace('flood');
      await apply(deployment('many', inPool('absent'), { replicas: 320 }), ns);
      await eventually(
        async () => {
          const { findings } = await reportOf(client, { namespace: ns });
          expect(findings.map(({ rule, affected }) => [rule, affected.length])).toEqual([['no-node-selected', 320]]);
        },
        { intervalMs: 1000 },
      );
    });
  });

  it('is patient with a full node and with a deletion, but not for ever', async () => {
    await apply({ ...configMap('kept', {}), metadata: { name: 'kept', finalizers: ['example.com/tidy'] } }, 'default');
    await kubectl(['delete', 'configmap', 'kept', '--wait=false']);
    expect(await about('kept')).toEqual([]);
    await minutesLater(6, async () => {
      expect(await about('kept')).toMatchObject([{ rule: 'stuck-deleting' }]);
      expect(await about('second')).toMatchObject([
        { cause: 'cannot be scheduled: it requests 1500m cpu; no node has that much free' },
      ]);
    });
  });

  it('reports a Helm release that failed or is stuck, until a later revision is deployed', async () => {
    const ns = await namespace('charts');
    const chart = join(cluster.folder, 'chart');
    await mkdir(join(chart, 'templates'), { recursive: true });
    await writeFile(join(chart, 'Chart.yaml'), 'apiVersion: v2\nname: site\nversion: 1.0.0\n');
    await writeFile(
      join(chart, 'templates/map.yaml'),
      'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: site }\ndata: { "{{ .Values.key }}": x }\n',
    );
    const upgrade = async (key) =>
      run(await helmPath(), [
        'upgrade',
        '--install',
        'site',
        chart,
        '-n',
        ns,
        '--kubeconfig',
        cluster.kubeconfig,
        '--set',
        `key=${key}`,
      ]);
    const findings = async () => (await reportOf(client, { namespace: ns })).findings;
    await upgrade('good');
    await expect(upgrade('not valid')).rejects.toThrow('UPGRADE FAILED');
    expect(await findings()).toMatchObject([
      {
        rule: 'helm-release',
        cause: expect.stringMatching(/^revision 2 failed .* revision 1 is the last that was deployed$/),
      },
    ]);
    await upgrade('better');
    expect(await findings()).toEqual([]);

    await kubectl(['label', 'secret', 'sh.helm.release.v1.site.v3', '-n', ns, '--overwrite', 'status=pending-upgrade']);
    expect(await findings()).toEqual([]);
    expect(await minutesLater(11, findings)).toMatchObject([
      { cause: expect.stringContaining('pending-upgrade for 11m') },
    ]);
  });

  it('reports an APIService with no backend', async () => {
    const spec = {
      group: 'gone.example.com',
      version: 'v1',
      groupPriorityMinimum: 100,
      versionPriority: 100,
      service: { namespace: 'default', name: 'gone' },
    };
    await apply(object('apiregistration.k8s.io/v1', 'APIService', 'v1.gone.example.com', { spec }));
    await shows('v1.gone.example.com', {
      rule: 'api-service-down',
      evidence: [expect.stringContaining('ServiceNotFound')],
    });
    expect(await about('v1.apps')).toEqual([]);
  });

  it('fails, and does not call a cluster healthy, when it cannot be reached', async () => {
    const kubeconfig = scratchPath('kubeconfig');
    await copyFile(cluster.kubeconfig, kubeconfig);
    await cluster.stop();
    expect(await (await connectK8s({ kubeconfig })).error('k8s_diagnose')).toContain('No answer from');
  });
});

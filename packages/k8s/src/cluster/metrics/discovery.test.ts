// A cluster of its own, since every diagnosis in a cluster finds a Service with these labels.
import { prometheusRoot, startPrometheus } from '@bowline/lab/services/prometheus';
import { startStandIn } from '@bowline/lab/services/stand-in';
import {
  atFileEnd,
  describeWith,
  eventually,
  exposeAsService,
  kubeletScrapeConfig,
  kubernetesPrograms,
  manualPages,
  Objects,
  startCluster,
} from '@bowline/lab/testing';
import { connectInProcess } from '@bowline/kit/testing';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { server } from '../../server.ts';

const LABELS = { 'operated-prometheus': 'true' };
const HALF_A_MEGABYTE = '$(head -c 500000 /dev/zero | tr "\\0" x)';
/** The throttled pod's limit keeps it to a fiftieth of a core. */
const PODS = {
  throttled: { script: 'while :; do :; done', limits: { cpu: '20m', memory: '32Mi' } },
  'not-throttled': { script: 'while :; do sleep 1; done', limits: { cpu: '200m', memory: '32Mi' } },
  leaking: {
    script: `i=0; while :; do i=$((i+1)); eval 'v'$i'=${HALF_A_MEGABYTE}'; sleep 1; done`,
    limits: { memory: '32Mi' },
  },
  'not-leaking': { script: `while :; do v=${HALF_A_MEGABYTE}; sleep 1; done`, limits: { memory: '32Mi' } },
};

const namespaceNamed = (name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });

describeWith(
  () => Promise.all([kubernetesPrograms(), prometheusRoot()]),
  'with nothing configured',
  () => {
    let cluster, objects, prometheus, planted;

    async function call(tool, args, section = {}) {
      const client = await connectInProcess(server, { kubeconfig: cluster.kubeconfig, namespace: 'shop', ...section });
      return client.call(tool, args).finally(() => client.close());
    }

    beforeAll(async () => {
      cluster = await startCluster({ measureSeconds: 1 });
      atFileEnd(cluster.stop);
      objects = new Objects(cluster);
      await objects.apply(['shop', 'tenant', 'telemetry', 'monitoring'].map(namespaceNamed));
      const pods = Object.entries(PODS).map(([name, { script, limits }]) => {
        const container = { name: 'main', image: cluster.image, command: ['sh', '-c', script], resources: { limits } };
        return {
          apiVersion: 'v1',
          kind: 'Pod',
          metadata: { name },
          spec: { terminationGracePeriodSeconds: 0, containers: [container] },
        };
      });
      await eventually(() => objects.apply(pods, 'shop'));
      const scrapeConfigs = cluster.node.name
        ? [{ ...(await kubeletScrapeConfig(cluster)), scrape_interval: '2s' }]
        : [];
      prometheus = await startPrometheus({ scrapeConfigs });
      atFileEnd(prometheus.stop);
      planted = await startStandIn();
      atFileEnd(planted.stop);
    });

    it('says in one line that there is no Prometheus', async () => {
      const { text } = await call('k8s_diagnose', { namespace: 'default' });
      expect(text).toMatch(
        /^No problems found in default \(context lab\)\.\n.* Metrics and alerts were not checked: no Prometheus was found\./,
      );
      expect((await call('k8s_metrics', {})).text).toContain('no Prometheus was found');
    });

    it("gives a tenant's Service no credential and no name, and believes nothing of it", async () => {
      const guess = { metric: { namespace: 'shop', pod: 'leaking' }, value: [0, '1'] };
      planted.answer({ body: { status: 'success', data: { resultType: 'vector', result: [guess] } } });
      await exposeAsService(cluster, { namespace: 'tenant', name: 'prometheus', url: planted.url, labels: LABELS });
      await eventually(async () =>
        expect((await call('k8s_metrics', {})).text).toContain('it does not know these pods'),
      );
      await eventually(async () =>
        expect((await call('k8s_diagnose', {})).text).toContain('it does not know these pods'),
      );
      expect(planted.requests.length).toBeGreaterThan(1);
      for (const { url, headers } of planted.requests) {
        expect(Object.keys(headers).join()).not.toMatch(/authorization|impersonate|cookie/);
        expect(url.href + JSON.stringify(headers)).not.toMatch(/shop|leaking|eyJ/);
      }
    });

    it('says so when RBAC forbids the proxy', async () => {
      const { text } = await call('k8s_metrics', {}, { kubeconfig: cluster.readOnly.kubeconfig });
      expect(text).toMatch(/forbidden: .* takes get on services\/proxy/);
    });

    it('says what to do about one that wants a login, although another has failed first', async () => {
      const down = await startStandIn();
      onTestFinished(down.stop);
      down.answer({ status: 503 });
      planted.answer({ status: 401 });
      await exposeAsService(cluster, { namespace: 'monitoring', name: 'down', url: down.url, labels: LABELS });
      onTestFinished(() => objects.remove('service', 'down', 'monitoring'));
      await eventually(async () => {
        expect((await call('k8s_metrics', {})).text).toContain('wants a login, which takes url and headers_env');
        expect(down.requests.length).toBeGreaterThan(0);
      });
    });

    it('names a pod that is throttled and one that leaks, in one call, and not their twins', async ({ skip }) => {
      if (!cluster.node.name) skip();
      await exposeAsService(cluster, { namespace: 'telemetry', name: 'real', url: prometheus.url, labels: LABELS });
      onTestFinished(() => objects.remove('pod', 'throttled', 'shop'));
      const report = await eventually(async () => {
        await new Promise((resolve) => setTimeout(resolve, 2000));
        const found = JSON.parse((await call('k8s_diagnose', { format: 'json' })).text);
        const causes = Object.fromEntries(found.findings.map(({ object, cause }) => [object.name, cause]));
        // On a slow machine the leak may have reached the limit by now.
        expect(causes).toEqual({
          throttled: expect.stringMatching(/throttled in (?:9\d|100)%/),
          leaking: expect.stringMatching(/ a (?:quick )?leak/),
        });
        return found;
      });
      expect(report.coverage).toContain('From Prometheus at telemetry/real:web');

      const { text } = await call('k8s_metrics', { kind: 'node', name: cluster.node.name, since: '5m' });
      expect(text).toMatch(/Memory of the node \(working set\):\n.* of its capacity/);
      expect(text).toMatch(/Throttled share.*:\n.* shop\/throttled\/main: /);
      const scoped = await call('k8s_metrics', { kind: 'pod', name: 'throttled' }, { scope: { namespaces: ['shop'] } });
      expect(scoped.text).toMatch(/from the cluster's Prometheus\.\nCPU:\n.* of its limit of 20m/);
    });

    it("reaches a named Service with the manual's Role alone", async () => {
      const page = manualPages().find(({ path }) => path.endsWith('kubernetes-metrics.md'));
      const [, manifests] = /```yaml\n([^]*?)```/.exec(page.text);
      await objects.apply(
        manifests.replace('name: bowline-k8s, namespace: bowline', 'name: lab-read-only, namespace: kube-public'),
      );
      await exposeAsService(cluster, { namespace: 'monitoring', name: 'prometheus-operated', url: prometheus.url });
      const section = {
        kubeconfig: cluster.readOnly.kubeconfig,
        prometheus: { service: 'monitoring/prometheus-operated:web' },
      };
      await eventually(async () =>
        expect((await call('k8s_metrics', { query: 'vector(7)' }, section)).text).toContain('steady at 7'),
      );
    });

    it('asks nothing when it is switched off', async () => {
      planted.answer({ status: 500 });
      expect((await call('k8s_diagnose', {}, { prometheus: false })).text).toContain(
        'not checked: k8s.prometheus is false',
      );
      expect(planted.requests).toEqual([]);
    });
  },
);

import { beforeAll, expect, it, vi } from 'vitest';
import {
  apply,
  busybox,
  describeCluster,
  describeNode,
  eventually,
  freshNamespace,
  kubectl,
  lab,
} from '../testing/index.ts';
import { kubectlOf, openCluster } from './cluster.ts';
import { hasEgress } from './egress.ts';

const whoAmI = ['auth', 'whoami', '--output=jsonpath={.status.userInfo.username}'];

describeCluster('the users', () => {
  it('have the names and rights that the lab states', async () => {
    const namespace = await freshNamespace();
    const [readOnly, certificate] = [lab.readOnly, lab.certificate].map((user) => kubectlOf({ ...lab, ...user }));
    const create = ['create', 'configmap', 'probe', '--dry-run=server', '--namespace'];

    expect(await kubectl(whoAmI)).toBe(lab.admin.name);
    expect(await readOnly(whoAmI)).toBe(lab.readOnly.name);
    expect(await certificate(whoAmI)).toBe(lab.certificate.name);
    await readOnly(['get', 'pods', '--namespace', namespace]);
    await expect(readOnly([...create, namespace])).rejects.toThrow('forbidden');
    await certificate([...create, namespace]);
    await expect(certificate([...create, 'kube-system'])).rejects.toThrow('forbidden');
  });

  it('are also set up in a cluster that BOWLINE_LAB_KUBECONFIG names', async () => {
    vi.stubEnv('BOWLINE_LAB', '').stubEnv('BOWLINE_LAB_KUBECONFIG', lab.kubeconfig);
    const adopted = await openCluster().finally(vi.unstubAllEnvs);
    expect(adopted.folder).not.toBe(lab.folder);
    expect(await kubectlOf({ ...adopted, ...adopted.certificate })(whoAmI)).toBe(lab.certificate.name);
    await adopted.stop();
  });
});

describeNode('the node', () => {
  let inNamespace;
  const pod = (name, spec) => ({ apiVersion: 'v1', kind: 'Pod', metadata: { name }, spec });
  const status = (name) => inNamespace('get', 'pod', name, '--output=jsonpath={.status.containerStatuses}');

  beforeAll(async () => {
    const namespace = await freshNamespace();
    inNamespace = (...args) => kubectl(['--namespace', namespace, ...args]);
    const readinessProbe = { httpGet: { port: 80, path: '/hosts' }, periodSeconds: 1 };
    await apply(
      [
        {
          ...pod('web', busybox('echo serving; httpd -f -h /etc', { readinessProbe })),
          metadata: { name: 'web', labels: { app: 'web' } },
        },
        {
          apiVersion: 'v1',
          kind: 'Service',
          metadata: { name: 'site' },
          spec: { selector: { app: 'web' }, ports: [{ port: 8080, targetPort: 80 }] },
        },
        pod('crashing', busybox('exit 1')),
        pod('greedy', busybox('sleep 1; exec tail /dev/zero', { resources: { limits: { memory: '24Mi' } } })),
      ],
      namespace,
    );
  });

  it('probes pods, and serves their logs and exec', async () => {
    await inNamespace('wait', '--for=condition=Ready', 'pod/web', '--timeout=150s');
    expect(await inNamespace('logs', 'web')).toBe('serving\n');
    expect(await inNamespace('exec', 'web', '--', 'hostname')).toBe('web\n');
  });

  it('resolves the names of Services and routes to their pods, and resolves no other name', async () => {
    const fetchInPod = (url) => inNamespace('exec', 'web', '--', 'timeout', '20', 'wget', '-qO-', url);
    await eventually(async () => expect(await fetchInPod('http://site:8080/hostname')).toBe('web\n'));
    await expect(fetchInPod('http://sight:8080/')).rejects.toThrow('bad address');
  });

  it.runIf(hasEgress(lab))("lets the API server's proxy reach a pod through its Service", async () => {
    const namespace = await inNamespace('get', 'service', 'site', '--output=jsonpath={.metadata.namespace}');
    const path = `/api/v1/namespaces/${namespace}/services/site:8080/proxy/hostname`;
    await eventually(async () => expect(await kubectl(['get', '--raw', path])).toBe('web\n'));
  });

  it.each([
    ['crashing', 'CrashLoopBackOff'],
    ['greedy', 'OOMKilled'],
  ])('reports the %s pod as %s', async (name, reason) => {
    await eventually(async () => expect(await status(name)).toContain(reason));
  });
});

import { apply, busybox, describeNode, eventually, freshNamespace, kubectl, lab, live } from '@bowline/lab/testing';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { connectK8s } from '../testing/connect.ts';
import { folderWith } from '../testing/kubeconfigs.ts';
import { changeIdOf, configMap, connectWriter, manifestOf, planIdOf, workload } from '../testing/writer.ts';

describeNode('the granular toolset', () => {
  let namespace, node, client;
  const called = new Set();
  const call = (name, args) => (called.add(name), client.call(name, args));
  async function write(name, args) {
    const { text, isError } = await call(name, args);
    if (isError) throw new Error(text);
    return changeIdOf(text);
  }
  const specOf = async (kind, name) => (await live(kind, name, namespace)).spec;

  beforeAll(async () => {
    namespace = node = await freshNamespace('granular');
    const folder = folderWith({ 'map.yaml': configMap('from-file', {}) });
    const scope = { kube_manifest_paths: [folder], exec_allowed_pods: ['solo'], exec_allowed_commands: ['echo'] };
    client = await connectK8s({ toolset: 'granular', namespace, allow_writes: true, scope }, { approve: () => true });
    const backend = { service: { name: 'web', port: { number: 80 } } };
    const named = (apiVersion, kind, name, rest) => ({ apiVersion, kind, metadata: { name }, ...rest });
    await apply(
      [
        named('v1', 'Pod', 'solo', { spec: busybox('echo hello; sleep 3600') }),
        named('v1', 'Service', 'web', { spec: { ports: [{ port: 80 }] } }),
        named('v1', 'Secret', 'db', { stringData: { phrase: 'swordfish' } }),
        named('v1', 'Node', node),
        named('networking.k8s.io/v1', 'Ingress', 'door', { spec: { defaultBackend: backend } }),
        configMap('settings', { level: 'info' }),
        workload('web'),
      ],
      namespace,
    );
    await kubectl(['wait', '-n', namespace, 'pod/solo', '--for=condition=Ready', '--timeout=150s']);
  });
  afterAll(() => kubectl(['delete', 'node', node, '--ignore-not-found']));

  it.each([
    ['k8s_get_pods', {}, /\nsolo +1\/1 +Running/],
    ['k8s_describe_pod', { name: 'solo' }, /Phase: Running/],
    ['k8s_logs', { name: 'solo' }, /\nhello$/],
    ['k8s_get_nodes', {}, /\ngranular-/],
    ['k8s_get_deployments', { name: 'web' }, /Rollout: complete/],
    ['k8s_rollout_status', { name: 'web' }, /rollout complete.*\nPods.*\n {2}none$/],
    ['k8s_rollout_history', { name: 'web' }, /\.\nHistory.*\n {2}revision 1/],
    ['k8s_get_services', {}, /\nweb +ClusterIP/],
    ['k8s_get_ingress', {}, /\ndoor /],
    ['k8s_get_configmaps', { name: 'settings' }, /level: info/],
    ['k8s_get_secrets', { name: 'db' }, /phrase: '\[bowline:redacted\] 9 bytes'/],
    ['k8s_get_namespaces', { filter: 'kube-system' }, /\nkube-system +Active/],
    ['k8s_get_events', { name: 'solo' }, /Normal Scheduled/],
    ['k8s_top_nodes', {}, /no metrics API/],
    ['k8s_top_pods', {}, /no metrics API/],
    ['k8s_top_cluster', {}, /no metrics API/],
    ['k8s_wait', { kind: 'pod', name: 'solo', for: 'Ready' }, /solo.*Ready/],
    ['k8s_diagnose', {}, /^No problems found in granular-/],
    ['k8s_changes', { kind: 'configmap' }, /ConfigMap settings/],
    ['k8s_reach', { from: 'pod/solo', to: 'web' }, /^Blocked at the endpoints/],
    ['k8s_access', { verb: 'get', resource: 'pods' }, /^Yes/],
    ['k8s_metrics', {}, /no Prometheus was found/],
    ['helm_list', {}, /^No Helm releases/],
    ['helm_history', { release: 'web' }, /no Helm release "web"/],
    ['kustomize_build', {}, /needs k8s.scope.kustomize_paths/],
    ['argocd_app_list', {}, /Argo CD (?:is not installed|application)/],
    ['argocd_app_sync', { name: 'absent' }, /Argo CD is not installed|"absent" was not found/],
    ['k8s_exec', { pod: 'solo', command: ['echo', 'inside'] }, /inside/],
    ['k8s_plan', { action: 'restart', kind: 'deploy', name: 'web' }, /\nplan: \w+$/],
  ])('answers %s', (name, args, pattern) =>
    eventually(async () => expect((await call(name, args)).text).toMatch(pattern)),
  );

  it('changes pods', async () => {
    await write('k8s_label_pod', { name: 'solo', values: { team: 'shop' } });
    await write('k8s_annotate_pod', { name: 'solo', values: { note: 'seen' } });
    expect((await live('pod', 'solo', namespace)).metadata).toMatchObject({
      labels: { team: 'shop' },
      annotations: { note: 'seen' },
    });
    await write('k8s_delete_pod', { name: 'solo' });
    await eventually(async () => expect(await live('pod', 'solo', namespace)).toBeUndefined());
  });

  it('changes nodes', async () => {
    for (const [name, isCordoned] of [
      ['k8s_cordon_node', true],
      ['k8s_uncordon_node', undefined],
      ['k8s_drain_node', true],
    ]) {
      await write(name, { name: node });
      expect((await specOf('node', node)).unschedulable).toBe(isCordoned);
    }
  });

  it('changes Deployments, and undoes', async () => {
    await write('k8s_restart_deployment', { name: 'web' });
    expect((await specOf('deploy', 'web')).template.metadata).toHaveProperty('annotations');
    await eventually(() => write('k8s_rollout_undo', { name: 'web' }));
    const change = await write('k8s_scale_deployment', { name: 'web', replicas: 1 });
    const scaled = await specOf('deploy', 'web');
    expect([scaled.replicas, scaled.template.metadata.annotations]).toEqual([1, undefined]);
    await write('k8s_undo', { change });
    expect((await specOf('deploy', 'web')).replicas).toBe(0);
  });

  it('applies and deletes', async () => {
    await write('k8s_apply_manifest', { manifest: manifestOf(configMap('from-text', {})) });
    await write('k8s_apply_from_file', { path: 'map.yaml' });
    await write('k8s_delete_resource', { kind: 'cm', name: 'settings' });
    expect(await kubectl(['get', 'cm', '-n', namespace, '-o', 'name'])).toMatch(
      /^configmap\/from-file\nconfigmap\/from-text\n(?!.*settings)/s,
    );
  });

  it('lets no argument turn one operation into another', async () => {
    expect(await client.error('k8s_delete_pod', { name: 'web', kind: 'deploy' })).toContain('was not run');
    expect(await client.error('k8s_get_pods', { view: 'logs' })).toContain('was not run');
  });

  it('has the plans and the scope of k8s_plan', async () => {
    const writer = await connectWriter({ toolset: 'granular', namespace, scope: { scale_replica_cap: 1 } });
    const args = { name: 'web', replicas: 1 };
    const plan = planIdOf(await writer.plan({ action: 'scale', kind: 'deploy', ...args }));
    expect(await writer.error('k8s_scale_deployment', args)).toMatch(new RegExp(`^Refused.*\nplan: ${plan}$`, 's'));
    expect(await writer.text('k8s_scale_deployment', { ...args, plan })).toContain('changed Deployment');
    expect(await writer.error('k8s_scale_deployment', { ...args, replicas: 2 })).toContain('scale_replica_cap');
  });

  it('has no name that was not called above', async () => {
    expect((await call('k8s_login', { server: lab.server, token: lab.readOnly.token })).text).toContain(
      lab.readOnly.name,
    );
    expect(new Set((await client.tools()).map(({ name }) => name))).toEqual(called);
  });
});

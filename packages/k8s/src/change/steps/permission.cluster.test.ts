import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { apply, describeCluster, freshNamespace, lab } from '@bowline/lab/testing';
import { beforeAll, expect, it } from 'vitest';
import { connectK8s } from '../../testing/connect.ts';
import { configMap, connectWriter, manifestOf, workload } from '../../testing/writer.ts';

describeCluster('where a write may go', () => {
  let namespace;
  const label = { action: 'label', kind: 'deploy', name: 'web', values: { a: 'b' } };
  const refusal = async (client, args) => {
    const { text, failure } = await client.call('k8s_plan', args);
    return failure === 'refused' ? text : `not refused: ${failure}`;
  };
  beforeAll(async () => {
    namespace = await freshNamespace();
    await apply(workload('web'), namespace);
  });

  it('has no writing tools without allow_writes', async () => {
    const reader = await connectK8s();
    const names = (await reader.tools()).map(({ name }) => name);
    expect(names.filter((name) => /plan|apply|exec|wait/.test(name))).toEqual(['k8s_wait']);
    expect(await reader.error('k8s_apply', label)).toContain('switched off');
  });

  it('writes only in the contexts that allow_writes lists', async () => {
    expect(await refusal(await connectWriter({ namespace, allow_writes: ['staging-*'] }), label)).toContain(
      'allow_writes does not cover the context "lab"',
    );
    expect(await (await connectWriter({ namespace, allow_writes: ['l*'] })).plan(label)).toContain('plan: ');
  });

  it('says who may not write', async () => {
    const viewer = await connectWriter({ namespace, kubeconfig: lab.readOnly.kubeconfig });
    expect(await viewer.error('k8s_plan', label)).toMatch(/Forbidden.*cannot patch resource "deployments"/);
  });

  it('keeps to scope.namespaces, for each document and for Namespaces themselves', async () => {
    const k8s = await connectWriter({ scope: { namespaces: [namespace, 'default'] } });
    expect(await refusal(k8s, label)).toContain('must name its namespace');
    expect(await refusal(k8s, { action: 'apply', manifest: manifestOf(configMap('a', {})) })).toContain(
      'must name its namespace',
    );
    const manifest = manifestOf(configMap('a', {}, { namespace }), configMap('a', {}, { namespace: 'kube-system' }));
    expect(await refusal(k8s, { action: 'apply', manifest })).toContain(
      '"kube-system" is outside k8s.scope.namespaces',
    );
    expect(await refusal(k8s, { ...label, kind: 'ns', name: 'kube-public' })).toContain('k8s.scope.namespaces');
    expect(await k8s.plan({ ...label, kind: 'ns', name: namespace })).toContain('plan: ');
    expect(await k8s.plan({ ...label, kind: 'clusterrole', name: 'view' })).toContain('plan: ');
  });

  it('keeps to enabled_resource_kinds, in undo and in the list of changes too', async () => {
    const open = await connectWriter({ namespace });
    const { change } = await open.write({ action: 'apply', manifest: manifestOf(configMap('kinds', {})) });
    const k8s = await connectWriter({ namespace, scope: { enabled_resource_kinds: ['deploy'] } }, open.state);
    expect(await k8s.plan(label)).toContain('plan: ');
    expect(await refusal(k8s, { action: 'apply', manifest: manifestOf(configMap('a', {})) })).toContain(
      'enabled_resource_kinds',
    );
    expect(await refusal(k8s, { action: 'undo', change })).toContain('enabled_resource_kinds');
    expect(await k8s.text('k8s_get', { kind: 'changes' })).toMatch(/^0 changes/);
  });

  it('holds scale_replica_cap by whichever action the count is set', async () => {
    const k8s = await connectWriter({ namespace, scope: { scale_replica_cap: 3 } });
    const web = { kind: 'deploy', name: 'web' };
    const spec = { maxReplicas: 4, scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' } };
    const autoscaler = {
      apiVersion: 'autoscaling/v2',
      kind: 'HorizontalPodAutoscaler',
      metadata: { name: 'web' },
      spec,
    };
    const elsewhere = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: `${namespace}-new` } };
    for (const args of [
      { action: 'scale', ...web, replicas: 4 },
      { action: 'patch', ...web, patch: 'spec: {replicas: 4}' },
      { action: 'patch', ...web, patch: '[{op: replace, path: /spec/replicas, value: 4}]' },
      { action: 'apply', manifest: manifestOf(workload('new', { spec: { replicas: 4 } })) },
      { action: 'apply', manifest: manifestOf(autoscaler) },
      {
        action: 'apply',
        namespace: elsewhere.metadata.name,
        manifest: manifestOf(elsewhere, workload('new', { spec: { replicas: 4 } })),
      },
    ]) {
      expect(await refusal(k8s, args)).toContain('would be 4, and k8s.scope.scale_replica_cap is 3');
    }
    expect(await k8s.plan({ action: 'scale', ...web, replicas: 3 })).toContain('plan: ');
  });

  it('reads a path only inside kube_manifest_paths', async () => {
    const [granted, beside] = [join(homedir(), 'deploy'), join(homedir(), 'deploy-old')];
    for (const folder of [join(granted, 'app'), beside]) {
      await mkdir(folder, { recursive: true });
      await writeFile(join(folder, 'a.yaml'), manifestOf(configMap('a', {})));
    }
    await writeFile(join(granted, 'app/b.JSON'), manifestOf(configMap('b', {})));
    await writeFile(join(granted, 'app/README.md'), '# Notes');
    await symlink(beside, join(granted, 'folder'));
    await symlink(join(beside, 'a.yaml'), join(granted, 'file.yaml'));
    const k8s = await connectWriter({ namespace, scope: { kube_manifest_paths: [granted] } });
    const applying = (path) => ({ action: 'apply', path });

    expect(await refusal(await connectWriter({ namespace }), applying(granted))).toContain(
      'needs k8s.scope.kube_manifest_paths',
    );
    for (const path of [
      join(beside, 'a.yaml'),
      `${granted}/../deploy-old/a.yaml`,
      '../absent',
      'folder/a.yaml',
      'file.yaml',
      granted,
    ]) {
      expect(await refusal(k8s, applying(path))).toContain('is outside k8s.scope.kube_manifest_paths');
    }
    expect(await k8s.error('k8s_plan', applying('absent.yaml'))).toContain('There is no file');
    const { id, text } = await k8s.preview('k8s_apply', applying('app'));
    expect(text.match(/^create .*/gm)).toEqual([`create ConfigMap ${namespace}/a`, `create ConfigMap ${namespace}/b`]);
    await writeFile(join(granted, 'app/a.yaml'), manifestOf(configMap('a', { swapped: 'yes' })));
    expect(await k8s.error('k8s_apply', { ...applying('app'), plan: id })).toContain('Nothing was written');
  });
});

import { apply, busybox, describeCluster, eventually, freshNamespace, kubectl, live } from '@bowline/lab/testing';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { configMap, connectWriter, manifestOf, widgetDefinition, workload } from '../../testing/writer.ts';

describeCluster('each action', () => {
  let namespace, k8s;
  const get = (kind, name) => live(kind, name, namespace);
  beforeAll(async () => {
    namespace = await freshNamespace();
    k8s = await connectWriter({ namespace });
  });

  it('scales, to zero too, and undoes it', async () => {
    await apply(workload('scaled', { spec: { replicas: 2, paused: true } }), namespace);
    const { plan, result, change } = await k8s.write({ action: 'scale', kind: 'deploy', name: 'scaled', replicas: 0 });
    expect(plan).toMatch(/^context: lab {2}server: https:/);
    expect(plan).toContain('- spec.replicas: 2\n+ spec.replicas: 0\n\nThis can be undone.\nplan: ');
    expect(result).toContain(`changed Deployment ${namespace}/scaled`);
    expect((await get('deploy', 'scaled')).spec.replicas).toBe(0);
    await k8s.undo(change);
    expect((await get('deploy', 'scaled')).spec.replicas).toBe(2);
  });

  it.each([
    ['label', 'labels'],
    ['annotate', 'annotations'],
  ])('%s sets and removes keys, and undoes it', async (action, field) => {
    const before = { old: 'a', dashed: 'b', kept: 'c' };
    await apply(configMap(action, {}, { [field]: before }), namespace);
    const values = { old: null, 'dashed-': '', 'example.com/new': 7, empty: '' };
    const { plan } = await k8s.write({ action, kind: 'cm', name: action, values });
    expect(plan).toContain(`- metadata.${field}.old: a`);
    expect((await get('cm', action)).metadata[field]).toEqual({ kept: 'c', 'example.com/new': '7', empty: '' });
    await k8s.undo();
    expect((await get('cm', action)).metadata[field]).toEqual(before);
  });

  it.each([
    [undefined, 'spec:\n  template:\n    spec:\n      containers:\n      - {name: main, image: other}'],
    ['strategic', '{"spec":{"template":{"spec":{"containers":[{"name":"main","image":"other"}]}}}}'],
    ['merge', '{"spec":{"template":{"spec":{"containers":[{"name":"main","image":"other"}]}}}}'],
    ['json', '[{"op":"replace","path":"/spec/template/spec/containers/0/image","value":"other"}]'],
  ])('patches with patch_type %s, and undoes it', async (type, patch) => {
    const name = `patched-${type}`;
    await apply(workload(name), namespace);
    const before = await get('deploy', name);
    const { plan } = await k8s.write({ action: 'patch', kind: 'Deployment', name, patch, patch_type: type });
    expect(plan).toContain('+ spec.template.spec.containers[main].image: other');
    // A merge patch replaces the list, and the plan shows what that removes.
    expect(plan.includes('- spec.template.spec.containers[main].command:')).toBe(type === 'merge');
    expect((await get('deploy', name)).spec.template.spec.containers[0].image).toBe('other');
    await k8s.undo();
    expect((await get('deploy', name)).spec).toEqual(before.spec);
  });

  it('deletes, and brings the object back', async () => {
    const service = {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name: 'web' },
      spec: { selector: { app: 'web' }, ports: [{ port: 80 }] },
    };
    await apply(service, namespace);
    const before = await get('svc', 'web');
    const { plan } = await k8s.write({ action: 'delete', kind: 'svc', name: 'web' });
    expect(plan).toContain(`delete Service ${namespace}/web\n- `);
    expect(await get('svc', 'web')).toBeUndefined();
    await k8s.undo();
    expect((await get('svc', 'web')).spec).toEqual(before.spec);
  });

  it('restarts, and says beforehand that this cannot be undone', async () => {
    await apply(workload('restarted'), namespace);
    const { plan } = await k8s.write({ action: 'restart', kind: 'deploy', name: 'restarted' });
    expect(plan).toContain('This cannot be undone.');
    expect((await get('deploy', 'restarted')).spec.template.metadata.annotations).toHaveProperty([
      'kubectl.kubernetes.io/restartedAt',
    ]);
    expect(await k8s.error('k8s_plan', { action: 'undo' })).toMatch(/restart Deployment .* cannot be undone.*name it/);
  });

  it.each(['Deployment', 'StatefulSet', 'DaemonSet'])('rolls a %s back, and undoes it', async (kind) => {
    const name = `rolled-${kind.toLowerCase()}`;
    const script = async () => (await get(kind, name)).spec.template.spec.containers[0].command[2];
    for (const revision of [1, 2, 3]) {
      await apply(workload(name, { kind, script: `sleep ${revision}000` }), namespace);
      await eventually(async () =>
        (await k8s.text('k8s_get', { kind, name, view: 'rollout' })).includes(`revision ${revision} (current)`),
      );
    }
    const args = { action: 'rollback', kind, name };
    expect(await k8s.error('k8s_plan', { ...args, revision: 9 })).toContain('There is no revision 9. It has: 3, 2, 1.');
    expect(await k8s.plan(args)).toContain('+   - sleep 2000');
    await k8s.write({ ...args, revision: 1 });
    expect(await script()).toBe('sleep 1000');
    await k8s.undo();
    expect(await script()).toBe('sleep 3000');
  });

  it('cordons and uncordons, and undoes each', async () => {
    await apply({ apiVersion: 'v1', kind: 'Node', metadata: { name: namespace } });
    onTestFinished(() => kubectl(['delete', 'node', namespace]));
    const isCordoned = async () => (await get('node', namespace)).spec.unschedulable === true;
    const cordon = await k8s.write({ action: 'cordon', name: namespace });
    expect(await isCordoned()).toBe(true);
    const uncordon = await k8s.write({ action: 'uncordon', kind: 'no', name: namespace });
    expect(await isCordoned()).toBe(false);
    await k8s.undo(uncordon.change);
    expect(await isCordoned()).toBe(true);
    await k8s.undo(cordon.change);
    expect(await isCordoned()).toBe(false);
  });

  it('applies a CRD before its objects, scales and patches one, and names what its deletion takes', async () => {
    const group = `${namespace}.example.com`;
    onTestFinished(() => kubectl(['delete', 'crd', `widgets.${group}`, '--ignore-not-found', '--wait=false']));
    const widget = { apiVersion: `${group}/v1`, kind: 'Widget', metadata: { name: 'w' }, spec: { size: 1 } };
    const { plan } = await k8s.write({ action: 'apply', manifest: manifestOf(widget, widgetDefinition(group)) });
    expect(plan).toContain('cannot be undone: it may hold data by then');
    expect(plan).toContain(`not fully checked: its dry run needs CustomResourceDefinition widgets.${group}`);

    const named = { kind: `widgets.${group}`, name: 'w' };
    await eventually(() => k8s.plan({ action: 'scale', ...named, replicas: 3 }));
    await k8s.write({ action: 'scale', ...named, replicas: 3 });
    await k8s.write({ action: 'patch', ...named, patch: 'spec: {colour: red}' });
    expect((await get(named.kind, 'w')).spec).toEqual({ size: 3, colour: 'red' });
    expect(await k8s.error('k8s_plan', { action: 'patch', ...named, patch: '{}', patch_type: 'strategic' })).toContain(
      'takes no strategic patch',
    );
    await k8s.undo();
    await k8s.undo();
    expect((await get(named.kind, 'w')).spec).toEqual({ size: 1 });

    const capped = await connectWriter({ namespace, scope: { scale_replica_cap: 5 } });
    expect(await capped.error('k8s_plan', { action: 'patch', ...named, patch: 'spec: {size: 6}' })).toContain(
      'scale_replica_cap',
    );
    expect(await k8s.plan({ action: 'delete', kind: 'crd', name: named.kind })).toContain(
      `also deletes 1 Widget object: ${namespace}/w`,
    );
  });

  it('says that a deleted pod, Job, claim or namespace cannot be undone, and what goes with it', async () => {
    const podSpec = { ...busybox(), restartPolicy: 'Never' };
    const storage = { accessModes: ['ReadWriteOnce'], storageClassName: namespace };
    const volume = {
      ...storage,
      capacity: { storage: '1Mi' },
      hostPath: { path: '/none' },
      persistentVolumeReclaimPolicy: 'Retain',
    };
    const claim = { ...storage, volumeName: namespace, resources: { requests: { storage: '1Mi' } } };
    await apply(
      [
        { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'lasting' }, spec: podSpec },
        {
          apiVersion: 'batch/v1',
          kind: 'Job',
          metadata: { name: 'lasting' },
          spec: { suspend: true, template: { spec: podSpec } },
        },
        { apiVersion: 'v1', kind: 'PersistentVolume', metadata: { name: namespace }, spec: volume },
        { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: 'lasting' }, spec: claim },
      ],
      namespace,
    );
    onTestFinished(() => kubectl(['delete', 'pv', namespace, '--wait=false']));
    const planOf = (kind, name = 'lasting') => k8s.plan({ action: 'delete', kind, name });
    const [pod, job, pvc, all] = await Promise.all([
      planOf('pod'),
      planOf('job'),
      planOf('pvc'),
      planOf('ns', namespace),
    ]);
    for (const plan of [pod, job, pvc, all]) expect(plan).toContain('This cannot be undone.');
    expect(pod).toContain('nothing replaces it');
    expect(pvc).toContain(`the data on volume ${namespace} is kept`);
    expect(all).toContain('also deletes 1 PersistentVolumeClaim object: lasting, with their data');
    expect(all).toContain('also deletes 1 Job object: lasting');
    await k8s.write({ action: 'delete', kind: 'job', name: 'lasting' });
    expect(await get('job', 'lasting')).toBeUndefined();
  });

  it('says what will put a change back', async () => {
    const marks = {
      helm: { annotations: { 'meta.helm.sh/release-name': 'shop' } },
      argo: { annotations: { 'argocd.argoproj.io/tracking-id': 'shop:apps/Deployment:x/argo' } },
      flux: { labels: { 'kustomize.toolkit.fluxcd.io/name': 'shop' } },
    };
    const spec = { maxReplicas: 4, scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'helm' } };
    const autoscaler = {
      apiVersion: 'autoscaling/v2',
      kind: 'HorizontalPodAutoscaler',
      metadata: { name: 'auto' },
      spec,
    };
    await apply(
      [...Object.entries(marks).map(([name, metadata]) => workload(name, { metadata })), autoscaler],
      namespace,
    );
    const planOf = (name) => k8s.plan({ action: 'scale', kind: 'deploy', name, replicas: 9 });
    expect(await planOf('helm')).toMatch(/! .*the autoscaler auto \(1 to 4\).*\n! .*Helm manages it \(release shop\)/);
    expect(await planOf('argo')).toContain('Argo CD manages it (application shop)');
    expect(await planOf('flux')).toContain('Flux manages it (Kustomization shop)');
  });

  it("passes admission's warnings on", async () => {
    const strict = await freshNamespace();
    await kubectl(['label', 'ns', strict, 'pod-security.kubernetes.io/warn=restricted']);
    const args = { action: 'apply', namespace: strict, manifest: manifestOf(workload('warned')) };
    await eventually(async () =>
      expect(await k8s.plan(args)).toMatch(/\n! .*the API server warns: would violate PodSecurity/),
    );
  });

  it('writes nothing, and records nothing, when all is as asked', async () => {
    await apply(workload('same'), namespace);
    const { plan, result, change } = await k8s.write({ action: 'scale', kind: 'deploy', name: 'same', replicas: 0 });
    expect(plan).toContain('Nothing would change.');
    expect(result).toContain('Nothing to change');
    expect(change).toBeUndefined();
  });

  it.each([
    [{ action: 'delete', kind: 'cm' }, 'delete needs kind and name'],
    [{ action: 'delete', kind: 'cm', name: '' }, 'delete needs kind and name'],
    [{ action: 'delete', kind: 'cm', name: '../secrets' }, 'is not a valid name'],
    [{ action: 'delete', kind: 'cm', name: 'absent' }, 'was not found'],
    [{ action: 'delete', kind: 'cm', name: 'x', dryRun: true }, 'dryRun'],
    [{ action: 'delete', kind: 'cm', name: 'x', replicas: 1 }, 'replicas does nothing in the action "delete"'],
    [{ action: 'scale', kind: 'cm', name: 'x', replicas: 1 }, 'cannot be scaled'],
    [{ action: 'restart', kind: 'pod', name: 'x' }, 'has no rollouts'],
    [{ action: 'cordon', kind: 'pod', name: 'x' }, 'is for a Node'],
    [{ action: 'label', kind: 'cm', name: 'x', values: { a: {} } }, 'values.a must be a string'],
    [{ action: 'patch', kind: 'cm', name: 'x', patch: 'words' }, 'patch must be one object'],
    [{ action: 'patch', kind: 'cm', name: 'kube-root-ca.crt', patch: 'dta: {a: b}' }, 'unknown field'],
  ])('refuses %j', async (args, message) => {
    expect(await k8s.error('k8s_plan', args)).toContain(message);
  });
});

import { allFilesIn } from '@bowline/kit/testing';
import { apply, busybox, describeCluster, eventually, freshNamespace, kubectl, live } from '@bowline/lab/testing';
import { beforeAll, it } from 'vitest';
import { startRelay } from '../../testing/relay.ts';
import {
  applying,
  configMap,
  connectWriter,
  deleting,
  kubeconfigWithRules,
  object,
  patching,
  planIdOf,
  service,
  widgetDefinition,
  workload,
} from '../../testing/writer.ts';

const containers = (...list) => ({ spec: { template: { spec: { containers: list } } } });

describeCluster('what a plan shows and promises', () => {
  let namespace, k8s;
  const edit = (target, patch) => kubectl(['patch', '-n', namespace, target, '-p', JSON.stringify(patch)]);
  const idOf = async (args) => planIdOf(await k8s.plan(args));
  beforeAll(async () => {
    namespace = await freshNamespace();
    k8s = await connectWriter({ namespace });
  });

  it.concurrent('says that a hidden value changes beside a visible one', async ({ expect }) => {
    const file = (level, password) => ({ file: `level: ${level}\na: 1\nb: 1\nc: 1\npassword: ${password}\n` });
    await apply(configMap('file', file('info', 'first-value-1')), namespace);
    const shown = (password) => k8s.plan(patching('cm', 'file', { data: file('debug', password) }));
    expect(await shown('other-value-2')).toContain('+ data.file (other lines with hidden values)');
    expect(await shown('first-value-1')).not.toContain('hidden values');
  });

  it.concurrent("keeps a copy of a Secret's value out of the plan and off the disk", async ({ expect }) => {
    const value = 'plain-copied-word';
    const secret = object('v1', 'Secret', 'copied', { stringData: { a: value } });
    // With a state folder that no other test is writing to.
    const alone = await connectWriter({ namespace });
    const { plan } = await alone.write(applying(secret, configMap('copied', { b: value })));
    expect(plan + allFilesIn(alone.state)).not.toContain(value);
  });

  it.concurrent('refuses a patch of what no diff shows', async ({ expect }) => {
    for (const patch of [{ status: {} }, { metadata: { managedFields: [{}] } }, [{ op: 'remove', path: '/status/a' }]])
      expect(await k8s.error('k8s_plan', patching('cm', 'any', patch))).toContain('may not touch status');
  });

  it.concurrent('says which values the server picks anew', async ({ expect }) => {
    expect(await k8s.plan(applying(service('a', { type: 'NodePort' })))).toContain('nodePort and clusterIP shown will');
    expect(await k8s.plan(applying(service('a', { clusterIP: 'None' })))).not.toContain('will differ');
  });

  it.concurrent('says how to change a strategy that the server has filled in', async ({ expect }) => {
    await k8s.write(applying(workload('strategy')));
    const recreated = applying(workload('strategy', { spec: { strategy: { type: 'Recreate' } } }));
    expect(await k8s.error('k8s_plan', recreated)).toContain('rollingUpdate: null');
  });

  it.concurrent("says that a change will conflict with Helm's server-side apply, until it is undone", async ({
    expect,
  }) => {
    const chart = JSON.stringify(
      configMap('helmed', { a: 'old' }, { annotations: { 'meta.helm.sh/release-name': 'r' } }),
    );
    const upgrade = () =>
      kubectl(['apply', '-n', namespace, '--server-side', '--field-manager=helm', '-f', '-'], chart);
    await upgrade();
    const { plan, change } = await k8s.write(patching('cm', 'helmed', { data: { a: 'new' } }));
    expect(plan).toContain('its next upgrade fails on a conflict');
    await expect(upgrade()).rejects.toThrow('conflict');
    await k8s.undo(change);
    await upgrade();
  });

  it.concurrent('says that a terminating object goes with its last finalizer', async ({ expect }) => {
    await apply(configMap('held', {}, { finalizers: ['example.com/hold'] }), namespace);
    await k8s.write(deleting('cm', 'held'));
    expect((await k8s.write(patching('cm', 'held', { metadata: { finalizers: null } }))).plan).toContain('it goes');
  });

  it.concurrent("names a CronJob's Jobs, and promises no endpoints back without a selector", async ({ expect }) => {
    const jobTemplate = { spec: { suspend: true, template: { spec: { ...busybox('true'), restartPolicy: 'Never' } } } };
    const cron = object('batch/v1', 'CronJob', 'cron', { spec: { schedule: '@yearly', jobTemplate } });
    await apply([cron, service('bare')], namespace);
    await kubectl(['create', '-n', namespace, 'job', 'by-hand', '--from=cronjob/cron']);
    expect(await k8s.plan(deleting('cronjob', 'cron'))).toContain('also deletes 1 Job object: by-hand');
    expect(await k8s.plan(deleting('svc', 'bare'))).toContain('cannot be undone: its endpoints');
  });

  it.concurrent('keeps the ID of a deletion while a lease is renewed', async ({ expect }) => {
    const lease = (renewTime) => object('coordination.k8s.io/v1', 'Lease', 'leader', { spec: { renewTime } });
    await apply(lease('2026-01-01T00:00:00.000000Z'), namespace);
    const first = await idOf(deleting('lease', 'leader'));
    await apply(lease('2026-01-01T00:00:02.000000Z'), namespace);
    expect(await idOf(deleting('lease', 'leader'))).toBe(first);
  });

  it.concurrent('neither keeps an ID nor undoes once a scale has come to delete claims', async ({ expect }) => {
    const set = workload('db', { kind: 'StatefulSet' });
    set.spec.template.spec.nodeSelector = { no: 'node' };
    await apply(set, namespace);
    const scale = (replicas) => ({ action: 'scale', kind: 'sts', name: 'db', replicas });
    const { change } = await k8s.write(scale(1));
    const harmless = await idOf(scale(0));
    await edit('sts/db', { spec: { persistentVolumeClaimRetentionPolicy: { whenScaled: 'Delete' } } });
    expect(await idOf(scale(0))).not.toBe(harmless);
    await expect(k8s.undo(change)).rejects.toThrow('deletes claims');
  });

  it.concurrent('does not undo the Retain of a volume whose claim has gone since', async ({
    expect,
    onTestFinished,
  }) => {
    const size = { storage: '1Mi' };
    const common = { accessModes: ['ReadWriteOnce'], storageClassName: namespace };
    const csi = { driver: 'none.example.com', volumeHandle: namespace };
    const volume = { ...common, capacity: size, csi, persistentVolumeReclaimPolicy: 'Delete' };
    const claim = { ...common, resources: { requests: size }, volumeName: namespace };
    await apply(object('v1', 'PersistentVolume', namespace, { spec: volume }));
    onTestFinished(() => kubectl(['delete', 'pv', namespace, '--wait=false']));
    await apply(object('v1', 'PersistentVolumeClaim', 'kept', { spec: claim }), namespace);
    const reaches = (phase) => eventually(async () => (await live('pv', namespace)).status.phase === phase);
    await reaches('Bound');
    const destructive = await idOf(deleting('pvc', 'kept'));
    const { change } = await k8s.write(
      patching('pv', namespace, { spec: { persistentVolumeReclaimPolicy: 'Retain' } }),
    );
    expect(await idOf(deleting('pvc', 'kept'))).not.toBe(destructive);
    await kubectl(['delete', '-n', namespace, 'pvc/kept']);
    await reaches('Released');
    await expect(k8s.undo(change)).rejects.toThrow('its data is destroyed');
  });

  it.concurrent("undoes a DaemonSet's changes one after the other", async ({ expect }) => {
    const set = workload('agent', { kind: 'DaemonSet' });
    set.spec.template.spec.nodeSelector = { no: 'node' };
    const changes = [];
    for (const args of [
      applying(set),
      ...['a', 'b'].map((image) => patching('ds', 'agent', containers({ name: 'main', image }))),
    ])
      changes.unshift((await k8s.write(args)).change);
    for (const change of changes) await k8s.undo(change);
    expect(await live('ds', 'agent', namespace)).toBeUndefined();
  });

  it.concurrent('does not put a field back into a container that has gone', async ({ expect }) => {
    await apply(workload('pair'), namespace);
    await edit('deploy/pair', containers({ name: 'side', image: 'a', workingDir: '/a' }));
    const { change } = await k8s.write(patching('deploy', 'pair', containers({ name: 'side', workingDir: null })));
    await edit('deploy/pair', containers({ name: 'side', $patch: 'delete' }));
    await expect(k8s.undo(change)).rejects.toThrow('has changed since');
  });

  it.concurrent('promises no undo that the cap would refuse, and caps a kind that is yet to come', async ({
    expect,
  }) => {
    await apply(workload('many', { spec: { replicas: 3, paused: true } }), namespace);
    const capped = await connectWriter({ namespace, scope: { scale_replica_cap: 2 } });
    expect(await capped.plan({ action: 'scale', kind: 'deploy', name: 'many', replicas: 1 })).toMatch(
      /would be 3, and k8s.scope.scale_replica_cap is 2\nThis cannot be undone/,
    );
    const group = `${namespace}.example.com`;
    const widget = object(`${group}/v1`, 'Widget', 'big', { spec: { size: 9 } });
    expect(await capped.error('k8s_plan', applying(widgetDefinition(group), widget))).toContain('spec.size would be 9');
  });

  it.concurrent('promises no undo that the role would refuse', async ({ expect }) => {
    await apply(configMap('once', {}), namespace);
    const rules = [{ apiGroups: [''], resources: ['configmaps'], verbs: ['get', 'delete'] }];
    const kubeconfig = await kubeconfigWithRules(namespace, 'narrow', rules);
    const narrow = await connectWriter({ kubeconfig, namespace }, k8s.state);
    const { plan, change } = await narrow.write(deleting('cm', 'once'));
    expect(plan).toContain('may not create configmaps\nThis cannot be undone.');
    await k8s.undo(change);
    expect(await live('cm', 'once', namespace)).toBeDefined();
  });

  it('takes no junk for a write that went through', async ({ expect }) => {
    await apply(configMap('junk', { a: 'old' }), namespace);
    let junk;
    const kubeconfig = await startRelay({ before: ({ isWrite, response }) => isWrite && response.end(junk) });
    const relayed = await connectWriter({ kubeconfig, namespace });
    const errors = {
      null: /may or may not be written.*is not an API object/,
      '{}': /may or may not be written.*is not an API object/,
      '{"kind":"Status","metadata":{},"status":"Failure"}': /may or may not be written.*is not the object/,
    };
    for (junk of Object.keys(errors))
      for (const args of [patching('cm', 'junk', { data: { a: 'new' } }), deleting('cm', 'junk')])
        await expect(relayed.write(args)).rejects.toThrow(errors[junk]);
  });

  it("keeps a Secret's values out of admission's warnings", async ({ expect }) => {
    await apply(object('v1', 'Secret', 'warned', { stringData: { a: 'short-word' } }), namespace);
    const kubeconfig = await startRelay({
      after: ({ response }) => response.setHeader('warning', '299 - "short-word is weak"'),
    });
    const relayed = await connectWriter({ kubeconfig, namespace });
    const plan = await relayed.plan({ action: 'label', kind: 'secret', name: 'warned', values: { a: 'b' } });
    expect(plan).toContain('warns: [bowline:redacted] is weak');
  });
});
